/* A function that moves funds, and takes an argument which has no say in that: a recipient who is
 * not paid, or a limit that is not kept. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/trades.h"

/* An interface that others wrote may ask for arguments which this contract has no use for. */
static bool is_own_design(const struct entry *entry)
{
    FOR_EACH (const struct node, base, entry->contract->node->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (!base->source->audited && g_str_equal(item->name, entry->name))
                return false;
    return entry->function->source->audited;
}

static bool names_alone(const struct node *function, const struct node *parameter)
{
    FOR_EACH (const struct node, statement, function->body->items)
        if (statement->kind == NODE_EVALUATE && statement->left->declaration == parameter)
            return true;
    return false;
}

/* A statement that only names the argument says that it is unused on purpose. */
static bool is_waived(const struct entry *entry, const struct value *argument)
{
    FOR_EACH (const struct frame, frame, entry->frames) {
        const GPtrArray *parameters = frame->function->parameters;

        for (unsigned i = 0; i < MIN(parameters->len, frame->arguments->len); i++)
            if (value_same(frame->arguments->pdata[i], argument) &&
                names_alone(frame->function, parameters->pdata[i]))
                return true;
    }
    return false;
}

static bool flows_into(const struct value *argument, const struct value *user)
{
    return user && value_trace(user, value_is_same, argument);
}

static bool compares_with_zero(const struct predicate *predicate, const void *argument)
{
    return value_same(value_plain(predicate->left), argument) &&
           value_is_number(value_plain(predicate->right), 0);
}

/* An event counts too: a referrer or an order's number is meant for readers of the log. */
static bool step_obeys(const struct step *step, const struct value *argument)
{
    const struct call *call = step->call;

    for (guint i = 0; call && i < call->arguments->len; i++)
        if (flows_into(argument, call->arguments->pdata[i]))
            return true;
    if (call)
        return flows_into(argument, call->receiver) || flows_into(argument, call->ether) ||
               flows_into(argument, call->data) || flows_into(argument, call->gas) ||
               flows_into(argument, call->salt);
    if (step->kind == STEP_CHECK && step->required &&
        check_mentions(step, compares_with_zero, argument))
        return false;
    return flows_into(argument, step->value) || flows_into(argument, step->place);
}

static bool is_obeyed(const struct entry *entry, const struct value *argument)
{
    FOR_EACH (const struct step, step, entry->steps)
        if (step_obeys(step, argument))
            return true;
    return entry_returns(entry, argument);
}

/* A payment to the caller where an address is ignored, or at a price where a number is. */
static const struct step *step_that_could_obey(const struct entry *entry, bool is_address)
{
    struct payment payment;
    struct trade trade;

    FOR_EACH (const struct step, step, entry->steps) {
        bool settles = step_settles(step, &payment) && !payment.from;

        if (is_address ? settles && value_is_caller(value_plain(payment.to))
                       : (step->call && step_trades(step, &trade)) ||
                             (settles && value_find(payment.amount, value_is_quotient, NULL)))
            return step;
    }
    return NULL;
}

void rule_ignored_argument(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || entry->is_opaque || entry->is_cut || entry->is_blurred ||
        !is_own_design(entry))
        return;
    FOR_EACH (const struct value, argument, ((struct frame *)entry->frames->pdata[0])->arguments) {
        bool is_address = g_str_has_prefix(argument->type, "address");

        if (argument->kind != VALUE_ARGUMENT || !*argument->node->name ||
            !(is_address || type_bits(argument->type)))
            continue;

        const struct step *step = step_that_could_obey(entry, is_address);
        if (!step || is_waived(entry, argument) || is_obeyed(entry, argument))
            continue;

        cJSON *finding = audit_report(audit, "ignored-argument", step, argument->node,
                                      "%s takes `%s`, but nothing that it does depends on it.",
                                      entry->name, argument->node->name);
        audit_evidence(finding, step,
                       is_address ? "the caller is paid, whatever address they name"
                                  : "this goes ahead, whatever number they name");
    }
}
