/* On the branch where one party is address zero, as in a mint or a burn, the books are kept under
 * that party instead of the other. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"

static bool is_zero(const struct predicate *predicate, const void *key)
{
    return predicate->relation == EQUAL && !predicate->check->required &&
           value_same(value_plain(predicate->left), key) && value_is_number(predicate->right, 0);
}

/* Address zero often stands for ether among tokens, and is then a key like any other. A party is
 * told from a token by a sibling: the same books are kept under a second address. */
static const struct step *write_for_other_party(const struct step *write, unsigned position)
{
    const struct value *key = value_plain(write->place->operands[position]);

    FOR_EACH_STEP (call, STEP_CALL, write->entry)
        if (call->call->kind == CALL_FUNCTION && !step_reaches(write, call) &&
            value_same(value_plain(call->call->receiver), key))
            return NULL;
    FOR_EACH_STEP (other, STEP_WRITE, write->entry)
        if (other->place->slot == write->place->slot && !steps_share_path(other, write) &&
            other->place->operands[position]->taint & FROM_SENDER &&
            !value_alike(value_plain(other->place->operands[position]), key))
            return other;
    return NULL;
}

static bool check_key(struct audit *audit, const struct step *write, unsigned position)
{
    const struct value *key = value_plain(write->place->operands[position]);
    const struct step *sibling = key->kind == VALUE_ARGUMENT && type_is_address(key->type)
                                     ? write_for_other_party(write, position)
                                     : NULL;
    const struct step *check = sibling ? guard_before(write, is_zero, key) : NULL;

    if (!check)
        return false;

    cJSON *finding = audit_report(audit, "zero-key", write, step_site_with(write, check),
                                  "%s changes `%s` under `%s` on the branch where that is address "
                                  "zero. The other party's account stays as it is.",
                                  write->entry->name, write->place->slot->name, key->name);
    audit_evidence(finding, check, "`%s` holds here", step_text(check));
    audit_evidence(finding, sibling, "on another branch, `%s` is kept under `%s`",
                   sibling->place->slot->name, value_text(sibling->place->operands[position]));
    return true;
}

/* The position of the address that the frame is given, or -1. */
static int position_of(const struct frame *frame, const struct value *address)
{
    for (unsigned i = 0; i < MIN(frame->arguments->len, frame->function->parameters->len); i++) {
        const struct node *parameter = frame->function->parameters->pdata[i];

        if (type_is_address(parameter->type) &&
            value_same(value_plain(frame->arguments->pdata[i]), address))
            return (int)i;
    }
    return -1;
}

/* Which of the function's parties the write is for, if it runs within that function; or -1. */
static int party_of(const struct step *write, unsigned position, const struct node *function)
{
    const struct frame *frame = write->frame;

    while (frame && frame->function != function)
        frame = frame->caller;
    return frame && position < write->place->count
               ? position_of(frame, value_plain(write->place->operands[position]))
               : -1;
}

/* A debit that the function makes elsewhere for another of its parties, whom it here passes over.
 */
static const struct step *debit_for_other_party(const struct step *write, unsigned position,
                                                const struct node *function)
{
    int own = party_of(write, position, function);
    const struct step *found = NULL;

    FOR_EACH (const struct step, other, write->place->slot->writes) {
        int party = party_of(other, position, function);

        if (own < 0 || party < 0 || party == own || !write_debits(other))
            continue;
        if (steps_share_path(other, write))
            return NULL;
        found = other;
    }
    return found;
}

/* Where the caller passes the constant, as a burn does to a token's hook, the branch is gone. */
static bool check_constant(struct audit *audit, const struct step *write, unsigned position)
{
    const struct node *site = write->node;

    if (!value_is_number(value_plain(write->place->operands[position]), 0) || !write_debits(write))
        return false;
    for (const struct frame *frame = write->frame; frame->caller; frame = frame->caller) {
        const struct step *sibling = debit_for_other_party(write, position, frame->function);

        if (sibling) {
            cJSON *finding =
                audit_report(audit, "zero-key", write, site,
                             "%s takes from `%s` under address zero. The other party's account "
                             "stays as it is.",
                             write->entry->name, write->place->slot->name);
            audit_evidence(finding, write, "`%s` runs for address zero", step_text(write));
            audit_evidence(finding, sibling, "in %s, `%s` runs for the other party",
                           sibling->entry->name, step_text(sibling));
            return true;
        }
        site = frame->site;
    }
    return false;
}

void rule_zero_key(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        for (unsigned i = 0; i < write->place->count; i++)
            if (check_key(audit, write, i) || check_constant(audit, write, i))
                return;
}
