#include "report/formats/csv.h"

#include "report/claims.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"
#include "sys/text.h"

enum { CELL_BYTES = 32000 }; /* Excel holds 32,767 characters, and spills the rest into new rows */

enum column {
    NUMBER,
    ID,
    IMPACT,
    STATUS,
    CERTAINTY,
    TITLE,
    FILE_NAME,
    LINE,
    CONTRACT,
    FUNCTION,
    TYPE,
    DESCRIPTION,
    FIX,
    PROOF,
    NOTE,
    ENGINES,
    CONFIDENCE,
    COLUMN_COUNT
};

static const char *const headings[COLUMN_COUNT] = {
    "number",         "id",    "impact",   "status",   "certainty",  "title",
    "file",           "line",  "contract", "function", "type",       "description",
    "recommendation", "proof", "note",     "engines",  "confidence",
};

/* East Asian editions take the full-width signs too. */
static bool opens_formula(const char *text)
{
    while (*text == '"' || g_unichar_isspace(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text && g_utf8_strchr("=+-@＝＋－＠", -1, g_utf8_get_char(text));
}

/* An apostrophe keeps a formula text. Where the locale separates cells by semicolons, our quotes
 * do not hold, so a cell may also start after a semicolon, a tab or a newline. */
static void add_cell(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text ? text : "");
    const char *at = printable;
    size_t limit = out->len + CELL_BYTES;

    g_string_append_c(out, '"');
    for (; *at && out->len < limit; at = g_utf8_next_char(at)) {
        if ((at == printable || strchr(";\t\n", at[-1])) && opens_formula(at))
            g_string_append_c(out, '\'');
        if (*at == '"')
            g_string_append_c(out, '"');
        g_string_append_unichar(out, g_utf8_get_char(at));
    }
    g_string_append(out, *at ? "...\"" : "\"");
}

static void add_row(GString *out, const char *const cells[COLUMN_COUNT])
{
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        add_cell(out, cells[column]);
        g_string_append_c(out, column + 1 < COLUMN_COUNT ? ',' : '\n');
    }
}

static char *whole_description(const struct entry *entry)
{
    if (entry->is_own)
        return g_strdup(json_text(entry->record, "description"));
    g_autofree char *description = say_description(entry, entry->record);
    g_autoptr(GPtrArray) remarks = remarks_on(entry);
    GString *text = g_string_new(description);

    FOR_EACH (const struct remark, remark, remarks) {
        g_string_append_printf(text, "\nAlso at %s", remark->text);
        if (remark->fix)
            g_string_append_printf(text, "\nFix: %s", remark->fix);
    }
    return g_string_free(text, false);
}

static void add_finding(GString *out, const struct report *report, const struct entry *entry)
{
    bool is_fixed = record_kind(entry->record) != KIND_FINDING;
    g_autofree char *id = id_of(entry->record);
    g_autofree char *status = say_status(report, entry);
    g_autofree char *certainty = is_fixed ? NULL : say_certainty(entry);
    g_autofree char *title = say_title(entry);
    g_autofree char *line = g_strdup_printf("%d", entry->location.line);
    g_autofree char *description = whole_description(entry);
    g_autofree char *proof = say_proof(entry);
    g_autofree char *families = say_families(entry);
    g_autofree char *confidence =
        entry->confidence < 0 ? NULL : g_strdup_printf("%.3g", entry->confidence);

    add_row(out, (const char *[COLUMN_COUNT]){
                     entry->number, id, impact_name(entry->impact), status, certainty, title,
                     say_path(entry->home, entry->location.file), line, entry->location.contract,
                     entry->location.function, entry->type, description, entry->fix, proof,
                     json_text(entry->decision, "note"), families, confidence});
}

void render_csv(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) failures = say_failures(report);

    add_row(out, headings);
    FOR_EACH (const char, failure, failures)
        add_row(out, (const char *[COLUMN_COUNT]){[STATUS] = "Incomplete",
                                                  [TITLE] = "The audit is incomplete",
                                                  [DESCRIPTION] = failure});
    FOR_EACH (const struct entry, entry, report->delivered)
        add_finding(out, report, entry);
    if (!report->criteria.unfold)
        FOR_EACH (const struct entry, entry, report->still_open)
            add_finding(out, report, entry);
    FOR_EACH (const struct entry, entry, report->fixed)
        add_finding(out, report, entry);
    /* Excel needs this mark to read UTF-8, but scripts trip on it, so plain ASCII goes without. */
    if (!g_str_is_ascii(out->str))
        g_string_prepend(out, "\xEF\xBB\xBF");
}
