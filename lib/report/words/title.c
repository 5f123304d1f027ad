#include "report/words/title.h"

#include "report/claims.h"
#include "report/wording.h"
#include "solidity/path.h"
#include "stream/taxonomy.h"
#include "sys/text.h"

/* The rules have a title for each check, which says more than another engine's. One that only
 * seconds that engine must point at the same lines, or it may mean another bug. */
static const char *what_is_wrong(const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);
    const struct location *at = &entry->location;

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        const struct check *check = taxonomy_check(claim->family, claim->check);
        bool overlaps = !claim->file && claim->line <= MAX(at->line, at->end_line) &&
                        at->line <= claim->end_line;

        if (check && check->explanation && (i == 0 || (claim->stands && overlaps)))
            return check->explanation->title;
    }
    const char *title =
        taxonomy_title(json_text(entry->record, "family"), json_text(entry->record, "check"));

    return title ? title : entry->type_title;
}

char *say_title(const struct entry *entry)
{
    if (*json_text(entry->record, "title"))
        return text_one_line(json_text(entry->record, "title"));

    const char *what = what_is_wrong(entry);
    g_autofree char *scope = say_scope(entry);
    bool needs_comma = strchr(what, ',') || g_str_has_suffix(what, " in");
    g_autofree char *title = g_strdup_printf("%s%s in `%s`", what, needs_comma ? "," : "",
                                             scope ? scope : path_name(entry->location.file));

    return text_one_line(title);
}
