#include "report/formats/html.h"

#include "report/formats/html/article.h"
#include "report/formats/html/markup.h"
#include "report/formats/html/table.h"
#include "report/wording.h"
#include "report/words/status.h"
#include "sys/list.h"

static void put_cover(GString *out, const struct subject *subject)
{
    page_put(out, "<p class=brand>Security audit report<h1>%s</h1>\n<dl id=cover>", subject->name);
    html_field(out, "Commit", subject->commit);
    html_field(out, "Date", subject->date);
    if (subject->extent)
        page_put(out, "<dt>Scope<dd><a href=#scope>%s</a>", subject->extent);
    page_put(out, "</dl>\n");
}

static void put_summary(GString *out, const struct report *report)
{
    g_autofree char *verdict = say_verdict(report);
    g_autofree char *change = say_change(report);
    g_autofree char *folded = say_folded(report);
    g_autoptr(GPtrArray) failures = say_failures(report);

    page_put(out, "<p id=verdict>%s\n", verdict);
    if (change)
        page_put(out, "<p id=change>%s\n", change);
    if (failures->len > 0) {
        page_put(out, "<div id=incomplete role=alert><b>Why the audit is incomplete</b><ul>\n");
        FOR_EACH (const char, failure, failures)
            page_put(out, "<li>%s\n", failure);
        page_put(out, "</ul></div>\n");
    }
    page_put(out, "<ul id=summary>");
    for (enum impact impact = IMPACT_CRITICAL; impact >= IMPACT_INFORMATIONAL; impact--) {
        if (impact > IMPACT_INFORMATIONAL || report->live[impact])
            page_put(out, "<li class='%s'><b>%u</b> %s",
                     report->live[impact] ? impact_name(impact) : "", report->live[impact],
                     impact_name(impact));
    }
    page_put(out, "</ul>\n");
    if (folded)
        page_put(out, "<p class=note>Findings not counted above: %s.\n", folded);
    page_put(out, "<p id=stale class=note hidden>The counts and numbers lack the decisions made in "
                  "this page. Save them, and make the report again with --decisions.\n");
}

/* Folded findings wait behind a checkbox, except those that an option asked to leave out. */
static GPtrArray *entries_in_page(const struct report *report)
{
    GPtrArray *entries = g_ptr_array_new();

    FOR_EACH (struct entry, entry, report->entries) {
        if (report->criteria.unfold ||
            (entry->standing != STANDING_KNOWN && entry->standing != STANDING_FILTERED))
            g_ptr_array_add(entries, entry);
    }
    return entries;
}

static void put_invariants(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) invariants = say_invariants(report);

    if (!invariants->len)
        return;
    page_put(out, "<section id=invariants><h2>Invariants</h2><p class=note>%s<ul>",
             INVARIANTS_NOTE);
    FOR_EACH (const char, invariant, invariants)
        page_put(out, "<li>%s", invariant);
    page_put(out, "</ul></section>\n");
}

static void put_scope(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) files = say_scope_files(report);
    g_autofree char *left_out = say_left_out(report);

    page_put(out, "<h2 id=scope>Scope</h2><ul class=files>");
    FOR_EACH (const char, file, files)
        page_put(out, "<li>%s", file);
    page_put(out, "</ul>\n");
    if (left_out)
        page_put(out, "<p class=note>Left out of the audit: %s.\n", left_out);
}

static void put_method(GString *out, const struct report *report)
{
    g_autofree char *spent = say_usage(&report->coverage->spent);
    g_autofree char *estimated = say_usage(&report->coverage->estimated);

    page_put(out, "<h2>Method</h2><p>%s<dl id=engines>", METHOD_NOTE " " CERTAINTY_NOTE);
    FOR_EACH (const struct family_summary, family, report->coverage->families) {
        g_autofree char *outcome = say_outcome(report, family);

        html_field(out, family->name, family_lacked_a_model(family) ? NULL : outcome);
    }
    html_field(out, "LLM use", spent);
    html_field(out, "Estimated LLM use", estimated);
    page_put(out, "</dl>\n<p class='note legend'>In the details of a finding: %s\n",
             SUPPORT_NOTE " " CONFIDENCE_NOTE);
}

/* Those on findings that are not in the page too, or the file that it saves would lose them. */
static void put_decisions(GString *out, const struct report *report)
{
    g_autoptr(GString) lines = g_string_new("");

    FOR_EACH (const cJSON, record, report->records) {
        if (record_is_decision(record))
            json_print_line(lines, record);
    }
    g_autofree char *encoded = g_uri_escape_string(lines->str, NULL, false);
    page_put(out, "<main data-decisions='%s'>", encoded);
}

void render_html(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) entries = entries_in_page(report);
    unsigned index = 0;

    page_put_head(out, "report", "Security audit of", report->subject->name);
    put_cover(g_string_append(out, "<header>"), report->subject);
    put_summary(out, report);
    put_decisions(g_string_append(out, "</header>\n"), report);
    if (entries->len > 0)
        html_grid(out, report, entries);
    html_brief_table(out, report, "Fixed", report->fixed);
    if (!report->criteria.unfold)
        html_brief_table(out, report, "Still open", report->still_open);
    if (entries->len > 0)
        page_put(out, "<h2 id=findings>Findings</h2>\n");
    FOR_EACH (const struct entry, entry, entries)
        html_article(out, report, entry, ++index);
    put_invariants(g_string_append(out, "</main>\n"), report);
    put_scope(g_string_append(out, "<footer>"), report);
    put_method(out, report);
    page_put(out, "</footer></html>\n");
}
