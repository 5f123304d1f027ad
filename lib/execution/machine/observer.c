#include "execution/machine/observer.h"

#include <math.h>
#include <string.h>

enum {
    SELECTOR_TRANSFER = 0xa9059cbb,
    SELECTOR_TRANSFER_FROM = 0x23b872dd,
    TOPIC_TRANSFER = 0xddf252ad, /* its first bytes */
    RECOVERY_COST = 20,          /* in calls */
    PRECOMPILE_COST = 1000,
    BRANCHES_TO_PASS_ON = 16, /* that a caller takes to revert with its callee's error */
};

struct observation *observation_new(void)
{
    struct observation *observation = g_new0(struct observation, 1);

    observation->top = observation->frames;
    observation->codes = g_hash_table_new(NULL, NULL);
    observation->data = g_byte_array_new();
    return observation;
}

void observation_free(struct observation *observation)
{
    g_hash_table_unref(observation->codes);
    g_byte_array_unref(observation->data);
    g_free(observation);
}

static void note_branch(struct machine *machine, size_t pc, bool is_taken)
{
    struct trace *trace = &machine->trace;
    uint16_t edge = (uint16_t)(machine->observation->top->salt + 2 * pc + is_taken);
    uint8_t *seen = &machine->edges[edge];

    trace->branches++;
    if (*seen & EDGE_SUCCEEDED)
        return;
    trace->is_further |= !*seen;
    *seen |= EDGE_TAKEN;
    trace->fresh[trace->fresh_count++ % FRESH_EDGES_KEPT] = edge;
}

static void note_comparison(struct trace *trace, Word left, Word right)
{
    trace->comparisons[trace->comparison_count++ % COMPARISONS_KEPT] =
        (struct comparison){left, right};
}

static bool is_wrapped(const struct observation *observation, Word word)
{
    for (unsigned i = 0; i < observation->wrap_count; i++)
        if (word_equal(observation->wraps[i], word))
            return true;
    return false;
}

static Word result_of(uint8_t opcode, Word a, Word b)
{
    return opcode == OPCODE_ADD   ? word_add(a, b)
           : opcode == OPCODE_SUB ? word_subtract(a, b)
           : opcode == OPCODE_MUL ? word_multiply(a, b)
                                  : word_divide(a, b);
}

static bool wraps(uint8_t opcode, Word a, Word b, unsigned bits)
{
    Word most = word_truncate(WORD_MAX, bits);

    if (opcode == OPCODE_SUB)
        return word_less(a, b);
    if (opcode == OPCODE_ADD)
        return word_less(word_subtract(most, a), b);
    return !word_is_zero(a) && word_less(word_divide(most, a), b);
}

static void note_arithmetic(struct machine *machine, const struct site *site, uint8_t opcode,
                            Word a, Word b)
{
    struct observation *observation = machine->observation;
    unsigned bits = site->wraps_at ? site->wraps_at : WORD_BITS;

    a = word_truncate(a, bits);
    b = word_truncate(b, bits);
    if (site->wraps_at && wraps(opcode, a, b, bits)) {
        observation->top->events |= EVENT_WRAPPED;
        machine->trace.wrap = site;
        machine->trace.wrapped_below_zero = opcode == OPCODE_SUB;
    } else if (!site->wraps_at || !(is_wrapped(observation, a) || is_wrapped(observation, b))) {
        return;
    }
    if (observation->wrap_count < WRAPS_KEPT)
        observation->wraps[observation->wrap_count++] =
            word_truncate(result_of(opcode, a, b), bits);
}

/* A narrow number shares its slot, so it is known by the statement that stores it. */
static void note_store(struct machine *machine, const struct site *site, Word value)
{
    const struct site *wrap = machine->trace.wrap;
    struct call_frame *frame = machine->observation->top;

    machine->trace.store = frame->site;
    if (wrap &&
        (is_wrapped(machine->observation, value) ||
         (wrap->wraps_at < WORD_BITS && site->source == wrap->source && site->line == wrap->line)))
        frame->events |= EVENT_STORED_WRAP;
}

static void note_destruction(struct machine *machine)
{
    struct call_frame *frame = machine->observation->top;

    if (!frame->account || frame->account->side != SIDE_PROJECT)
        return;
    frame->events |= EVENT_DESTROYED;
    machine->trace.destroyed = frame->account;
    machine->trace.destruction = frame->site;
}

static void on_step(void *context, uint8_t opcode, size_t pc, const Word *stack, size_t depth)
{
    static const struct site nowhere;
    struct machine *machine = context;
    struct call_frame *frame = machine->observation->top;
    const struct site *site =
        frame->code && pc < frame->code->bytes->len ? &frame->code->sites[pc] : &nowhere;
    enum attention attention = machine->observation->attention;

    if (site_is_audited(site) && site != frame->site) {
        frame->site = machine->trace.last = site;
        if (attention == WATCH_EVERYTHING)
            g_hash_table_add(machine->sites, (void *)site);
    }
    if (opcode == OPCODE_SELFDESTRUCT)
        note_destruction(machine);
    if (depth < 2)
        return;

    const Word *a = &stack[depth - 1], *b = &stack[depth - 2];
    if (opcode == OPCODE_JUMPI) {
        note_branch(machine, pc, !word_is_zero(*b));
    } else if (opcode >= OPCODE_LT && opcode <= OPCODE_EQ) {
        if (site->source && (opcode != OPCODE_EQ || !word_equal(*a, *b)))
            note_comparison(&machine->trace, *a, *b);
    } else if (opcode >= OPCODE_ADD && opcode <= OPCODE_DIV) {
        /* A checked subtraction is a comparison that the source does not spell out. */
        if (opcode == OPCODE_SUB && word_less(*a, *b) && !word_equal(*a, WORD_ZERO))
            note_comparison(&machine->trace, *a, *b);
        if (attention >= WATCH_ARITHMETIC && site->wraps_at)
            note_arithmetic(machine, site, opcode, *a, *b);
    } else if (opcode == OPCODE_SSTORE) {
        note_store(machine, site, *b);
    } else if (opcode == OPCODE_CALL) {
        frame->call_site = site;
    } else if (opcode == OPCODE_CREATE2) {
        machine->trace.has_salted = true;
    }
}

static const struct code *code_of(struct machine *machine, const struct evm_frame *entered)
{
    struct observation *observation = machine->observation;
    void *id = GSIZE_TO_POINTER(entered->code_id), *code;

    if (entered->creates)
        return g_steal_pointer(&observation->creation);
    if (!g_hash_table_lookup_extended(observation->codes, id, NULL, &code)) {
        code = (void *)codebase_recognise(machine->world->codebase, entered->code);
        g_hash_table_insert(observation->codes, id, code);
    }
    return code;
}

static bool makes_up_answer(const struct world *world, const struct call_frame *frame,
                            struct bytes input)
{
    const struct artifact *artifact = frame->code ? frame->code->artifact : NULL;

    if (!artifact || artifact->mock == NO_MOCK || artifact->mock >= MOCK_ROUTER || input.size == 0)
        return false;
    FOR_EACH (const struct function, function, artifact->functions)
        if (function->selector == frame->selector)
            return false;
    return !g_hash_table_contains(world->codebase->silent, GUINT_TO_POINTER(frame->selector));
}

static void note_precompile(struct machine *machine, const struct evm_frame *entered)
{
    uint64_t number = entered->address.limb[0];

    if (number == PRECOMPILE_ECRECOVER && entered->input.size >= WORD_BYTES) {
        machine->trace.recovered = machine->observation->top->recovers = true;
        machine->trace.digest = word_read(entered->input.data);
        machine->spent += RECOVERY_COST;
    } else if (number >= PRECOMPILE_MODEXP && entered->input.size > 0 &&
               (number <= PRECOMPILE_LAST_BLS || number == PRECOMPILE_LAST)) {
        machine->spent += PRECOMPILE_COST;
    }
}

static void on_enter(void *context, const struct evm_frame *entered)
{
    struct machine *machine = context;
    struct call_frame *caller = machine->observation->top, *frame = ++machine->observation->top;
    uint32_t selector = abi_selector_in(entered->input);
    bool pulls =
        selector == SELECTOR_TRANSFER_FROM && entered->input.size >= SELECTOR_BYTES + WORD_BYTES;
    bool has_value = !word_is_zero(entered->value);

    machine->trace.frames++;
    *frame = (struct call_frame){
        .code = code_of(machine, entered),
        .account = world_account_at(machine->world, entered->address),
        .caller = caller->account,
        .site = caller->site,
        .selector = selector,
        .salt = (unsigned)entered->code_id + machine->observation->frames->salt,
        .events = has_value ? EVENT_CHANGED : 0,
        .pays = !entered->delegates && (has_value || selector == SELECTOR_TRANSFER || pulls),
        .payer = pulls ? world_account_at(machine->world,
                                          word_read(entered->input.data + SELECTOR_BYTES))
                       : NULL,
        .creates = entered->creates,
    };
    frame->events |= frame->pays ? EVENT_PAID : 0;
    if (has_value && frame->account && frame->account->side == SIDE_USER)
        frame->events |= EVENT_PAID_USER;
    if (frame->pays && !pulls && caller->site)
        machine->trace.payment = caller->site;
    if (frame->code && caller->site &&
        (frame->code->artifact->mock == MOCK_POOL || frame->code->artifact->mock == MOCK_ROUTER))
        machine->trace.market = caller->site;
    if (caller->code && caller->code->artifact->mock == MOCK_ATTACKER) {
        frame->events |= EVENT_REENTERED;
        machine->trace.yield = machine->trace.yield ? machine->trace.yield : caller->site;
    }
    if (frame->account && frame->account == machine->world->attacker && caller->account &&
        caller->account->side != SIDE_ATTACKER)
        frame->events |= EVENT_CALLED_ATTACKER;
    if (makes_up_answer(machine->world, frame, entered->input))
        frame->events |= EVENT_ASKED_STUB;
    machine->trace.has_left_project |= frame->events & (EVENT_CALLED_ATTACKER | EVENT_ASKED_STUB);
    if (!entered->creates && word_less(entered->address, word_of(PRECOMPILE_LAST + 1)))
        note_precompile(machine, entered);
}

static bool says(const struct evm_outcome *outcome, const char *reason)
{
    return outcome->output.size &&
           memmem(outcome->output.data, outcome->output.size, reason, strlen(reason));
}

/* The reasons are those of the mock tokens. `called` is what the action called. */
static enum fault fault_of(const struct call_frame *frame, const struct account *called,
                           const struct evm_outcome *outcome)
{
    bool is_projects = frame->caller && frame->caller->side == SIDE_PROJECT;

    if (!frame->pays || !called || called->side != SIDE_PROJECT)
        return FAULT_OTHER;
    if (is_projects && (outcome->end == EVM_UNFUNDED ||
                        (frame->selector == SELECTOR_TRANSFER && says(outcome, "balance too low"))))
        return FAULT_SHORT_OF_FUNDS;
    if (frame->payer == called && says(outcome, "allowance too low"))
        return FAULT_NO_ALLOWANCE;
    if (frame->account == called && !is_projects && !frame->selector &&
        !artifact_function(called->artifact, ""))
        return FAULT_REFUSES_ETHER;
    return FAULT_OTHER;
}

/* A failure is laid on the frame where it began, and not on those that only pass it on. */
static void note_failure(struct machine *machine, const struct call_frame *frame,
                         const struct evm_outcome *outcome)
{
    struct trace *trace = &machine->trace;

    if (!trace->failure ||
        trace->branches > machine->observation->failed_at + BRANCHES_TO_PASS_ON) {
        trace->failure = frame->site;
        trace->fault = fault_of(frame, machine->observation->frames[1].account, outcome);
        trace->has_failed_in_mock = !frame->account || frame->account->side == SIDE_OUTSIDE;
    }
    machine->observation->failed_at = trace->branches;
}

static void on_leave(void *context, const struct evm_outcome *outcome)
{
    struct machine *machine = context;
    struct trace *trace = &machine->trace;
    struct call_frame *frame = machine->observation->top--, *caller = frame - 1;
    bool has_failed = outcome->end != EVM_RETURNED;
    bool says_false =
        outcome->output.size == WORD_BYTES && word_is_zero(word_read(outcome->output.data)) &&
        (frame->selector == SELECTOR_TRANSFER || frame->selector == SELECTOR_TRANSFER_FROM);

    if (has_failed)
        note_failure(machine, frame, outcome);
    else
        caller->events |= frame->events;
    if ((has_failed || says_false) && frame->pays && caller->call_site &&
        caller->call_site->drops_result) {
        caller->events |= EVENT_UNPAID;
        trace->unpaid = caller->call_site;
    }
    if (frame->recovers && outcome->output.size == WORD_BYTES)
        trace->signer = world_account_at(machine->world, word_read(outcome->output.data));
    if (!has_failed && frame->creates && trace->child_count < CHILDREN_KEPT)
        trace->children[trace->child_count++] = outcome->created;
    caller->call_site = NULL;
    if (caller == machine->observation->frames)
        trace->events = caller->events;
}

static void note_transfer(struct machine *machine, const struct account *token,
                          const uint8_t *topics, double amount)
{
    const struct world *world = machine->world;
    Word payee = word_read(topics + (size_t)2 * WORD_BYTES);
    const struct account *from = world_account_at(world, word_read(topics + WORD_BYTES));
    const struct account *to = world_account_at(world, payee);
    int direction = (to && to->side == SIDE_ATTACKER) - (from && from->side == SIDE_ATTACKER);

    if (direction)
        machine->takings[token->asset] +=
            direction * amount / pow(10, world->assets[token->asset].decimals);
    if (to && to->side == SIDE_USER && amount > 0)
        machine->trace.events |= EVENT_PAID_USER;
    if (!to && !word_is_zero(payee))
        machine->trace.events |= EVENT_PAID_STRANGER;
}

static void on_log(void *context, const Word *from, const uint8_t *topics, size_t count,
                   struct bytes data)
{
    struct machine *machine = context;
    struct trace *trace = &machine->trace;
    const struct account *account = world_account_at(machine->world, *from);
    Word first = data.size >= WORD_BYTES ? word_read(data.data) : WORD_ZERO;

    if (account && account->asset && count == 3 &&
        abi_selector_in((struct bytes){topics, WORD_BYTES}) == TOPIC_TRANSFER)
        note_transfer(machine, account, topics, word_to_double(first));
    if (count > 1)
        trace->words[trace->word_count++ % WORDS_KEPT] =
            word_read(topics + (size_t)WORD_BYTES * (count == 4 ? 3 : 1));
    if (!word_is_zero(first))
        trace->words[trace->word_count++ % WORDS_KEPT] = first;
}

/* To fill the empty bytes of a slot overwrites nothing. */
static void on_store(void *context, const Word *at G_GNUC_UNUSED, const Word *key G_GNUC_UNUSED,
                     const Word *old, const Word *now)
{
    struct machine *machine = context;
    const uint8_t *was = (const uint8_t *)old, *is = (const uint8_t *)now;

    machine->trace.events |= EVENT_CHANGED;
    for (size_t i = 0; i < WORD_BYTES && !(machine->trace.events & EVENT_OVERWROTE); i++)
        if (was[i] && was[i] != is[i])
            machine->trace.events |= EVENT_OVERWROTE;
}

struct evm_observer observer_for(struct machine *machine)
{
    return (struct evm_observer){machine, on_step, on_enter, on_leave, on_log, on_store};
}

void observer_watch(struct machine *machine, enum attention attention)
{
    static const uint8_t always[] = {OPCODE_JUMPI,   OPCODE_LT,          OPCODE_GT,  OPCODE_SLT,
                                     OPCODE_SGT,     OPCODE_EQ,          OPCODE_SUB, OPCODE_CALL,
                                     OPCODE_CREATE2, OPCODE_SELFDESTRUCT};
    static const uint8_t arithmetic[] = {OPCODE_ADD, OPCODE_MUL, OPCODE_SSTORE};

    for (unsigned opcode = 0; opcode <= UINT8_MAX; opcode++)
        revm.watch(machine->evm, (uint8_t)opcode,
                   attention == WATCH_EVERYTHING || memchr(always, (int)opcode, sizeof always) ||
                       (attention == WATCH_ARITHMETIC &&
                        memchr(arithmetic, (int)opcode, sizeof arithmetic)));
    machine->observation->attention = attention;
}

void observer_begin(struct machine *machine, const struct action *action)
{
    struct observation *observation = machine->observation;

    memset(&machine->trace, 0, offsetof(struct trace, digest));
    observation->top = observation->frames;
    observation->wrap_count = 0;
    observation->creation =
        action->kind == ACTION_CREATE ? &action->function->artifact->creation : NULL;

    /* A branch is new again when the attacker takes it. */
    *observation->top = (struct call_frame){.account = action->sender,
                                            .salt = action_is_by(action, SIDE_ATTACKER) * 0x9e37};
}
