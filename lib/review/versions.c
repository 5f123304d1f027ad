#include "review/versions.h"

#include "analysis/program/storage_layout.h"
#include "review/edition.h"
#include "review/entry_points.h"
#include "review/storage.h"
#include "solidity/scope/surroundings.h"

#include <stdlib.h>
#include <string.h>

/* `VaultV2`, `Vault_v2_1`, or `Vault` in a folder `v2`. A contract with no number is the first. */
struct numbered {
    char *stem;
    double number;
};

static void numbered_clear(struct numbered *numbered)
{
    g_free(numbered->stem);
}

typedef struct numbered Numbered;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Numbered, numbered_clear)

static struct numbered numbered_of(struct listed listed)
{
    static GRegex *in_name, *in_path;
    if (!in_name) {
        in_name = g_regex_new("^(.+?)(?:_?V|_v)(\\d+)(?:_(\\d+))?$", G_REGEX_RAW, 0, NULL);
        in_path = g_regex_new("(^|/)[vV](\\d+)(?:[_.](\\d+))?/", G_REGEX_RAW, 0, NULL);
    }

    const char *name = listed.span->name;
    g_auto(GStrv) named = g_regex_split(in_name, name, 0);
    g_auto(GStrv) placed = g_regex_split(in_path, listed.source->name, 0);
    char **parts = named[0] && named[1] ? named : placed[0] && placed[1] ? placed : NULL;

    return (struct numbered){g_strdup(parts == named ? named[1] : name),
                             parts ? strtod(parts[2], NULL) + strtod(parts[3], NULL) / 1000 : 0};
}

/* The name after `@custom:oz-upgrades-from` in the comments before a contract, or NULL. */
static char *declared_predecessor(struct listed listed)
{
    size_t from = 0;

    FOR_EACH (const struct span, span, listed.source->contracts)
        if (span->end <= listed.span->start)
            from = span->end;

    g_autofree char *comments = g_strndup(listed.source->text + from, listed.span->start - from);
    if (!strstr(comments, "oz-upgrades-from"))
        return NULL;

    g_auto(GStrv) parts = g_regex_split_simple("@custom:oz-upgrades-from\\s+(?:\\S+:)?([\\w$]+)",
                                               comments, G_REGEX_RAW, 0);
    return g_strdup(parts[1]);
}

struct search {
    struct listed later;
    const char *declared;
    struct numbered own;

    struct listed found;
    const struct target *home; /* of what was found */
    double number;
    size_t nearness;
};

static size_t common_length(const char *one, const char *other)
{
    size_t length = 0;

    while (one[length] && one[length] == other[length])
        length++;
    return length;
}

/* The contract of the declared name, or else the highest lower version. Of several, the nearest. */
static void consider(struct search *search, const struct target *home, struct listed listed)
{
    const char *name = listed.span->name;
    const struct listed later = search->later;

    if (listed.span->is_abstract ||
        !g_str_has_prefix(name, search->declared ? search->declared : search->own.stem) ||
        (g_str_equal(listed.source->name, later.source->name) &&
         g_str_equal(name, later.span->name)))
        return;

    g_auto(Numbered) other = numbered_of(listed);
    size_t nearness = common_length(listed.source->name, later.source->name);
    bool fits = search->declared ? g_str_equal(name, search->declared)
                                 : g_str_equal(other.stem, search->own.stem) &&
                                       other.number < search->own.number;
    if (fits && (!search->home || other.number > search->number ||
                 (other.number == search->number && nearness > search->nearness))) {
        search->found = listed;
        search->home = home;
        search->number = other.number;
        search->nearness = nearness;
    }
}

static void search_in(struct search *search, const struct target *target)
{
    if (target)
        FOR_EACH (const struct source, source, target->sources)
            FOR_EACH (const struct span, span, source->contracts)
                consider(search, target, (struct listed){source, span});
}

static bool has_namesake(const struct storage_layout *layout, const struct storage_item *wanted)
{
    FOR_EACH (const struct storage_item, item, layout->items)
        if (g_str_equal(item->variable->name, wanted->variable->name))
            return true;
    return false;
}

/* A number may also be another protocol's, as in two adapters, or mark a rewrite that is deployed
 * afresh. An upgrade keeps most of the variables, which of two may be one. */
static bool seems_an_upgrade(const struct comparison *comparison)
{
    const struct version *earlier = &comparison->earlier, *later = &comparison->later;
    g_autoptr(StorageLayout) old = storage_layout_new(earlier->program->ast, earlier->contract);
    g_autoptr(StorageLayout) new = storage_layout_new(later->program->ast, later->contract);
    unsigned kept = 0;

    FOR_EACH (const struct storage_item, item, old->items)
        kept += has_namesake(new, item);
    return 3 * kept >= 2 * old->items->len || (kept == 1 && old->items->len == 2);
}

static void compare(struct comparison *comparison, bool is_declared)
{
    if (!comparison->earlier.contract || !comparison->later.contract ||
        !contract_has_initializer(comparison->earlier.contract) ||
        !(is_declared || seems_an_upgrade(comparison)))
        return;

    const struct node *earlier = comparison->earlier.contract;
    g_autofree char *origin = g_strdup(g_str_equal(earlier->name, comparison->later.contract->name)
                                           ? earlier->source->name
                                           : earlier->name);
    comparison->origin = origin;
    compare_entry_points(comparison);
    compare_storage(comparison);
}

struct project_view {
    const struct target *target;
    struct edition *own;
    struct surroundings surroundings; /* these two are made on first need */
    struct edition *around;
};

static void review_contract(struct project_view *view, struct listed later, GPtrArray *findings)
{
    g_autofree char *declared = declared_predecessor(later);
    g_auto(Numbered) own = numbered_of(later);
    struct search search = {later, declared, own};

    if (later.span->is_abstract || (!declared && own.number <= 1))
        return;
    if (!view->around) {
        view->surroundings = surroundings_of(view->target);
        view->around = edition_new(view->surroundings.target);
    }
    search_in(&search, view->target);
    search_in(&search, view->surroundings.target);
    if (!search.home)
        return;

    struct comparison comparison = {
        edition_version(search.home == view->target ? view->own : view->around, search.found),
        edition_version(view->own, later), view->target->name, .is_beside = true,
        .findings = findings};
    compare(&comparison, declared);
}

void review_versions(const struct target *target, GPtrArray *findings)
{
    g_autoptr(Edition) edition = edition_new(target);
    struct project_view view = {target, edition};

    FOR_EACH (const struct source, source, target->sources)
        if (source->audited)
            FOR_EACH (const struct span, span, source->contracts)
                review_contract(&view, (struct listed){source, span}, findings);
    g_clear_pointer(&view.around, edition_free);
    g_clear_pointer(&view.surroundings.own, g_hash_table_unref);
}
