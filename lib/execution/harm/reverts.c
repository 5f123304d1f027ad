#include "execution/harm/reverts.h"

#include "analysis/ast/words.h"
#include "analysis/ir/value.h"
#include "execution/machine/failure.h"

/* `site` is that of `list[i]`, where `list` is an array in memory that is never given a length. */
static bool indexes_unsized_array(const struct site *site, const struct function *function)
{
    g_autofree char *text = g_strndup(site->source->text + site->start, site->length);
    g_autofree char *name = g_strndup(text, strcspn(text, "["));
    const struct span *span = source_function_around(site->source, site->start);

    if (!span || !function->entry || !g_regex_match_simple("^\\w+\\[", text, G_REGEX_RAW, 0))
        return false;

    g_autofree char *body = g_strndup(site->source->text + span->start, span->end - span->start);
    g_autofree char *declared =
        g_strdup_printf("(?s)(\\breturns\\b[^{]*|\\{.*)\\[\\]\\s+memory\\s+%s\\s*[;,)]", name);
    g_autofree char *assigned = g_strdup_printf("\\b%s\\s*(,[^;()]*\\)\\s*|\\)\\s*)?:?=[^=]", name);
    return g_regex_match_simple(declared, body, G_REGEX_RAW, 0) &&
           !g_regex_match_simple(assigned, body, G_REGEX_RAW, 0);
}

static bool reverts_with(const struct trace *trace, const char *error, const char *pattern)
{
    g_autofree char *reason = revert_reason(trace);

    return abi_selector_in(trace->output) == abi_selector_of(error) ||
           (reason && g_regex_match_simple(pattern, reason, G_REGEX_CASELESS, 0));
}

static bool may_approve(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (*step->call->name ? name_has_word(step->call->name, "approve allowance permit")
                                  : step->call->data && value_plain(step->call->data)->taint)
                return true;
    return false;
}

/* That no call succeeded proves little, so the cause must be one that no state or argument cures.
 */
static const char *lasting_cause(const struct harm *harm, const struct trace *trace)
{
    const struct action *call = harm->epilogue->pdata[0];

    if (reverts_with(trace, "ReentrancyGuardReentrantCall()", "re-?entran"))
        return "it runs into its own reentrancy lock";
    if (reverts_with(trace, "InvalidInitialization()", "already initialized") &&
        g_hash_table_contains(harm->world->failures, call->to->artifact))
        return "it runs into its own initializer's lock";
    if (harm->fault == FAULT_NO_ALLOWANCE && !action_names(call, call->to->address) &&
        !may_approve(call->to->artifact->model))
        return "tokens are pulled from the contract, which never approves that";
    if (harm->fault == FAULT_REFUSES_ETHER && !action_names(call, call->to->address))
        return "ether is sent to the contract, which has no receive function";
    if (panic_code(trace) == PANIC_INDEX && indexes_unsized_array(harm->site, call->function))
        return "it indexes an array that is never given a length";
    return NULL;
}

bool shows_dead_function(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct function *function = ((const struct action *)harm->epilogue->pdata[0])->function;

    if (!harm_epilogue_fails(harm, machine) || machine->trace.has_left_project)
        return false;

    const char *cause = lasting_cause(harm, &machine->trace);
    harm->expectation = EXPECT_SUCCESS;
    harm->text = cause ? g_strdup_printf("%s can never succeed: %s", function->name, cause) : NULL;
    return cause;
}

bool shows_failed_assertion(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct function *function = ((const struct action *)harm->epilogue->pdata[0])->function;

    if (admin_takes_part(harm) || !harm_epilogue_fails(harm, machine) ||
        panic_code(&machine->trace) != PANIC_ASSERT ||
        !g_str_has_prefix(harm->site->source->text + harm->site->start, "assert"))
        return false;
    harm->expectation = EXPECT_NO_PANIC;
    harm->text = g_strdup_printf("an assert fails in %s", function->name);
    return true;
}

bool shows_blockade(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct action *honest = harm->epilogue->pdata[0];

    if (!harm->attack->len || action_is_by(honest, SIDE_ATTACKER) ||
        harm_has_call_by(harm, SIDE_ADMIN) || !harm_epilogue_fails(harm, machine))
        return false;
    replay_prelude(court, harm);
    FOR_EACH (const struct action, action, harm->attack)
        if (action->to != harm->world->attacker)
            machine_run(machine, action);
    harm->expectation = EXPECT_SUCCESS;
    harm->text = g_strdup_printf("the attacker refuses a payment, and %s can no longer call %s",
                                 honest->sender->name, honest->function->name);
    return machine_run(machine, honest) && machine->trace.events & EVENT_CALLED_ATTACKER;
}
