/* An event that elsewhere tells of a change to an account is emitted, and that account stays as it
 * is. Either the update is missing, or the event names the wrong party. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static bool is_party(const struct value *value, const void *party)
{
    return value_alike(value_plain(value), party);
}

static bool is_keyed_by(const struct value *place, const struct value *party)
{
    for (unsigned i = 0; i < place->count; i++)
        if (is_party(place->operands[i], party))
            return true;
    return false;
}

static const struct value *party_at(const struct step *event, unsigned position)
{
    const struct value *party = event->value->operands[position];

    return type_is_address(party->type) && !value_plain(party)->integer ? value_plain(party) : NULL;
}

/* An event may name both the operator and the holder. Where they are one, it does not tell which is
 * which. */
static bool is_named_once(const struct step *event, unsigned position)
{
    const struct value *party = party_at(event, position);

    for (unsigned i = 0; party && i < event->value->count; i++)
        if (i != position && is_party(event->value->operands[i], party))
            return false;
    return party;
}

/* The change of the party's account by an amount that the event tells. */
static const struct movement *change_told(const struct books *books, const struct step *event,
                                          const struct value *party)
{
    FOR_EACH (const struct movement, movement, books_of_entry(books, event->entry)) {
        if (!movement->slot || movement->replaces || movement->settles ||
            !steps_share_path(movement->step, event) || !is_keyed_by(movement->place, party) ||
            books_hold_limit(books, movement->slot))
            continue;
        for (unsigned i = 0; i < event->value->count; i++)
            if (amounts_agree(event->value->operands[i], movement->amount))
                return movement;
    }
    return NULL;
}

/* Whether the party is dealt with in any way but by a limit: in storage, or by another contract. */
static bool is_dealt_with(const struct books *books, const struct step *event,
                          const struct value *party, const struct movement *model)
{
    FOR_EACH (const struct step, step, event->entry->steps) {
        if (!steps_share_path(step, event))
            continue;
        if (step->kind == STEP_WRITE &&
            (step->place->slot->is_unknown ||
             (is_keyed_by(step->place, party) && (step->place->slot->root == model->slot->root ||
                                                  !books_hold_limit(books, step->place->slot)))))
            return true;
        if (!step->call || step->call->is_view)
            continue;
        if (is_party(step->call->receiver, party))
            return true;
        FOR_EACH (const struct value, argument, step->call->arguments)
            if (is_party(argument, party) && !value_is(party, OP_THIS))
                return true;
    }
    return false;
}

/* The fault lies where the party is chosen, which may be outside the helper that emits. */
static const struct step *naming_of(const struct step *event, unsigned position)
{
    const struct value *party = party_at(event, position);

    return party->kind == VALUE_GLOBAL && party->step ? party->step : event;
}

static void check_position(struct audit *audit, const struct books *books, const GPtrArray *events,
                           unsigned position)
{
    const struct movement *model = NULL;
    const struct step *keeper = NULL, *lone = NULL;

    FOR_EACH (const struct step, event, events)
        if (!model && is_named_once(event, position)) {
            model = change_told(books, event, party_at(event, position));
            keeper = event;
        }
    FOR_EACH (const struct step, event, events) {
        const struct value *party = party_at(event, position);

        if (!model || !party || is_dealt_with(books, event, party, model) ||
            !step_is_routine(event))
            continue;
        if (lone && step_site(lone) != step_site(event))
            return;
        lone = lone ? lone : event;
    }
    if (!lone)
        return;

    const char *party = value_text(party_at(lone, position));
    cJSON *finding = audit_report(
        audit, "false-event", lone, step_site_with(lone, naming_of(lone, position)),
        "%s emits %s for `%s`, but leaves `%s` of that account as it is.", lone->entry->name,
        lone->node->left->declaration->name, party, model->slot->name);
    audit_evidence(finding, model->step, "in %s, `%s` goes with that event", keeper->entry->name,
                   step_text(model->step));
    audit_evidence(finding, lone, "`%s` has no such counterpart", step_text(lone));
}

static bool is_merely_nonzero(const struct predicate *predicate, const void *party)
{
    return is_party(predicate->left, party) && value_is_number(predicate->right, 0);
}

/* Whether any step but an event, or a test for address zero, has to do with the argument. */
static bool is_put_to_use(const struct entry *entry, const struct value *party)
{
    FOR_EACH (const struct step, step, entry->steps) {
        const struct call *call = step->call;

        if (step->kind == STEP_EMIT ||
            (step->kind == STEP_CHECK && check_mentions(step, is_merely_nonzero, party)))
            continue;
        if (value_trace(step->value, is_party, party) ||
            value_trace(step->place, is_party, party) ||
            (call && (value_trace(call->receiver, is_party, party) ||
                      value_trace(call->data, is_party, party))))
            return true;
        for (unsigned i = 0; call && i < call->arguments->len; i++)
            if (value_trace(call_argument(call, i), is_party, party))
                return true;
    }
    return entry_returns(entry, party);
}

/* Whether the event tells of an amount that moves here, or that nothing at all comes of. */
static bool tells_amount(const struct books *books, const struct step *event)
{
    for (unsigned i = 0; i < event->value->count; i++) {
        const struct value *amount = event->value->operands[i];

        if (type_bits(amount->type) && amount->taint & FROM_ARGUMENT && !entry_effect(event->entry))
            return true;
        FOR_EACH (const struct movement, movement, books_of_entry(books, event->entry))
            if (!movement->replaces && amounts_agree(movement->amount, amount))
                return true;
    }
    return false;
}

static bool keeps_accounts(const struct contract *contract)
{
    FOR_EACH (const struct slot, slot, contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (write->place->count && type_is_address(write->place->operands[0]->type) &&
                write_tallies(write, &(struct tally){0}))
                return true;
    return false;
}

/* An event that is emitted in one place has no other to be compared with. But an account that it
 * names must at least be used, unless the books are elsewhere, as a bridge's are. */
static void check_alone(struct audit *audit, const struct books *books, const struct step *event)
{
    for (unsigned i = 0; i < event->value->count; i++) {
        const struct value *party = party_at(event, i);

        if (!party || party->kind != VALUE_ARGUMENT || !tells_amount(books, event) ||
            is_put_to_use(event->entry, party) || !step_is_routine(event) ||
            !keeps_accounts(event->entry->contract))
            continue;

        cJSON *finding =
            audit_report(audit, "false-event", event, NULL,
                         "%s emits %s for `%s`, but neither books nor pays anything "
                         "for that account.",
                         event->entry->name, event->node->left->declaration->name, party->name);
        audit_evidence(finding, event, "`%s` is the only use of `%s`", step_text(event),
                       party->name);
    }
}

void rule_false_event(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;

    g_autoptr(GHashTable) by_declaration = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const struct entry, entry, first->contract->entries)
        FOR_EACH_STEP (event, STEP_EMIT, entry) {
            const struct node *declaration = event->node->left->declaration;

            if (event->in_assembly || !declaration)
                continue;
            if (!g_hash_table_contains(by_declaration, declaration)) {
                g_ptr_array_add(lists, g_ptr_array_new());
                g_hash_table_insert(by_declaration, (void *)declaration,
                                    lists->pdata[lists->len - 1]);
            }
            g_ptr_array_add(g_hash_table_lookup(by_declaration, declaration), (void *)event);
        }
    FOR_EACH (const GPtrArray, events, lists) {
        for (unsigned i = 0; i < ((const struct step *)events->pdata[0])->value->count; i++)
            check_position(audit, books, events, i);
        FOR_EACH (const struct step, event, events)
            check_alone(audit, books, event);
    }
}
