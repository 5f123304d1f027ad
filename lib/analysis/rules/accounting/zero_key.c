/* On the branch where one party is address zero, as in a mint or a burn, the books are kept under
 * that party instead of the other. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static bool is_zero(const struct predicate *predicate, const void *key)
{
    return predicate->relation == EQUAL && !predicate->check->required &&
           value_same(value_plain(predicate->left), key) && value_is_number(predicate->right, 0);
}

/* Address zero often stands for ether among tokens, and is then a key like any other. A party is
 * told from a token by a sibling: the same books are kept under a second address. */
static const struct step *write_for_other_party(const struct step *write, unsigned position)
{
    const struct value *key = value_plain(write->place->operands[position]);

    FOR_EACH_STEP (call, STEP_CALL, write->entry)
        if (call->call->kind == CALL_FUNCTION && !step_reaches(write, call) &&
            value_same(value_plain(call->call->receiver), key))
            return NULL;
    FOR_EACH_STEP (other, STEP_WRITE, write->entry)
        if (other->place->slot == write->place->slot && !steps_share_path(other, write) &&
            other->place->operands[position]->taint & FROM_SENDER &&
            !value_alike(value_plain(other->place->operands[position]), key))
            return other;
    return NULL;
}

static bool check_key(struct audit *audit, const struct step *write, unsigned position)
{
    const struct value *key = value_plain(write->place->operands[position]);
    const struct step *sibling = key->kind == VALUE_ARGUMENT && type_is_address(key->type)
                                     ? write_for_other_party(write, position)
                                     : NULL;
    const struct step *check = sibling ? guard_before(write, is_zero, key) : NULL;

    if (!check)
        return false;

    cJSON *finding = audit_report(audit, "zero-key", write, step_site_with(write, check),
                                  "%s changes `%s` under `%s` on the branch where that is address "
                                  "zero. The other party's account stays as it is.",
                                  write->entry->name, write->place->slot->name, key->name);
    audit_evidence(finding, check, "`%s` holds here", step_text(check));
    audit_evidence(finding, sibling, "on another branch, `%s` is kept under `%s`",
                   sibling->place->slot->name, value_text(sibling->place->operands[position]));
    return true;
}

void rule_zero_key(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        for (unsigned i = 0; i < write->place->count; i++)
            if (check_key(audit, write, i))
                return;
}
