#include "report/formats/summary.h"

#include "report/claims.h"
#include "report/formats/markdown/escape.h"
#include "report/formats/markdown/overview.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"

/* A comment on GitHub holds 65,536 characters. Each of the five parts gets a share of them. */
enum { COMMENT_BYTES = 65000, PART_BYTES = 10000, DETAILS_BYTES = 25000 };

static void add_details(GString *out, const struct entry *entry)
{
    g_autofree char *title = say_title(entry);
    g_autofree char *description = say_description(entry, entry->record);
    g_autofree char *decision = say_decision(entry);
    g_autofree char *proof = say_proof(entry);
    g_autofree char *id = id_of(entry->record);

    g_string_append_printf(out, "#### %s%s", entry->number, *entry->number ? ": " : "");
    markdown_prose(out, title);
    markdown_description(g_string_append(out, "\n\n"), "", description);
    markdown_description(out, "**Decision.** ", decision ? decision : "");
    markdown_description(out, "**Proof.** ", proof ? proof : "");
    markdown_paragraph(out, "**Recommendation.** ", entry->fix);
    markdown_paragraph(out, "**Id:** ", id);
}

static void open_fold(GString *out, const char *heading, unsigned count)
{
    g_string_append_printf(out, "<details><summary>%s (%u)</summary>\n\n", heading, count);
}

static void add_findings(GString *out, const struct report *report)
{
    g_autoptr(GString) details = g_string_new("");
    unsigned count = 0;

    g_string_append(out, report->compares ? "### New\n\n" : "### Findings\n\n");
    markdown_table(out, report, report->shown, PART_BYTES);
    while (count < report->shown->len && details->len < DETAILS_BYTES)
        add_details(details, report->shown->pdata[count++]);
    open_fold(out, "Details", count);
    g_string_append_printf(out, "%s</details>\n\n", details->str);
}

/* Only a flood of failures, or a text of monstrous length, comes this far. */
static void cut_to_fit(GString *out)
{
    if (out->len <= COMMENT_BYTES)
        return;
    const char *newline = memrchr(out->str, '\n', COMMENT_BYTES);

    g_string_truncate(out, newline ? (size_t)(newline - out->str) : 0);
    g_string_append(out, "\n\nThis summary is cut short; the full report has the rest.\n");
}

void render_summary(GString *out, const struct report *report)
{
    g_autofree char *gate = say_gate(report);

    g_string_append(out, "## AuditAI\n\n");
    markdown_verdict(out, report);
    if (gate)
        g_string_append_printf(out, "The gate fails: %s.\n\n", gate);
    if (report->shown->len > 0)
        add_findings(out, report);
    if (report->fixed->len > 0)
        markdown_table(g_string_append(out, "### Fixed\n\n"), report, report->fixed, PART_BYTES);
    if (report->still_open->len > 0) {
        open_fold(out, "Still open", report->still_open->len);
        markdown_table(out, report, report->still_open, PART_BYTES);
        g_string_append(out, "</details>\n");
    }
    cut_to_fit(out);
}
