/* USDT and some other tokens return nothing from transfer and approve. A call through an interface
 * that promises a boolean then reverts. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"

static bool expects_reply(const struct call *call)
{
    return call->kind == CALL_FUNCTION && call->replies->len == 1 && !call->success &&
           (call_is(call, ROLE_ERC20_TRANSFER) || call_is(call, ROLE_ERC20_APPROVAL));
}

/* The contract calls this same token in the tolerant way, so such tokens are meant to work. */
static const struct step *tolerant_call(const struct step *strict)
{
    const struct value *token = value_plain(strict->call->receiver);

    FOR_EACH (const struct entry, entry, strict->entry->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (step->call->kind == CALL_LOW_LEVEL && call_is(step->call, ROLE_ERC20_TRANSFER) &&
                (entry == strict->entry || token->kind == VALUE_STATE) &&
                value_alike(value_plain(step->call->receiver), token))
                return step;
    return NULL;
}

static bool is_one_of_many(const struct value *token)
{
    return token->taint == FROM_ARGUMENT || (token->kind == VALUE_STATE && token->count);
}

void rule_silent_token(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!expects_reply(step->call) || !outsider_can_reach(step) || step->once ||
            !is_one_of_many(value_plain(step->call->receiver)) || call_contracts(step)->len)
            continue;

        /* Where the reply of a transfer is dropped, unchecked_token has the same fix. */
        const struct step *tolerant = tolerant_call(step);
        if (call_is(step->call, ROLE_ERC20_APPROVAL) ? !tolerant
                                                     : !value_use(step->call->replies->pdata[0]))
            continue;

        cJSON *finding = audit_report(audit, "silent-token", step, NULL,
                                      "`%s` expects a boolean from whichever token is used. USDT "
                                      "and others return none, and %s then reverts.",
                                      step_text(step), entry->name);
        audit_evidence(finding, tolerant, "this call accepts such tokens");
        audit_evidence(finding, step, "this one finds no reply to decode");
    }
}
