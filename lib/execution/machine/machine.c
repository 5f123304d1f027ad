#include "execution/machine/machine.h"

#include "execution/machine/observer.h"

#include <math.h>
#include <string.h>

enum {
    CALL_GAS = 15 * 1000 * 1000,
    CREATION_GAS = 100 * 1000 * 1000, /* code that is not optimised is several times as long */
    BRANCHES_PER_CALL = 400,
    FRAMES_PER_CALL = 8,
    USUAL_GAS = 1000 * 1000, /* most of it goes on storage, which takes no time here */
    GAS_PER_CALL = 4000,     /* beyond that */
};

struct machine *machine_new(const struct world *world, const struct machine *original)
{
    struct machine *machine = g_new0(struct machine, 1);
    const struct evm_observer observer = observer_for(machine);
    unsigned position = 0;

    machine->world = world;
    machine->evm = revm.open(original ? original->evm : NULL, &observer);
    machine->time = original ? original->time : START_TIME;
    machine->sites = g_hash_table_new(NULL, NULL);
    machine->observation = observation_new();
    observer_watch(machine, WATCH_BRANCHES);
    if (original)
        return machine;
    FOR_EACH (const struct artifact, library, world->codebase->libraries) {
        const GByteArray *code = library->runtime.bytes;
        Word address = library_address(position++);

        revm.set_code(machine->evm, &address, (struct bytes){code->data, code->len});
    }
    return machine;
}

void machine_free(struct machine *machine)
{
    revm.close(machine->evm);
    g_hash_table_unref(machine->sites);
    observation_free(machine->observation);
    g_free(machine);
}

enum attention machine_watch(struct machine *machine, enum attention attention)
{
    enum attention before = machine->observation->attention;

    if (attention != before)
        observer_watch(machine, attention);
    return before;
}

uint64_t block_at(uint64_t time)
{
    return START_BLOCK + (time - START_TIME) / SECONDS_PER_BLOCK;
}

static bool send(struct machine *machine, const struct action *action)
{
    const struct account *sender = action->sender ? action->sender : machine->world->outsider;
    GByteArray *data = machine->observation->data;
    struct trace *trace = &machine->trace;
    bool creates = action->kind == ACTION_CREATE;
    uint64_t time = machine->time + action->wait;

    g_byte_array_set_size(data, 0);
    action_append_data(action, data);
    observer_begin(machine, action);

    const struct evm_message message = {
        .origin = (sender->operator ? sender->operator : sender)->address,
        .sender = sender->address,
        .to = creates ? WORD_ZERO : action->to->address,
        .value = action->value,
        .data = {data->data, data->len},
        .gas = creates ? CREATION_GAS : CALL_GAS,
        .time = time,
        .block = block_at(time),
        .creates = creates,
    };
    struct evm_outcome outcome = revm.run(machine->evm, &message);

    trace->end = outcome.end;
    trace->output = outcome.output;
    trace->created = outcome.created;
    machine->calls += !action->function->is_view;
    machine->spent += 1 + trace->branches / BRANCHES_PER_CALL + trace->frames / FRAMES_PER_CALL +
                      (MAX(outcome.gas, USUAL_GAS) - USUAL_GAS) / GAS_PER_CALL;
    if (outcome.end == EVM_RETURNED)
        machine->time = time;
    return outcome.end == EVM_RETURNED;
}

static bool create(struct machine *machine, const struct action *action)
{
    struct moment before = machine_now(machine);

    revm.set_nonce(machine->evm, &action->sender->address, action->nonce);
    if (send(machine, action))
        return true;
    machine_return_to(machine, before);
    return false;
}

bool machine_run(struct machine *machine, const struct action *action)
{
    if (action->kind == ACTION_CALL)
        return send(machine, action);
    if (action->kind == ACTION_CREATE)
        return create(machine, action);

    if (action->kind == ACTION_FUND) {
        revm.set_balance(machine->evm, &action->to->address, &action->value);
    } else if (action->kind == ACTION_PLACE) {
        const GByteArray *code = action->to->artifact->runtime.bytes;

        revm.set_code(machine->evm, &action->to->address, (struct bytes){code->data, code->len});
    }
    memset(&machine->trace, 0, offsetof(struct trace, digest));
    return true;
}

bool machine_run_all(struct machine *machine, const GPtrArray *script)
{
    FOR_EACH (const struct action, action, script)
        if (!machine_run(machine, action))
            return false;
    return true;
}

Word machine_ask(struct machine *machine, const struct action *call)
{
    if (!call)
        return WORD_ZERO;

    const struct trace trace = machine->trace;
    struct moment before = machine_now(machine);
    enum attention attention = machine_watch(machine, WATCH_BRANCHES);
    bool answers = send(machine, call) && machine->trace.output.size >= WORD_BYTES;
    Word answer = answers ? word_read(machine->trace.output.data) : WORD_ZERO;

    machine_watch(machine, attention);
    machine_return_to(machine, before);
    machine->trace = trace;
    machine->trace.output = (struct bytes){0};
    return answer;
}

Word machine_holding(struct machine *machine, const struct account *holder,
                     const struct asset *asset)
{
    if (!asset->token)
        return revm.balance(machine->evm, &holder->address);

    g_autoptr(Action) question = CALL(NULL, asset->token, "balanceOf(address)", {holder->address});
    return machine_ask(machine, question);
}

double machine_worth(struct machine *machine, const struct account *holder,
                     const struct asset *asset)
{
    return word_to_double(machine_holding(machine, holder, asset)) / pow(10, asset->decimals);
}

/* The EVM has the curve, so it is asked who signed. */
Word machine_address_of(struct machine *machine, uint64_t key)
{
    Word words[4] = {word_of(1)};
    uint8_t input[sizeof words];

    revm.sign(&(Word){{key}}, &words[0], &words[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        word_write(words[i], input + i * WORD_BYTES);

    const struct evm_message message = {
        .to = word_of(PRECOMPILE_ECRECOVER), .data = {input, sizeof input}, .gas = CALL_GAS};
    return word_read(revm.run(machine->evm, &message).output.data);
}

struct moment machine_now(struct machine *machine)
{
    return (struct moment){revm.mark(machine->evm), machine->time};
}

void machine_return_to(struct machine *machine, struct moment moment)
{
    revm.rewind(machine->evm, moment.mark);
    machine->time = moment.time;
}
