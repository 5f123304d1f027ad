#include "analysis/standards/trades.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/limits.h"

#include <string.h>

/* A number, or a list of them. The constants `false` and `address(0)` are none. */
static bool is_quantity(const struct value *value)
{
    return g_str_has_prefix(value->type, "uint") ||
           (value->kind == VALUE_CONSTANT && !type_is_address(value->type) &&
            !g_str_equal(value->type, "bool"));
}

/* The arguments of a call, or the fields of its only argument if that is a struct. */
struct terms {
    const struct call *call;
    const struct value *const *values;
    unsigned count;
    bool are_fields;
};

static struct terms arguments_of(const struct call *call)
{
    return (struct terms){call, (const struct value *const *)call->arguments->pdata,
                          call->arguments->len};
}

static struct terms terms_of(const struct call *call)
{
    const struct value *only = call->arguments->len == 1 ? call_argument(call, 0) : NULL;

    return value_is(only, OP_TUPLE) ? (struct terms){call, only->operands, only->count, true}
                                    : arguments_of(call);
}

static bool fits_terms(const struct meaning *meaning, const void *context)
{
    const struct terms *terms = context;
    const struct pattern *pattern = &meaning->arguments;

    if (terms->are_fields ? !pattern_admits(pattern, terms->count)
                          : !meaning_fits_call(meaning, terms->call))
        return false;
    for (unsigned i = 0; i < pattern->count; i++) {
        enum mark mark = pattern->marks[i];
        bool is_number =
            mark == MARK_AMOUNT || mark == MARK_LEAST || mark == MARK_MOST || mark == MARK_DEADLINE;

        if ((is_number && !is_quantity(terms->values[i])) ||
            (mark == MARK_DEADLINE && value_is_number(terms->values[i], 0)))
            return false;
    }
    return true;
}

static struct trade limits_in(const struct meaning *meaning, struct terms terms)
{
    struct trade trade = {0};

    for (unsigned i = 0; i < meaning->arguments.count; i++) {
        enum mark mark = meaning->arguments.marks[i];

        if (mark == MARK_LEAST)
            trade.least[trade.least[0] != NULL] = terms.values[i];
        if (mark == MARK_MOST)
            trade.most = terms.values[i];
        if (mark == MARK_STOP)
            trade.price = terms.values[i];
        if (mark == MARK_DEADLINE)
            trade.deadline = terms.values[i];
    }
    return trade;
}

/* To burn no liquidity only updates the fees. */
static bool deals_with_pool(const struct call *call, struct trade *trade)
{
    const struct meaning *meaning = call_meaning(call, ROLE_POOL_TRADE);

    if (!meaning || value_is_number(call_marked(call, ROLE_POOL_TRADE, MARK_AMOUNT), 0))
        return false;
    *trade = limits_in(meaning, arguments_of(call));
    trade->is_raw = true;
    return true;
}

/* The request is (direction, amount, price at which to stop). */
static bool swaps_by_key(const struct call *call, struct trade *trade)
{
    const struct value *request = call_marked(call, ROLE_KEYED_SWAP, MARK_REQUEST);

    *trade = (struct trade){.price = struct_field(request, 2, "sqrtPriceLimitX96"), .is_raw = true};
    return trade->price != NULL;
}

static bool may_be_negative(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind == VALUE_CONSTANT)
        return value_is_at_most(value, -1);
    if (value->kind == VALUE_OPERATION || value->kind == VALUE_PHI)
        return value_is(value, OP_SUB) && type_is_signed(value->type);
    return value->kind == VALUE_UNKNOWN || g_str_has_prefix(value->type, "int") ||
           g_str_has_prefix(value->type, "struct");
}

/* A batch has a limit for each asset, and only a negative one demands anything in return. */
static bool swaps_in_batch(const struct call *call, struct trade *trade)
{
    const struct value *limits = call_marked(call, ROLE_BATCH_SWAP, MARK_LEAST);

    if (!limits)
        return false;
    *trade = (struct trade){.deadline = call_marked(call, ROLE_BATCH_SWAP, MARK_DEADLINE)};
    trade->least[0] = value_find(limits, may_be_negative, NULL);
    return true;
}

/* A request is (assets, limits, data, flag). Where the tokens are exact, the limit is on the pool's
 * shares, and is last in the data. */
static bool joins_or_exits(const struct call *call, struct trade *trade)
{
    enum { EXACT_TOKENS_IN = 1 };
    bool exits = call_is(call, ROLE_POOL_EXIT);
    const struct value *request =
        call_marked(call, exits ? ROLE_POOL_EXIT : ROLE_POOL_JOIN, MARK_REQUEST);
    const struct value *data = struct_field(request, 2, "userData");
    bool has_exact_tokens =
        value_is(data, OP_ENCODE) && data->count == 3 && strchr(data->operands[1]->type, '[');

    *trade = (struct trade){0};
    if (exits && has_exact_tokens)
        trade->most = data->operands[2];
    else if (exits)
        trade->least[0] = struct_field(request, 1, "minAmountsOut");
    else if (value_is(data, OP_ENCODE) && data->count == 3 &&
             value_is_number(value_plain(data->operands[0]), EXACT_TOKENS_IN))
        trade->least[0] = data->operands[2];
    return trade->least[0] || trade->most;
}

/* A router of commands takes a swap as (recipient, amount, limit, path, payer). */
static bool is_path_swap(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_ENCODE) && value->count == 5 && is_quantity(value->operands[1]) &&
           is_quantity(value->operands[2]) && g_str_equal(value->operands[4]->type, "bool");
}

/* Or as one struct of (pool's key, direction, amount, limit, data for the hook). */
static bool is_keyed_swap(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    const struct value *swap =
        value_is(value, OP_ENCODE) && value->count == 1 ? value->operands[0] : NULL;

    return value_is(swap, OP_TUPLE) && swap->count == 5 &&
           g_str_equal(swap->operands[1]->type, "bool") && is_quantity(swap->operands[2]) &&
           is_quantity(swap->operands[3]);
}

/* The command says whether the limit is the least to receive or the most to spend. It need not be
 * read: a limit of nothing can only be the one, and a boundless limit only the other, or no swap
 * would pass. */
static bool commands_swap(const struct call *call, struct trade *trade)
{
    const struct value *inputs = call_marked(call, ROLE_COMMANDS, MARK_REQUEST);
    const struct value *by_path = inputs ? value_find(inputs, is_path_swap, NULL) : NULL;
    const struct value *by_key = inputs ? value_find(inputs, is_keyed_swap, NULL) : NULL;

    if (!by_path && !by_key)
        return false;

    const struct value *limit = by_path ? by_path->operands[2] : by_key->operands[0]->operands[3];
    *trade = (struct trade){.deadline = call_marked(call, ROLE_COMMANDS, MARK_DEADLINE)};
    if (value_is_at_least(value_plain(limit), BOUNDLESS))
        trade->most = limit;
    else
        trade->least[0] = limit;
    return true;
}

/* A pair mints for the two tokens that it has been sent, at whatever its ratio is. */
static bool mints_at_pair(const struct step *step, struct trade *trade)
{
    struct payment payment;
    unsigned sent = 0;

    if (!call_is(step->call, ROLE_PAIR_MINT))
        return false;
    FOR_EACH_STEP (other, STEP_CALL, step->entry)
        sent += other->index < step->index && step_pays(other, &payment) &&
                value_alike(payment.to, step->call->receiver);
    *trade = (struct trade){.is_raw = true};
    return sent >= 2;
}

/* A struct that is filled field by field fits no pattern, but the function's name is still known.
 */
static bool takes_order(const struct meaning *meaning G_GNUC_UNUSED, const void *context)
{
    const struct call *call = context;

    return call->arguments->len == 1;
}

bool step_trades(const struct step *step, struct trade *trade)
{
    if (step->kind != STEP_CALL || step->call->is_view)
        return false;

    const struct call *call = step->call;

    if (deals_with_pool(call, trade) || swaps_by_key(call, trade) || joins_or_exits(call, trade) ||
        swaps_in_batch(call, trade) || commands_swap(call, trade) || mints_at_pair(step, trade))
        return true;

    struct terms terms = terms_of(call);
    const struct meaning *standard = meaning_find(call->name, ROLE_TRADE, fits_terms, &terms);
    struct trade declared;

    if (standard)
        *trade = limits_in(standard, terms);
    if (!step_declares_limits(step, &declared) || (standard && !declared.least[0]))
        return standard != NULL;

    /* A fork may keep a standard's name and reorder its parameters, so their names count for more.
     */
    if (standard && !declared.deadline)
        declared.deadline = trade->deadline;
    declared.is_inferred = !standard && !meaning_find(call->name, ROLE_TRADE, takes_order, call);
    *trade = declared;
    return true;
}

/* Its one address among the keys. With two, the place is an allowance or the like. */
static const struct value *account_of(const struct value *place)
{
    const struct value *account = NULL;

    for (unsigned i = 0; i < place->count; i++) {
        if (!type_is_address(place->operands[i]->type))
            continue;
        if (account)
            return NULL;
        account = place->operands[i];
    }
    return account;
}

bool step_settles(const struct step *step, struct payment *payment)
{
    struct tally tally;

    *payment = (struct payment){ASSET_TOKEN};
    if (call_marked(step->call, ROLE_MINT, MARK_TO)) {
        payment->to = call_marked(step->call, ROLE_MINT, MARK_TO);
        payment->amount = call_marked(step->call, ROLE_MINT, MARK_AMOUNT);
    } else if (step->kind == STEP_WRITE && account_of(step->place) && write_tallies(step, &tally) &&
               tally.adds) {
        payment->to = account_of(step->place);
        payment->amount = tally.amount;
    }
    return payment->amount || step_pays(step, payment);
}
