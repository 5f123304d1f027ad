/* A list of banned accounts that they can get round: by taking themselves off it, or by having
 * another account spend for them. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/lock.h"
#include "analysis/security/state/condition.h"
#include "analysis/security/state/deployment.h"

static const struct value *account_of(const struct value *place)
{
    return value_plain(place->operands[place->count - 1]);
}

/* Only administrators raise the flag, and they can for any account. */
static bool is_imposed(const struct slot *slot)
{
    bool is_raised = false;

    FOR_EACH (const struct step, write, slot->writes) {
        if (value_is_number(write->value, 0) || write_sets_up(write))
            continue;
        if (outsider_can_reach(write))
            return false;
        is_raised = true;
    }
    return is_raised;
}

static bool refuses_banned(const struct predicate *predicate)
{
    const struct value *flag = predicate->left;

    return predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
           flag->kind == VALUE_STATE && flag->count && g_str_equal(flag->type, "bool") &&
           type_is_address(account_of(flag)->type) && account_of(flag)->taint & FROM_SENDER &&
           outsider_can_reach(predicate->check) && is_imposed(flag->slot);
}

static bool names_role(const struct predicate *predicate, const void *role)
{
    return value_alike(value_plain(predicate->left), role);
}

/* The ban is a role, and whoever has a role may give it up. */
static void check_renouncing(struct audit *audit, const struct step *check, const struct value *ban)
{
    const struct value *role = value_plain(ban->operands[0]);

    if (ban->count != 2 || !value_is_fixed(role))
        return;
    FOR_EACH (const struct step, write, ban->slot->writes) {
        if (!outsider_can_reach(write) || write->place->count != 2 ||
            !value_is_number(write->value, 0) ||
            write->place->operands[0]->kind != VALUE_ARGUMENT ||
            entry_comparing(write->entry, names_role, role))
            continue;

        cJSON *finding = audit_report(audit, "renounced-ban", check, NULL,
                                      "Accounts are banned by a role, which they can give up with "
                                      "%s.",
                                      write->entry->name);
        audit_evidence(finding, write, "the banned account calls %s", write->entry->name);
        audit_evidence(finding, check, "it then passes this check");
    }
}

struct lookup {
    const struct slot *ban;
    const struct value *account;
};

static bool looks_up(const struct predicate *predicate, const void *context)
{
    const struct lookup *lookup = context;

    return predicate->left->slot == lookup->ban && refuses_banned(predicate) &&
           value_same(account_of(predicate->left), lookup->account);
}

/* A check of this ban for an account whose balance, in that slot, the same entry lowers. */
static const struct step *payer_check(const struct slot *ban, const struct slot *balances)
{
    FOR_EACH (const struct step, debit, balances->writes) {
        const struct step *check =
            debit->place->count == 1 && write_debits(debit)
                ? entry_requiring(debit->entry, looks_up,
                                  &(struct lookup){ban, account_of(debit->place)})
                : NULL;
        if (check)
            return check;
    }
    return NULL;
}

static void check_payer(struct audit *audit, const struct step *check, const struct value *ban)
{
    FOR_EACH_STEP (debit, STEP_WRITE, check->entry) {
        const struct value *payer = debit->place->count == 1 ? account_of(debit->place) : NULL;

        if (!payer || payer->kind != VALUE_ARGUMENT || !type_is_address(payer->type) ||
            !write_debits(debit) || entry_tests_for(check->entry, ban, payer))
            continue;

        const struct step *kept = payer_check(ban->slot, debit->place->slot);
        if (!kept)
            continue;

        cJSON *finding =
            audit_report(audit, "evaded-ban", check, NULL,
                         "%s looks up `%s`, but not for `%s`, whose balance it spends. "
                         "A banned account can have another act for it.",
                         check->entry->name, ban->slot->name, value_text(payer));
        audit_evidence(finding, kept, "%s refuses a payer who is banned", kept->entry->name);
        audit_evidence(finding, debit, "this balance is spent whether its owner is banned or not");
    }
}

void rule_evaded_ban(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry))
        return;

    g_autoptr(GArray) requirements = entry_requirements(entry);
    FOR_EACH_PREDICATE(predicate, requirements)
    if (refuses_banned(predicate)) {
        check_renouncing(audit, predicate->check, predicate->left);
        check_payer(audit, predicate->check, predicate->left);
    }
}
