#include "report/formats/markdown.h"

#include "report/claims.h"
#include "report/excerpt.h"
#include "report/formats/markdown/escape.h"
#include "report/formats/markdown/overview.h"
#include "report/formats/markdown/writeup.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"

static void add_cover(GString *out, const struct subject *subject)
{
    markdown_text(g_string_append(out, "# Security audit of "), subject->name);
    g_string_append(out, "\n\n");
    markdown_item(out, "Commit", subject->commit);
    g_string_append_printf(out, "- **Date:** %s\n", subject->date);
    markdown_item(out, "Scope", subject->extent);
    g_string_append_c(out, '\n');
}

static void add_summary(GString *out, const struct report *report)
{
    g_string_append(out, "## Summary\n\n");
    markdown_verdict(out, report);
    markdown_table(out, report, report->delivered, G_MAXSIZE);
    if (report->fixed->len > 0)
        markdown_table(g_string_append(out, "## Fixed\n\n"), report, report->fixed, G_MAXSIZE);
    if (report->still_open->len > 0 && !report->criteria.unfold)
        markdown_table(g_string_append(out, "## Still open\n\n"), report, report->still_open,
                       G_MAXSIZE);
}

/* Each line starts with its number, so none can close the fence. */
static void add_excerpt(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) lines = excerpt_of(entry, 2);

    if (lines->len == 0)
        return;
    g_string_append(out, "```solidity\n");
    FOR_EACH (const struct excerpt_line, line, lines) {
        g_string_append_printf(out, "%s%c%5d |%s%s\n", line->after_gap ? "       :\n" : "",
                               line->marked ? '>' : ' ', line->number, *line->text ? " " : "",
                               line->text);
    }
    g_string_append(out, "```\n\n");
}

static void add_evidence(GString *out, const GPtrArray *steps)
{
    unsigned number = 0;

    if (steps->len == 0)
        return;
    g_string_append(out, "**Evidence**\n\n");
    FOR_EACH (const struct step, step, steps) {
        g_string_append_printf(out, "%u. ", ++number);
        markdown_text(out, step->place);
        markdown_prose(g_string_append(out, ": "), step->note);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

static void add_balances(GString *out, const GPtrArray *balances)
{
    if (balances->len == 0)
        return;
    g_string_append(out, "| Account | Asset | Before | After |\n|---|---|--:|--:|\n");
    FOR_EACH (const struct balance, balance, balances) {
        markdown_text(g_string_append(out, "| "), balance->account);
        markdown_text(g_string_append(out, " | "), balance->asset);
        markdown_text(g_string_append(out, " | "), balance->before);
        markdown_text(g_string_append(out, " | "), balance->after);
        g_string_append(out, " |\n");
    }
    g_string_append_c(out, '\n');
}

static void add_proof(GString *out, const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    g_autofree char *attempt = say_attempt(entry);
    unsigned number = 0;

    markdown_paragraph(out, "**Proof.** ", reproduction ? reproduction->harm : attempt);
    if (!reproduction)
        return;
    FOR_EACH (const char, call, reproduction->calls) {
        g_string_append_printf(out, "%u. ", ++number);
        markdown_prose(out, call);
        g_string_append(out, number < reproduction->calls->len ? "\n" : "\n\n");
    }
    add_balances(out, reproduction->balances);
    markdown_paragraph(out, "**Assumes:** ", reproduction->assumes);
    markdown_paragraph(out, "**Test:** ", reproduction->test);
    if (reproduction->test_source)
        markdown_solidity(out, reproduction->test_source);
    markdown_paragraph(out, "", reproduction->how_to_run);
}

static void add_remarks(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    FOR_EACH (const struct remark, remark, remarks) {
        g_autoptr(GPtrArray) steps = steps_of_claim(entry, remark->claim.record);

        markdown_description(out, "**Also** at ", remark->text);
        if (remark->is_another_bug)
            add_evidence(out, steps);
        markdown_paragraph(out, "**Recommendation.** ", remark->fix);
    }
}

static void add_particulars(GString *out, const struct report *report, const struct entry *entry)
{
    g_autofree char *status = say_status(report, entry);
    g_autofree char *decision = say_decision(entry);
    g_autofree char *standing = entry->judgement > CONFIRMED ? NULL : say_standing(entry);
    g_autofree char *support = say_support(entry);
    g_autofree char *place = say_place(entry);
    g_autofree char *affected = say_affected(entry);
    g_autofree char *type = say_type(entry);
    g_autofree char *id = id_of(entry->record);

    markdown_item(out, "Impact", impact_name(entry->impact));
    markdown_item(out, "Status", status);
    markdown_item(out, "Decision", decision);
    markdown_item(out, "Not counted", standing);
    markdown_item(out, "Certainty", support);
    markdown_item(out, "Place", place);
    markdown_item(out, "Affects", affected);
    markdown_item(out, "Type", type);
    markdown_untrusted(g_string_append(out, "- **Id:** "), id);
    g_string_append(out, "\n\n");
}

static void add_finding(GString *out, const struct report *report, const struct entry *entry)
{
    g_autofree char *title = say_title(entry);
    g_autofree char *verification = say_verification(entry);
    g_autofree char *knowledge = say_knowledge(entry);
    g_autofree char *description = say_description(entry, entry->record);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    g_string_append_printf(out, "### %s%s", entry->number, *entry->number ? ": " : "");
    markdown_prose(out, title);
    g_string_append(out, "\n\n");
    add_particulars(out, report, entry);
    if (entry->is_own) {
        markdown_writeup(out, json_text(entry->record, "description"));
        add_proof(out, entry);
        return;
    }
    markdown_description(out, "", description);
    add_excerpt(out, entry);
    add_evidence(out, steps);
    add_proof(out, entry);
    markdown_paragraph(out, "**Recommendation.** ", entry->fix);
    add_remarks(out, entry);
    markdown_paragraph(out, "**Verifier.** ", verification);
    markdown_paragraph(out, "**Sources.** ", knowledge);
}

static void add_invariants(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) invariants = say_invariants(report);

    if (!invariants->len)
        return;
    g_string_append(out, "## Invariants\n\n" INVARIANTS_NOTE "\n\n");
    FOR_EACH (const char, invariant, invariants) {
        markdown_text(g_string_append(out, "- "), invariant);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

static void add_scope(GString *out, const struct report *report)
{
    g_autoptr(GPtrArray) files = say_scope_files(report);
    g_autofree char *left_out = say_left_out(report);

    g_string_append(out, "## Scope\n\n");
    FOR_EACH (const char, file, files) {
        markdown_text(g_string_append(out, "- "), file);
        g_string_append_c(out, '\n');
    }
    markdown_item(out, "Left out of the audit", left_out);
    g_string_append_c(out, '\n');
}

static void add_method(GString *out, const struct report *report)
{
    g_autofree char *spent = say_usage(&report->coverage->spent);
    g_autofree char *estimated = say_usage(&report->coverage->estimated);

    g_string_append(out, "## Method\n\n" METHOD_NOTE " " CERTAINTY_NOTE
                         "\n\n| Engine | Outcome |\n|---|---|\n");
    FOR_EACH (const struct family_summary, family, report->coverage->families) {
        if (family_lacked_a_model(family))
            continue;
        g_autofree char *outcome = say_outcome(report, family);

        markdown_untrusted(g_string_append(out, "| "), family->name);
        markdown_lines_of(g_string_append(out, " | "), outcome, markdown_text, "<br>");
        g_string_append(out, " |\n");
    }
    if (spent || estimated)
        g_string_append_c(out, '\n');
    markdown_item(out, "LLM use", spent);
    markdown_item(out, "Estimated LLM use", estimated);
}

void render_markdown(GString *out, const struct report *report)
{
    add_cover(out, report->subject);
    add_summary(out, report);
    if (report->delivered->len > 0)
        g_string_append(out, "## Findings\n\n");
    FOR_EACH (const struct entry, entry, report->delivered)
        add_finding(out, report, entry);
    if (report->coverage->targets->len > 0) {
        add_invariants(out, report);
        add_scope(out, report);
        add_method(out, report);
    }
}
