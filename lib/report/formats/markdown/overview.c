#include "report/formats/markdown/overview.h"

#include "report/formats/markdown/escape.h"
#include "report/wording.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"

void markdown_verdict(GString *out, const struct report *report)
{
    g_autofree char *verdict = say_verdict(report);
    g_autofree char *change = say_change(report);
    g_autofree char *folded = say_folded(report);
    g_autoptr(GPtrArray) failures = say_failures(report);

    markdown_text(out, verdict);
    g_string_append(out, ".\n\n");
    if (change)
        g_string_append_printf(out, "**%s.**\n\n", change);
    FOR_EACH (const char, failure, failures)
        markdown_item(out, "Missing", failure);
    if (failures->len > 0)
        g_string_append_c(out, '\n');
    if (folded)
        g_string_append_printf(out, "Not counted above: %s.\n\n", folded);
}

static void add_row(GString *out, const struct report *report, const struct entry *entry,
                    bool in_full)
{
    g_autofree char *title = say_title(entry);
    g_autofree char *place = say_place(entry);
    g_autofree char *certainty = say_certainty(entry);
    g_autofree char *status = say_status(report, entry);

    if (in_full)
        g_string_append_printf(out, "| %s ", entry->number);
    g_string_append_printf(out, "| %s | ", impact_name(entry->impact));
    markdown_cell(out, title);
    markdown_text(g_string_append(out, " | "), place);
    if (in_full)
        g_string_append_printf(out, " | %s", certainty);
    g_string_append_printf(out, " | %s |\n", status);
}

void markdown_table(GString *out, const struct report *report, const GPtrArray *entries,
                    size_t bytes)
{
    bool in_full = entries != report->fixed && entries != report->still_open;
    size_t start = out->len;
    unsigned rows = 0;

    if (entries->len == 0)
        return;
    g_string_append(
        out,
        in_full
            ? "| No. | Impact | Finding | Place | Certainty | Status |\n|---|---|---|---|---|---|\n"
            : "| Impact | Finding | Place | Status |\n|---|---|---|---|\n");
    while (rows < entries->len && out->len - start < bytes)
        add_row(out, report, entries->pdata[rows++], in_full);
    if (rows < entries->len)
        g_string_append_printf(out, "\nAnd %u more, which the full report has.\n",
                               entries->len - rows);
    g_string_append_c(out, '\n');
}
