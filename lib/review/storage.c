#include "review/storage.h"

#include "analysis/ast/words.h"
#include "review/storage_change.h"

#include <string.h>

#define CHECK "storage-layout"

static bool is_initializer(const struct node *item)
{
    if (item->kind == NODE_VARIABLE)
        return !(item->traits & (IS_CONSTANT | IS_IMMUTABLE)) && !strchr(item->type, '(') &&
               name_has_word(item->name, "initialized initialised");
    if (item->kind != NODE_FUNCTION || item->traits & IS_VIEW)
        return false;
    FOR_EACH (const struct node, invocation, item->modifiers)
        if (name_has_word(invocation->left->name,
                          "initializer initialiser reinitializer initializing"))
            return true;
    return item->traits & IS_EXPOSED &&
           g_regex_match_simple("^_*init(iali[sz]e)?_?(v?\\d+)?$", item->name, G_REGEX_CASELESS, 0);
}

bool contract_has_initializer(const struct node *contract)
{
    FOR_EACH (const struct node, base, contract->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (is_initializer(item))
                return true;
    return false;
}

static bool is_member(const struct storage_item *item)
{
    return item->variable->parent->kind == NODE_STRUCT;
}

static char *name_of(const struct storage_item *item)
{
    return is_member(item)
               ? g_strconcat(item->variable->parent->name, ".", item->variable->name, NULL)
               : g_strdup(item->variable->name);
}

/* Within a namespace, slots count from its start. */
static char *place_of(const struct storage_item *item, const GPtrArray *items)
{
    struct integer slot = item->slot;
    GString *text = g_string_new(NULL);

    FOR_EACH (const struct storage_item, first, items)
        if (item->namespace && g_strcmp0(first->namespace, item->namespace) == 0) {
            slot = integer_subtract(slot, first->slot);
            break;
        }

    g_autofree char *number = storage_slot_text(slot);
    if (item->offset)
        g_string_append_printf(text, "byte %u of ", item->offset);
    g_string_append_printf(text, "slot %s", number);
    if (item->namespace)
        g_string_append_printf(text, " of the namespace %s", item->namespace);
    else if (is_member(item))
        g_string_append(text, " of its struct");
    return g_string_free(text, false);
}

struct wording {
    const char *name, *then, *was, *is; /* the last two are places */
};

static void describe_type(GString *text, const struct storage_change *change,
                          const struct wording *words)
{
    const char *was = change->earlier->type->label, *is = change->later->type->label;

    if (g_str_equal(was, is))
        g_string_printf(text, "%s is still `%s`, but that type has other members than %s",
                        words->name, is, words->then);
    else
        g_string_printf(text, "%s was `%s` %s, and is now `%s`", words->name, was, words->then, is);
}

static bool is_harmless_so_far(const struct storage_change *change)
{
    return change->fault == STORAGE_GAP_RESIZED && !change->followers;
}

static char *describe(const struct storage_change *change, const struct wording *words)
{
    GString *text = g_string_new(NULL);

    if (is_harmless_so_far(change)) {
        g_string_printf(text,
                        "%s no longer ends where it did %s, so the variables of any contract that "
                        "inherits it would move.",
                        words->name, words->then);
        return g_string_free(text, false);
    }
    if (change->fault == STORAGE_GAP_RESIZED)
        g_string_printf(text, "%s no longer ends where it did %s", words->name, words->then);
    else if (change->fault == STORAGE_RETYPED)
        describe_type(text, change, words);
    else if (change->fault == STORAGE_REPLACED)
        g_string_printf(text, "%s held `%s %s` %s, and is now read as `%s %s`", words->was,
                        change->earlier->type->label, change->earlier->variable->name, words->then,
                        change->later->type->label, change->later->variable->name);
    else
        g_string_printf(text, "%s lay in %s %s, and now lies in %s", words->name, words->was,
                        words->then, words->is);
    if (change->fault == STORAGE_REPLACED)
        text->str[0] = g_ascii_toupper(text->str[0]);
    if (change->fault == STORAGE_MOVED && change->intruder)
        g_string_append_printf(text, ", since %s has taken its place",
                               change->intruder->variable->name);
    if (change->followers)
        g_string_append_printf(text, "; %u %s moved behind it", change->followers,
                               change->followers == 1 ? "variable has" : "variables have");
    g_string_append(text, ". After an upgrade, the code would misread what the proxy has stored.");
    return g_string_free(text, false);
}

static const struct node *site_of(const struct storage_change *change)
{
    const struct storage_item *culprit =
        change->fault == STORAGE_MOVED && change->intruder ? change->intruder : change->later;

    return culprit->variable->source->audited ? culprit->variable : change->holder->variable;
}

static void report(const struct comparison *comparison, const struct storage_change *change,
                   const struct wording *words)
{
    static const char *const verbs[] = {[STORAGE_MOVED] = "has moved",
                                        [STORAGE_RETYPED] = "has changed type",
                                        [STORAGE_REPLACED] = "is overwritten",
                                        [STORAGE_GAP_RESIZED] = "has the wrong length"};
    const struct node *contract = comparison->later.contract;
    g_autofree char *description = describe(change, words);
    cJSON *finding = comparison_report(comparison, CHECK, site_of(change), "%s", description);

    if (json_get(finding, "title"))
        return;

    g_autofree char *title = g_strdup_printf("`%s` %s in the storage of `%s`", words->name,
                                             verbs[change->fault], contract->name);
    json_set_string(finding, "title", title);
    comparison_note(comparison, finding, change->earlier->variable, true, "%s lay in %s",
                    words->name, words->was);
    comparison_note(comparison, finding, change->later->variable, false, "%s now lies in %s",
                    change->later->variable->name, words->is);
    if (is_harmless_so_far(change))
        json_set_string(finding, "impact",
                        impact_name(MIN(finding_impact(finding), IMPACT_MEDIUM)));
}

void compare_storage(const struct comparison *comparison)
{
    const struct version *earlier = &comparison->earlier, *later = &comparison->later;

    if (!contract_has_initializer(earlier->contract))
        return;

    g_autoptr(StorageLayout) old = storage_layout_new(earlier->program->ast, earlier->contract);
    g_autoptr(StorageLayout) new = storage_layout_new(later->program->ast, later->contract);
    g_autoptr(GArray) changes = storage_changes(old, new);
    g_autofree char *then = comparison_then(comparison);

    for (guint i = 0; i < changes->len; i++) {
        const struct storage_change *change = &g_array_index(changes, struct storage_change, i);
        g_autofree char *name = name_of(change->earlier);
        g_autofree char *was = place_of(change->earlier, old->items);
        g_autofree char *is = place_of(change->later, new->items);

        report(comparison, change, &(struct wording){name, then, was, is});
    }
}
