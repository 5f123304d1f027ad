#include "map/funds.h"

#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"
#include "map/names.h"

enum { CALLS_FOLLOWED = 2 };

struct movement {
    const char *action;
    const char *asset;                              /* "ether" or "own", where there is no token */
    const struct value *token, *from, *to, *amount; /* each may be NULL */
};

static bool read_call(const struct step *step, struct movement *movement)
{
    static const struct {
        enum role role;
        const char *action;
    } others[] = {{ROLE_APPROVAL, "approves"}, {ROLE_MINT, "mints"}, {ROLE_BURN, "burns"}};
    const struct call *call = step->call;
    struct payment payment;

    if (step_pays(step, &payment)) {
        const char *action = !payment.from                   ? "pays"
                             : value_is(payment.to, OP_THIS) ? "takes"
                                                             : "moves";
        bool is_new = call->kind == CALL_CREATE;

        *movement = (struct movement){
            action,        "ether", payment.token, payment.from, is_new ? NULL : payment.to,
            payment.amount};
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others) && !call->is_view; i++)
        if (call_is(call, others[i].role)) {
            const struct value *token = call_marked(call, others[i].role, MARK_TOKEN);

            *movement = (struct movement){others[i].action, .token = token ? token : call->receiver,
                                          .to = call_marked(call, others[i].role, MARK_TO),
                                          .amount = call_marked(call, others[i].role, MARK_AMOUNT)};
            return !value_is_number(movement->amount, 0);
        }
    return false;
}

static bool says_zero(const struct predicate *predicate, const void *account)
{
    return predicate->relation == EQUAL && value_is_number(value_plain(predicate->right), 0) &&
           value_same(value_plain(predicate->left), value_plain(account));
}

/* An ERC-721 may mint by a transfer from the last owner, and then require that there was none. */
static bool is_nobody(const struct value *account, const struct step *step)
{
    return value_is_number(value_plain(account), 0) || guard_of(step, says_zero, account);
}

/* A token's own books are known by the events that ERC-20, ERC-721 and ERC-1155 prescribe. */
static bool read_event(const struct step *step, struct movement *movement)
{
    const struct node *event = step->node->left->declaration;
    const char *name = event ? event->name : "";
    const struct value *const *parts = step->value->operands;
    unsigned count = step->value->count;
    bool has_operator = g_str_equal(name, "TransferSingle") || g_str_equal(name, "TransferBatch");

    if (has_operator ? count != 5 : !g_str_equal(name, "Transfer") || count != 3)
        return false;

    const struct value *from = parts[has_operator], *to = parts[has_operator + 1];
    bool mints = is_nobody(from, step), burns = is_nobody(to, step);
    const char *action = mints ? "mints" : burns ? "burns" : "moves";
    *movement = (struct movement){
        action, "own", NULL, mints ? NULL : from, burns ? NULL : to, parts[count - 1]};
    return true;
}

static bool read_step(const struct step *step, struct movement *movement)
{
    if (step->kind == STEP_DESTROY) {
        *movement = (struct movement){"drains", "ether", .to = step->value};
        return true;
    }
    return step->call ? read_call(step, movement)
                      : step->kind == STEP_EMIT && read_event(step, movement);
}

static bool moves_within(const struct step *step, unsigned depth);

/* An entry of the project that the call may run, and that moves funds; or NULL. */
static const struct entry *mover_called(const struct step *step, unsigned depth)
{
    if (!step->call || step->call->is_view || step->call->is_static || !depth)
        return NULL;
    FOR_EACH (const struct entry, callee, call_entries(step))
        FOR_EACH (const struct step, inner, callee->steps)
            if (moves_within(inner, depth - 1))
                return callee;
    return NULL;
}

static bool moves_within(const struct step *step, unsigned depth)
{
    struct movement movement;

    return read_step(step, &movement) || mover_called(step, depth);
}

bool step_moves_funds(const struct step *step)
{
    return moves_within(step, CALLS_FOLLOWED);
}

static cJSON *delegation_json(const struct entry *callee)
{
    cJSON *json = cJSON_CreateObject();

    json_set_string(json, "action", "moves");
    json_set_string(json, "through", phrase("%s.%s", callee->contract->name, callee->name));
    return json;
}

static cJSON *movement_json(const struct movement *movement, const struct step *step)
{
    cJSON *json = cJSON_CreateObject();

    json_set_string(json, "action", movement->action);
    json_set_string(json, "asset", movement->token ? "token" : movement->asset);
    if (movement->token)
        json_set_string(json, "token", value_label(movement->token, step));
    if (movement->amount)
        json_set_string(json, "amount", value_label(movement->amount, step));
    if (movement->from)
        json_set_string(json, "from", value_label(movement->from, step));
    if (movement->to && !value_is(movement->to, OP_THIS))
        json_set_string(json, "to", value_label(movement->to, step));
    return json;
}

cJSON *entry_funds(const struct entry *entry)
{
    cJSON *funds = cJSON_CreateArray();
    struct movement movement = {"accepts", "ether"};

    if (entry->function->traits & IS_PAYABLE && entry->end)
        add_item(funds, movement_json(&movement, NULL));
    FOR_EACH (const struct step, step, entry->steps)
        if (read_step(step, &movement))
            add_item(funds, movement_json(&movement, step));
        else if (mover_called(step, CALLS_FOLLOWED))
            add_item(funds, delegation_json(mover_called(step, CALLS_FOLLOWED)));
    return funds;
}
