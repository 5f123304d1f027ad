#include "report/formats/markdown.h"

#include "report/excerpt.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "sys/list.h"
#include "sys/text.h"

/* Two spaces at the end of a line keep the break. */
#define LINE_BREAK "  \n"

/* Whether the character at `at` could open markup, a link, a formula or a list. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (strchr("\\`*[<>&|~#$@", *at) || g_str_has_prefix(at, "://"))
        return true;
    if (*at == '.' && at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0)
        return true;
    return strchr("-+=:.)", *at) && at == text + strspn(text, "0123456789");
}

static void add_text(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

static void add_untrusted(GString *out, const char *text)
{
    g_autofree char *line = text_one_line(text);

    add_text(out, line);
}

/* As add_untrusted, but `names in backquotes` stay code, in which nothing is markup. */
static void add_prose(GString *out, const char *text)
{
    g_autofree char *line = text_one_line(text);
    char *rest = line;

    for (char *open, *close; (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')) &&
                             close > open + 1 && close[1] != '`';
         rest = close + 1) {
        *open = *close = '\0';
        add_text(out, rest);
        g_string_append_printf(out, "`%s`", open + 1);
    }
    add_text(out, rest);
}

/* Each line is escaped by itself, and `line_break` goes between them. */
static void add_lines(GString *out, const char *text, void (*add_line)(GString *, const char *),
                      const char *line_break)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        add_line(g_string_append(out, line == lines ? "" : line_break), *line);
}

static void add_item(GString *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(out, "- **%s:** ", label);
    add_lines(out, text, add_text, LINE_BREAK "  ");
    g_string_append_c(out, '\n');
}

static void add_paragraph(GString *out, const char *lead, const char *text)
{
    if (!text || !*text)
        return;
    g_string_append(out, lead);
    add_prose(out, text);
    g_string_append(out, "\n\n");
}

static void add_description(GString *out, const char *lead, const char *text)
{
    if (!*text)
        return;
    add_lines(g_string_append(out, lead), text, add_prose, LINE_BREAK);
    g_string_append(out, "\n\n");
}

static void add_summary(GString *out, const struct report *report)
{
    g_autofree char *verdict = say_verdict(report);
    g_autofree char *folded = say_folded(report);
    g_autoptr(GPtrArray) failures = say_failures(report->coverage);

    g_string_append(out, "# Security audit report\n\n## Summary\n\n");
    add_text(out, verdict);
    g_string_append(out, ".\n\n");
    FOR_EACH (const char, failure, failures)
        add_item(out, "Missing", failure);
    if (failures->len > 0)
        g_string_append_c(out, '\n');
    if (folded)
        g_string_append_printf(out, "%s: %s.\n\n",
                               report->criteria.unfold ? "Listed too, but not counted above"
                                                       : "These findings are not listed",
                               folded);
}

static void add_index(GString *out, const struct report *report)
{
    unsigned number = 0;

    g_string_append(out, "| No. | Impact | Finding | Place | Found by |\n|--:|---|---|---|---|\n");
    FOR_EACH (const struct entry, entry, report->shown) {
        g_autofree char *place = say_place(entry);
        g_autofree char *families = say_families(entry);

        g_string_append_printf(out, "| %u | %s", ++number, impact_name(entry->impact));
        if (entry->standing != STANDING_LIVE && entry->standing != STANDING_INFORMATIONAL)
            g_string_append_printf(out, " (%s)", standing_name(entry->standing));
        add_untrusted(g_string_append(out, " | "), entry->title);
        add_text(g_string_append(out, " | "), place);
        add_text(g_string_append(out, " | "), families);
        g_string_append(out, " |\n");
    }
    g_string_append_c(out, '\n');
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
        add_text(out, step->place);
        add_prose(g_string_append(out, ": "), step->note);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

/* The fence is longer than any run of backquotes in the code, so the code cannot close it. */
static void add_solidity(GString *out, const char *code)
{
    g_autoptr(GString) fence = g_string_new("```");

    while (strstr(code, fence->str))
        g_string_append(fence, "```");
    g_string_append_printf(out, "%ssolidity\n%s\n%s\n\n", fence->str, code, fence->str);
}

static void add_balances(GString *out, const GPtrArray *balances)
{
    if (balances->len == 0)
        return;
    g_string_append(out, "| Account | Asset | Before | After |\n|---|---|--:|--:|\n");
    FOR_EACH (const struct balance, balance, balances) {
        add_text(g_string_append(out, "| "), balance->account);
        add_text(g_string_append(out, " | "), balance->asset);
        add_text(g_string_append(out, " | "), balance->before);
        add_text(g_string_append(out, " | "), balance->after);
        g_string_append(out, " |\n");
    }
    g_string_append_c(out, '\n');
}

static void add_proof(GString *out, const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    g_autofree char *attempt = say_attempt(entry);
    unsigned number = 0;

    add_paragraph(out, "**Proof.** ", reproduction ? reproduction->harm : attempt);
    if (!reproduction)
        return;
    FOR_EACH (const char, call, reproduction->calls) {
        g_string_append_printf(out, "%u. ", ++number);
        add_prose(out, call);
        g_string_append(out, number < reproduction->calls->len ? "\n" : "\n\n");
    }
    add_balances(out, reproduction->balances);
    add_paragraph(out, "**Assumes:** ", reproduction->assumes);
    add_paragraph(out, "**Test:** ", reproduction->test);
    if (reproduction->test_source)
        add_solidity(out, reproduction->test_source);
}

static void add_remarks(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    FOR_EACH (const struct remark, remark, remarks) {
        g_autoptr(GPtrArray) steps = steps_of_claim(entry, remark->claim.record);

        add_description(out, "**Also** at ", remark->text);
        if (remark->is_another_bug)
            add_evidence(out, steps);
        add_paragraph(out, "**Recommendation.** ", remark->fix);
    }
}

static void add_finding(GString *out, const struct entry *entry, unsigned number)
{
    g_autofree char *place = say_place(entry);
    g_autofree char *scope = say_scope(entry);
    g_autofree char *classes = say_classes(entry);
    g_autofree char *agreement = say_agreement(entry);
    g_autofree char *standing = say_standing(entry);
    g_autofree char *verification = say_verification(entry);
    g_autofree char *knowledge = say_knowledge(entry);
    g_autofree char *affected = say_affected(entry);
    g_autofree char *description = say_description(entry->record);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    g_string_append_printf(out, "### %u. ", number);
    add_untrusted(out, entry->title);
    if (scope)
        add_text(g_string_append(out, " in "), scope);
    g_string_append(out, "\n\n");
    add_item(out, "Impact", impact_name(entry->impact));
    add_item(out, "Not counted", standing);
    add_item(out, "Place", place);
    add_item(out, "Affects", affected);
    add_item(out, "Type", classes);
    add_item(out, "Found by", agreement);
    g_string_append_c(out, '\n');
    add_description(out, "", description);
    add_excerpt(out, entry);
    add_evidence(out, steps);
    add_proof(out, entry);
    add_paragraph(out, "**Recommendation.** ", entry->fix);
    add_remarks(out, entry);
    add_paragraph(out, "**Verifier.** ", verification);
    add_paragraph(out, "**Sources.** ", knowledge);
}

static void add_invariants(GString *out, const struct coverage *coverage)
{
    g_autoptr(GPtrArray) invariants = say_invariants(coverage);

    if (!invariants->len)
        return;
    g_string_append(out, "## Invariants\n\n" INVARIANTS_NOTE "\n\n");
    FOR_EACH (const char, invariant, invariants) {
        add_text(g_string_append(out, "- "), invariant);
        g_string_append_c(out, '\n');
    }
    g_string_append_c(out, '\n');
}

static void add_scope(GString *out, const struct coverage *coverage)
{
    g_autofree char *left_out = say_left_out(coverage);

    g_string_append(out, "## Scope\n\n");
    FOR_EACH (const char, target, coverage->targets) {
        const cJSON *file, *files = json_get(coverage_target(coverage, target), "files");

        add_untrusted(g_string_append(out, "- "), say_path(target));
        cJSON_ArrayForEach (file, files) {
            if (cJSON_IsString(file) && !g_str_equal(file->valuestring, target))
                add_untrusted(g_string_append(out, "\n  - "), say_path(file->valuestring));
        }
        g_string_append_c(out, '\n');
    }
    add_item(out, "Left out of the audit", left_out);
    g_string_append_c(out, '\n');
}

static void add_method(GString *out, const struct coverage *coverage)
{
    g_autofree char *spent = say_usage(&coverage->spent);
    g_autofree char *estimated = say_usage(&coverage->estimated);

    g_string_append(out, "## Method\n\n" METHOD_NOTE "\n\n| Engine | Outcome |\n|---|---|\n");
    FOR_EACH (const struct family_summary, family, coverage->families) {
        g_autofree char *outcome = say_outcome(coverage, family);

        add_untrusted(g_string_append(out, "| "), family->name);
        add_lines(g_string_append(out, " | "), outcome, add_text, "<br>");
        g_string_append(out, " |\n");
    }
    if (spent || estimated)
        g_string_append_c(out, '\n');
    add_item(out, "LLM use", spent);
    add_item(out, "Estimated LLM use", estimated);
}

void render_markdown(GString *out, const struct report *report)
{
    unsigned number = 0;

    add_summary(out, report);
    if (report->shown->len > 0) {
        add_index(out, report);
        g_string_append(out, "## Findings\n\n");
    }
    FOR_EACH (const struct entry, entry, report->shown)
        add_finding(out, entry, ++number);
    if (report->coverage->targets->len > 0) {
        add_invariants(out, report->coverage);
        add_scope(out, report->coverage);
        add_method(out, report->coverage);
    }
}
