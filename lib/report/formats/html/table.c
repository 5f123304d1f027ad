#include "report/formats/html/table.h"

#include "report/claims.h"
#include "report/formats/html/article.h"
#include "report/formats/html/markup.h"
#include "report/wording.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

/* Families that reported something or examined something; skipped ones would be empty columns. */
static GPtrArray *grid_columns(const struct report *report, const GPtrArray *entries)
{
    GPtrArray *columns = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const struct family_summary, family, report->coverage->families) {
        const unsigned *ended = family->targets;

        if (family->votes && ended[STATE_OK] + ended[STATE_PARTIAL] + ended[STATE_FAILED] > 0 &&
            g_hash_table_add(seen, (char *)family->name))
            g_ptr_array_add(columns, (char *)family->name);
    }
    FOR_EACH (const struct entry, entry, entries) {
        g_autoptr(GPtrArray) families = families_of(entry->record);

        FOR_EACH (char, family, families) {
            if (g_hash_table_add(seen, family))
                g_ptr_array_add(columns, family);
        }
    }
    return columns;
}

static void put_filters(GString *out, const struct report *report, const GPtrArray *columns)
{
    page_put(out, "<form id=filters hidden><input type=search name=text aria-label=Search "
                  "placeholder='Search type, file, function or code'>\n"
                  "<select name=impact aria-label=Impact><option value=0>Any impact");
    for (enum impact impact = IMPACT_LOW; impact <= IMPACT_CRITICAL; impact++)
        page_put(out, "<option value=%d>%s%s", impact, impact_name(impact),
                 impact < IMPACT_CRITICAL ? " and up" : "");
    page_put(out, "</select>\n<select name=family aria-label=Engine><option value=''>Any engine");
    FOR_EACH (const char, family, columns)
        page_put(out, "<option value='%s'>%s", family, family);
    page_put(out, "</select>\n<label><input type=checkbox name=agreed> Agreed by two</label>\n");
    page_put(out, "<label><input type=checkbox name=folded%s> Show uncounted</label>\n",
             report->criteria.unfold ? " checked" : "");
    page_put(
        out,
        "<label><input type=checkbox name=undecided> Undecided</label>\n"
        "<output name=count></output>\n"
        "<p id=keys><span><kbd>j</kbd> <kbd>k</kbd> move</span> <span><kbd>c</kbd> confirm</span> "
        "<span><kbd>f</kbd> false positive</span> <span><kbd>a</kbd> accept</span> "
        "<span><kbd>1</kbd>–<kbd>5</kbd> impact</span> <span><kbd>n</kbd> note</span> "
        "<span><kbd>u</kbd> undo</span> <span><kbd>/</kbd> search</span> "
        "<span id=progress role=status></span> "
        "<button type=button id=save><kbd>s</kbd> Save decisions</button></form>\n");
}

static void put_cell(GString *out, const struct report *report, const struct entry *entry,
                     GPtrArray *agreeing, const char *family)
{
    const cJSON *status = coverage_status(report->coverage, entry->target, family);
    const cJSON *types = json_get(status, "types");
    bool able =
        types ? json_has_string(types, entry->type) : taxonomy_family_detects(family, entry->type);

    if (g_ptr_array_find_with_equal_func(agreeing, family, g_str_equal, NULL))
        page_put(out, "<td class='engine agrees' data-family='%s' title=reported>●", family);
    else if (status && status_is_failure(status))
        page_put(out, "<td class='engine failed' title='did not finish'>!");
    else if (status && status_state(status) == STATE_OK && able)
        page_put(out, "<td class='engine silent' title='looked for it, but did not report it'>○");
    else
        page_put(out, "<td class='engine absent' title='did not look for it'>–");
}

/* With the index 0, there is no article to lead to. */
static void put_title(GString *out, const struct entry *entry, unsigned index)
{
    g_autofree char *title = say_title(entry);
    g_autofree char *place = say_place(entry);

    html_badge(g_string_append(out, "<td>"), entry->impact);
    page_put(out, "<td class=title>");
    if (index)
        page_put(out, "<a href=#finding-%u>", index);
    html_prose(out, title);
    page_put(out, index ? "</a> <span class=place>%s</span>" : " <span class=place>%s</span>",
             place);
}

static void put_row(GString *out, const struct report *report, const struct entry *entry,
                    unsigned index, const GPtrArray *columns)
{
    g_autoptr(GPtrArray) agreeing = families_of(entry->record);
    g_autofree char *certainty = say_certainty(entry);
    g_autofree char *status = say_status(report, entry);

    page_put(out, "<tr data-impact=%d data-standing=%s%s><td class=number>%s", entry->impact,
             standing_name(entry->standing), html_visibility(report, entry), entry->number);
    put_title(out, entry, index);
    page_put(out, "<td class='certainty%s'>%s<td class=status>%s",
             entry->reproduction ? " reproduced" : "", certainty, status);
    FOR_EACH (const char, family, columns)
        put_cell(out, report, entry, agreeing, family);
    page_put(out, "\n");
}

void html_grid(GString *out, const struct report *report, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) columns = grid_columns(report, entries);
    unsigned index = 0;

    put_filters(out, report, columns);
    page_put(out,
             "<h2>Summary</h2>\n<div class=scroll><table id=grid><thead><tr><th class=number>No."
             "<th>Impact<th>Finding<th class=certainty>Certainty<th class=status>Status");
    FOR_EACH (const char, family, columns)
        page_put(out, "<th class=engine>%s", family);
    page_put(out, "<tbody>\n");
    FOR_EACH (const struct entry, entry, entries)
        put_row(out, report, entry, ++index, columns);
    page_put(
        out,
        "</table></div>\n<p class='note legend'><span>● reported it</span> "
        "<span>○ looked for it, but did not report it</span> <span>– did not look for it</span> "
        "<span>! did not finish</span>\n");
}

void html_brief_table(GString *out, const struct report *report, const char *heading,
                      const GPtrArray *entries)
{
    if (entries->len == 0)
        return;
    page_put(out,
             "<h2>%s</h2>\n<div class=scroll><table "
             "class=brief><thead><tr><th>Impact<th>Finding<th class=status>Status<tbody>\n",
             heading);
    FOR_EACH (const struct entry, entry, entries) {
        g_autofree char *status = say_status(report, entry);

        put_title(g_string_append(out, "<tr>"), entry, 0);
        page_put(out, "<td class=status>%s\n", status);
    }
    page_put(out, "</table></div>\n");
}
