#include "report/words/title.h"

#include "consensus/family.h"
#include "report/claims.h"
#include "report/wording.h"
#include "solidity/path.h"
#include "stream/taxonomy.h"
#include "sys/text.h"

enum { GIST_CHARACTERS = 100 };

/* The rules have a title for each check, which says more than another engine's. One that only
 * seconds that engine must point at the same lines, or it may mean another bug. NULL if no
 * check has a title. */
static const char *title_of_check(const struct entry *entry)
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
    return taxonomy_title(json_text(entry->record, "family"), json_text(entry->record, "check"));
}

/* The first sentence, or as many of its words as fit a title. */
static char *gist_of(const char *description)
{
    g_autofree char *line = text_one_line(description);
    g_auto(GStrv) sentences = g_regex_split_simple("(?<!e\\.g|i\\.e)\\.( |$)", line, 0, 0);
    char *first = *sentences ? *sentences : line;

    if (g_utf8_strlen(first, -1) <= GIST_CHARACTERS)
        return g_strdup(first);

    char *end = g_utf8_offset_to_pointer(first, GIST_CHARACTERS);
    char *space = g_strrstr_len(first, end - first, " ");

    *(space ? space : end) = '\0';
    return g_strconcat(first, "...", NULL);
}

char *say_title(const struct entry *entry)
{
    if (*json_text(entry->record, "title"))
        return text_one_line(json_text(entry->record, "title"));

    const char *known = title_of_check(entry), *what = known ? known : entry->type_title;
    /* A model has no checks, and calls most of its findings logic errors. */
    bool is_vague = !known && family_is_llm(json_text(entry->record, "family"));
    g_autofree char *gist = gist_of(is_vague ? json_text(entry->record, "description") : "");
    g_autofree char *scope = say_scope(entry);
    bool needs_comma = strchr(what, ',') || g_str_has_suffix(what, " in");
    g_autofree char *title =
        g_strdup_printf("%s%s in `%s`%s%s", what, needs_comma ? "," : "",
                        scope ? scope : path_name(entry->location.file), *gist ? ": " : "", gist);

    return text_one_line(title);
}
