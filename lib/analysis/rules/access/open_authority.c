/* Anyone can write the state that the contract's own checks of the caller consult, and so make
 * themselves its owner. Before 0.5 the usual cause is a constructor whose name is not quite its
 * contract's, which makes it a function like any other. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"

static bool stands_in_for_constructor(const struct step *write)
{
    FOR_EACH (const struct node, item, write->entry->function->parent->items)
        if (item->traits & IS_CONSTRUCTOR)
            return false;
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other->entry->kind == ENTRY_CONSTRUCTOR)
            return false;
    return write->entry->contract->ast->version < 500 && value_is_caller(write->value);
}

void rule_open_authority(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->once || (write->access != ACCESS_ANYONE &&
                            (write->place->count || !caller_vouches_for_self(write))))
            continue;

        const struct step *prize = write_appoints(write);
        if (!prize || step_is_earned(write) || step_weighs(write, named_account(write->place)))
            continue;

        const char *state = write->place->slot->name;
        bool is_misnamed = stands_in_for_constructor(write);
        bool is_consulted = prize->entry->kind != ENTRY_CONSTRUCTOR;
        cJSON *finding = audit_report(
            audit, is_misnamed ? "misnamed-constructor" : "open-authority", write,
            step_entry_site(write), "%s%s lets anyone set `%s`, which %s %s.", entry->name,
            is_misnamed ? " does a constructor's work, but is an ordinary function. It" : "", state,
            is_consulted ? "decides who may call" : "names the deployer of",
            is_consulted ? prize->entry->name : entry->contract->name);
        audit_evidence(finding, write, "the attacker puts their address in `%s`", state);
        if (is_consulted) {
            audit_evidence(finding, prize->gate,
                           "the attacker now passes the check of the caller in %s",
                           prize->entry->name);
            audit_evidence(finding, prize, "the attacker then reaches `%s`", step_text(prize));
        }
        return;
    }
}
