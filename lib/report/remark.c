#include "report/remark.h"

#include "report/wording.h"
#include "stream/taxonomy.h"
#include "sys/list.h"
#include "sys/text.h"

static void remark_free(void *remark)
{
    g_free(((struct remark *)remark)->text);
    g_free(remark);
}

static bool is_first(GHashTable *seen, const char *words, int line, int column)
{
    return g_hash_table_add(seen, g_strdup_printf("%d %d %s", line, column, words));
}

/* Whether the claim points at the finding's lines, or at a step of its evidence. */
static bool points_at_finding(const struct claim *claim, const struct entry *entry)
{
    const struct location *at = &entry->location;
    g_autoptr(GPtrArray) steps = steps_of_claim(entry, entry->record);

    FOR_EACH (const struct step, step, steps) {
        if (step->line == claim->line && g_str_equal(step->file, at->file))
            return true;
    }
    return claim->line <= MAX(at->line, at->end_line) && at->line <= claim->end_line;
}

static const char *fix_of(const struct claim *claim)
{
    const struct check *check = taxonomy_check(claim->family, claim->check);
    const char *own = json_text(claim->record, "recommendation");

    return *own ? own : check ? check->fix : NULL;
}

static char *text_of(const struct entry *entry, const struct claim *claim, bool with_column)
{
    g_autofree char *column = g_strdup_printf(", column %d", claim->column);
    g_autofree char *family = text_one_line(claim->family);
    g_autofree char *description = say_description(entry, claim->record);
    g_autofree char *file = claim->file ? text_one_line(say_path(entry->home, claim->file)) : NULL;

    return g_strdup_printf("%s%s%d%s (%s): %s", file ? file : "line", file ? ":" : " ", claim->line,
                           with_column ? column : "", family, description);
}

static int other_bugs_first(const void *left, const void *right)
{
    const struct remark *a = *(void *const *)left, *b = *(void *const *)right;

    return b->is_another_bug - a->is_another_bug;
}

/* An engine that speaks twice has seen two bugs, and so has one that points at other code. */
GPtrArray *remarks_on(const struct entry *entry)
{
    GPtrArray *remarks = g_ptr_array_new_with_free_func(remark_free);
    g_autoptr(GArray) claims = claims_of(entry->record);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) heard = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) fixes = g_hash_table_new(g_str_hash, g_str_equal);
    const struct location *at = &entry->location;
    const char *speaker = json_text(entry->record, "family");

    is_first(said, json_text(entry->record, "description"), at->line, at->column);
    is_first(lines, speaker, at->line, 0);
    g_hash_table_add(heard, (char *)speaker);
    g_hash_table_add(fixes, (char *)(entry->fix ? entry->fix : ""));
    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        struct remark remark = {*claim};

        if (!claim->stands ||
            !is_first(said, json_text(claim->record, "description"), claim->line, claim->column))
            continue;
        remark.is_another_bug =
            !g_hash_table_add(heard, (char *)claim->family) || !points_at_finding(claim, entry);
        remark.is_another_bug &= !claim->type; /* it was brought here for telling the same */
        bool shares_line = !is_first(lines, claim->family, claim->line, 0);
        remark.text =
            text_of(entry, claim, shares_line && claim->column && claim->column != at->column);
        const char *fix = remark.is_another_bug ? fix_of(claim) : NULL;
        remark.fix = fix && g_hash_table_add(fixes, (char *)fix) ? fix : NULL;
        g_ptr_array_add(remarks, g_memdup2(&remark, sizeof remark));
    }
    g_ptr_array_sort(remarks, other_bugs_first);
    return remarks;
}
