/* ERC-4626 has two ways in and two ways out. A vault that overrides one of a pair, to charge a fee
 * or to keep its books, leaves the other as a way round. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/conduct.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* Whether it is declared in a base of the contract that declares the override. */
static bool is_inherited_by(const struct entry *other, const struct entry *override)
{
    const struct node *home = other->function->parent, *heir = override->function->parent;

    return home != heir && g_ptr_array_find(heir->parameters, home, NULL);
}

static const struct entry *inherited_twin(const struct entry *entry)
{
    FOR_EACH (const struct entry, other, entry->contract->entries)
        if (entry_transacts(other) && is_inherited_by(other, entry) &&
            entry_is(other, ROLE_VAULT_TRADE) &&
            entry_is(other, ROLE_VAULT_EXIT) == entry_is(entry, ROLE_VAULT_EXIT))
            return other;
    return NULL;
}

/* A vault can shut a way by giving it a maximum of zero. */
static bool has_shut_way(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_is(entry, ROLE_VAULT_LIMIT) && entry->results->len == 1 &&
            value_is_number(entry->results->pdata[0], 0))
            return true;
    return false;
}

static bool is_run_by(const struct step *step, const struct entry *entry)
{
    FOR_EACH (const struct step, other, entry->steps)
        if (other->kind == step->kind && step_site(other) == step_site(step))
            return true;
    return false;
}

/* An override may spell out again what the base does, so payments are told by who gets them. */
static const struct step *extra_effect(const struct entry *entry, const struct entry *twin)
{
    g_autoptr(GArray) ours = entry_deeds(entry);
    g_autoptr(GArray) theirs = entry_deeds(twin);
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays(step, &payment) && value_plain(payment.to)->kind == VALUE_STATE &&
            !is_run_by(step, twin))
            return step;
    for (unsigned i = 0; i < ours->len; i++) {
        const struct deed *deed = &g_array_index(ours, struct deed, i);

        if (!deeds_find(theirs, deed->kind) && step_site(deed->step)->source->audited)
            return deed->step;
    }
    return NULL;
}

void rule_vault_twins(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || !entry->function->source->audited ||
        !entry_is(entry, ROLE_VAULT_TRADE))
        return;

    const struct entry *twin = inherited_twin(entry);
    const struct step *effect = twin ? extra_effect(entry, twin) : NULL;
    if (!effect || has_shut_way(entry->contract))
        return;

    cJSON *finding = audit_report(audit, "inherited-twin", effect, step_entry_site(effect),
                                  "%s is overridden and %s is not, so whoever uses %s skips `%s`.",
                                  entry->name, twin->name, twin->name, step_text(effect));
    audit_evidence(finding, effect, "only %s does this", entry->name);
    audit_evidence_at(finding, twin->function, "this inherited function does not");
}
