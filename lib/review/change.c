#include "review/change.h"

#include "analysis/program/unit.h"
#include "compile/plan.h"
#include "review/edition.h"
#include "review/entry_points.h"
#include "review/storage.h"

#include <string.h>

static const struct span *contract_named(const struct source *source, const char *name)
{
    if (source)
        FOR_EACH (const struct span, span, source->contracts)
            if (g_str_equal(span->name, name))
                return span;
    return NULL;
}

/* The only contract of `source` whose name `other` lacks, or NULL. */
static const struct span *sole_stranger(const struct source *source, const struct source *other)
{
    const struct span *found = NULL;

    FOR_EACH (const struct span, span, source->contracts) {
        if (contract_named(other, span->name))
            continue;
        if (found)
            return NULL;
        found = span;
    }
    return found;
}

/* The contract of that name in the same file, or in one that has lost it; else the one that it has
 * replaced in its file. */
static struct listed predecessor_of(struct listed now, const struct target *earlier,
                                    const struct target *later)
{
    const struct source *file = target_source_named(earlier, now.source->name);
    const char *name = now.span->name;

    if (contract_named(file, name))
        return (struct listed){file, contract_named(file, name)};
    FOR_EACH (const struct source, source, earlier->sources)
        if (source->audited && contract_named(source, name) &&
            !contract_named(target_source_named(later, source->name), name))
            return (struct listed){source, contract_named(source, name)};
    if (file && sole_stranger(now.source, file) == now.span)
        return (struct listed){file, sole_stranger(file, now.source)};
    return (struct listed){0};
}

/* Whether the file, or any that it imports, differs from the earlier one of its name. */
static bool is_touched(const struct source *source, const struct target *earlier)
{
    g_autoptr(Root) root = root_new(source);

    FOR_EACH (const struct source, now, root->closure) {
        const struct source *then = target_source_named(earlier, now->name);

        if (!then || then->length != now->length || memcmp(then->text, now->text, now->length) != 0)
            return true;
    }
    return false;
}

/* An abstract base is judged in its heirs, which may supply the checks and the initializer. */
static bool is_compared(struct version version)
{
    unsigned traits = version.contract->traits;

    return !(traits & (IS_INTERFACE | IS_LIBRARY)) &&
           (!(traits & IS_ABSTRACT) ||
            contract_is_most_derived(version.program->ast, version.contract));
}

static cJSON *status_of(const struct target *target, const GString *missed, const char *problem)
{
    g_autofree char *reason = g_strdup_printf(
        "access and storage were not compared for %s, since a version does not compile\n%s",
        missed->str, problem ? problem : "");
    cJSON *status = status_new(target->name, "review", missed->len ? STATE_PARTIAL : STATE_OK,
                               missed->len ? g_strchomp(reason) : NULL);

    json_set_bool(status, "votes", false);
    return status;
}

cJSON *review_change(const struct target *earlier, const struct target *later, const char *origin,
                     GPtrArray *findings)
{
    g_autoptr(Edition) then = edition_new(earlier);
    g_autoptr(Edition) now = edition_new(later);
    g_autoptr(GString) missed = g_string_new(NULL);

    FOR_EACH (const struct source, source, later->sources) {
        if (!earlier || !source->audited || !is_touched(source, earlier))
            continue;
        FOR_EACH (const struct span, span, source->contracts) {
            struct listed listed = {source, span}, old = predecessor_of(listed, earlier, later);
            struct comparison comparison = {
                .target = later->name, .origin = origin, .findings = findings};

            if (!old.span)
                continue;
            comparison.later = edition_version(now, listed);
            if (comparison.later.contract && !is_compared(comparison.later))
                continue;
            comparison.earlier = edition_version(then, old);
            if (!comparison.earlier.contract || !comparison.later.contract) {
                g_string_append_printf(missed, "%s%s", missed->len ? ", " : "", span->name);
                continue;
            }
            compare_entry_points(&comparison);
            compare_storage(&comparison);
        }
    }
    return status_of(later, missed,
                     edition_problem(now) ? edition_problem(now) : edition_problem(then));
}
