/* A signature with a deadline that does not bind: it is not signed, or never compared. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/signatures.h"

#include <string.h>

static bool tests_unsigned_deadline(const struct predicate *predicate, const void *digest)
{
    const struct value *deadline = value_plain(predicate->right);

    return predicate->relation >= BELOW && predicate->check->required &&
           value_is(value_plain(predicate->left), OP_TIMESTAMP) &&
           deadline->taint == FROM_ARGUMENT &&
           (deadline->kind == VALUE_ARGUMENT || value_is(deadline, OP_MEMBER)) &&
           !digest_covers(digest, deadline);
}

/* The type of an EIP-712 message spells out what the signer was shown. */
static bool promises_expiry(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_string(value) &&
           (strstr(value->name, " deadline") || strstr(value->name, " expir"));
}

static bool tests_clock(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    unsigned taint = predicate->check->value->taint;

    return taint & (FROM_TIME | FROM_HEIGHT) && taint & FROM_ARGUMENT;
}

static bool is_kept_or_passed_on(const struct value *number)
{
    FOR_EACH (const struct step, step, number->step->entry->steps)
        if ((step->kind == STEP_WRITE && value_plain(step->value) == number) ||
            (step->call && g_ptr_array_find(step->call->arguments, number, NULL)))
            return true;
    return false;
}

static bool is_idle_field(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    for (unsigned i = 0; value_is(value, OP_ENCODE) && i < value->count; i++) {
        const struct value *field = value->operands[i];
        if (field->taint == FROM_ARGUMENT && type_bits(field->type) && !is_kept_or_passed_on(field))
            return true;
    }
    return false;
}

static bool has_idle_deadline(const struct step *recovery, const struct value *digest)
{
    return value_find(digest, promises_expiry, NULL) && value_find(digest, is_idle_field, NULL) &&
           !recovery->entry->is_opaque && !check_beside(recovery, tests_clock, NULL);
}

void rule_signature_expiry(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *digest = step_verifies(step);
        if (!digest)
            continue;

        const struct step *check = check_beside(step, tests_unsigned_deadline, digest);
        if (!check && !has_idle_deadline(step, digest))
            continue;

        cJSON *finding = audit_report(
            audit, "signature-expiry", step, step_entry_site(step),
            "The deadline that %s takes is %s, so a signature can still be used after it has "
            "expired.",
            entry->name, check ? "not signed" : "never compared with the block's timestamp");
        audit_evidence(finding, check,
                       "this check tests a deadline that the caller is free to choose");
        audit_evidence(finding, step, "an expired signature is accepted");
    }
}
