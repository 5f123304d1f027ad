#include "review/entry_points.h"

#include "analysis/security/effects.h"
#include "review/widening.h"

#include <string.h>

#define CHECK "widened-access"

static bool have_same_text(const struct node *one, const struct node *other)
{
    return one->end - one->start == other->end - other->start &&
           !memcmp(one->source->text + one->start, other->source->text + other->start,
                   one->end - one->start);
}

static bool runs_text(const struct entry *entry, const struct node *function)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        if (have_same_text(frame->function, function))
            return true;
    return false;
}

/* The first function or modifier on the entry's way that has been edited, an audited one if there
 * is any; or NULL. A modifier that many functions share is thus reported once. */
static const struct node *edited_in(const struct entry *later, const struct entry *earlier)
{
    const struct node *edited = NULL;

    FOR_EACH (const struct frame, frame, later->frames) {
        if (runs_text(earlier, frame->function))
            continue;
        if (frame->function->source->audited)
            return frame->function;
        edited = later->function;
    }
    FOR_EACH (const struct frame, frame, earlier->frames)
        if (!edited && !runs_text(later, frame->function))
            edited = later->function;
    return edited;
}

static const struct entry *entry_like(const struct contract *contract, const struct entry *wanted)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry->kind == ENTRY_EXTERNAL && g_str_equal(entry->name, wanted->name) &&
            g_str_equal(entry->function->signature, wanted->function->signature))
            return entry;
    return NULL;
}

/* If its parameters have changed, it is the only function of its name that is gone. */
static const struct entry *predecessor_of(const struct entry *later, const struct contract *earlier)
{
    const struct entry *found = entry_like(earlier, later);
    unsigned count = 0;

    if (found)
        return found;
    FOR_EACH (const struct entry, entry, earlier->entries)
        if (entry->kind == ENTRY_EXTERNAL && g_str_equal(entry->name, later->name) &&
            !entry_like(later->contract, entry)) {
            found = entry;
            count++;
        }
    return count == 1 ? found : NULL;
}

static const struct node *hidden_function(const struct node *contract, const struct node *function)
{
    FOR_EACH (const struct node, base, contract->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (item->kind == NODE_FUNCTION && !(item->traits & (IS_EXPOSED | IS_CONSTRUCTOR)) &&
                g_str_equal(item->signature, function->signature))
                return item;
    return NULL;
}

static void add_evidence(const struct comparison *comparison, cJSON *finding,
                         const struct entry *entry, const struct node *lost, const char *was)
{
    comparison_note(comparison, finding, lost, true, "%s", was);
    comparison_note(comparison, finding, entry->function, false, "%s can now call %s.%s",
                    entry->end->access == ACCESS_ANYONE ? "anyone" : "others",
                    entry->contract->name, entry->name);
}

static void set_title(cJSON *finding, const struct entry *entry)
{
    g_autofree char *title = g_strdup_printf(
        "%s can now call `%s.%s`", entry->end->access == ACCESS_ANYONE ? "Anyone" : "More accounts",
        entry->contract->name, entry->name);

    if (!json_get(finding, "title"))
        json_set_string(finding, "title", title);
}

static char *describe(const struct widening *widening, const char *name, const char *then)
{
    if (!widening->lost)
        return g_strdup_printf("%s always reverted %s, and now anyone can call it.", name, then);

    const char *lost = node_text(widening->lost);
    if (!widening->gained)
        return g_strdup_printf("A caller of %s had to pass `%s` %s, and no longer has to.", name,
                               lost, then);
    if (g_str_equal(lost, node_text(widening->gained)))
        return g_strdup_printf("`%s` lets more callers into %s than it did %s.", lost, name, then);
    return g_strdup_printf("A caller of %s had to pass `%s` %s, and now `%s` is enough.", name,
                           lost, then, node_text(widening->gained));
}

static void compare_entry(const struct comparison *comparison, const struct entry *later,
                          const struct entry *earlier, const char *then)
{
    const struct node *edited = edited_in(later, earlier);
    struct widening widening;

    if (!edited || !entry_has_widened(earlier, later, &widening))
        return;

    g_autofree char *description = describe(&widening, later->name, then);
    cJSON *finding = comparison_report(comparison, CHECK, edited, "%s", description);
    add_evidence(comparison, finding, later, widening.lost ? widening.lost : earlier->function,
                 "this kept callers out");
    set_title(finding, later);
}

static void report_if_exposed(const struct comparison *comparison, const struct entry *later,
                              const char *then)
{
    const struct node *hidden = hidden_function(comparison->earlier.contract, later->function);

    if (!hidden || later->end->access > ACCESS_MEMBER)
        return;

    cJSON *finding = comparison_report(
        comparison, CHECK, later->function, "%s was %s %s, and can now be called from outside.",
        later->name, hidden->traits & IS_PRIVATE ? "private" : "internal", then);
    add_evidence(comparison, finding, later, hidden, "only the contract could run this");
    set_title(finding, later);
}

void compare_entry_points(const struct comparison *comparison)
{
    const struct contract *earlier =
        program_contract(comparison->earlier.program, comparison->earlier.contract);
    const struct contract *later =
        program_contract(comparison->later.program, comparison->later.contract);
    g_autofree char *then = comparison_then(comparison);

    FOR_EACH (const struct entry, entry, later->entries) {
        if (!entry_is_callable(entry) || entry->function->traits & IS_VIEW)
            continue;

        const struct entry *predecessor = predecessor_of(entry, earlier);
        if (predecessor)
            compare_entry(comparison, entry, predecessor, then);
        else
            report_if_exposed(comparison, entry, then);
    }
}
