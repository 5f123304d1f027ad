#include "report/formats/text.h"

#include "report/claims.h"
#include "report/excerpt.h"
#include "report/group.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "solidity/stage.h"
#include "sys/list.h"
#include "sys/text.h"

enum { LABEL_WIDTH = 12, LOW_PLACES_SHOWN = 5, DESCRIPTION_LINES = 6, BRIEF_LINES = 2 };

/* A label that keeps an engine's lines from passing for ours, or for a CI runner's commands. */
#define CONTINUED "|"

#define PLAIN ""
#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "1;32"
#define CYAN "36"

static const char *const impact_styles[] = {"1;2", "1;34", "1;33", RED, "1;35"};

struct page {
    GString *out;
    const struct report *report;
    struct screen screen;
};

G_GNUC_PRINTF(3, 4)
static void put(const struct page *page, const char *style, const char *format, ...)
{
    bool styled = page->screen.colour && *style;
    va_list arguments;

    if (styled)
        g_string_append_printf(page->out, "\033[%sm", style);
    va_start(arguments, format);
    g_string_append_vprintf(page->out, format, arguments);
    va_end(arguments);
    if (styled)
        g_string_append(page->out, "\033[0m");
}

/* A labelled paragraph, wrapped to the screen. Nothing if there is no text. */
static void put_field(const struct page *page, const char *label, const char *text)
{
    g_autofree char *line = text_one_line(text ? text : "");
    long room = page->screen.columns - LABEL_WIDTH, used = 0;

    if (!*line)
        return;
    put(page, DIM, "  %-*s", LABEL_WIDTH - 2, label);
    for (char *rest = line, *word; (word = strsep(&rest, " "));) {
        long width = g_utf8_strlen(word, -1);

        if (used > 0 && room > 0 && used + width > room) {
            put(page, PLAIN, "\n%*s", LABEL_WIDTH, "");
            used = 0;
        } else if (used > 0) {
            g_string_append_c(page->out, ' ');
        }
        g_string_append(page->out, word);
        used += width + 1;
    }
    g_string_append_c(page->out, '\n');
}

/* As put_field for a text in lines. Without --all, no more than `most` of them are shown. */
static void put_lines(const struct page *page, const char *label, const char *text, unsigned most)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned count = g_strv_length(lines);
    unsigned shown = page->report->criteria.unfold || count <= most ? count : most - 1;

    for (unsigned i = 0; i < shown; i++)
        put_field(page, i == 0 ? label : CONTINUED, lines[i]);
    if (shown < count)
        put(page, DIM, "  %-*s(%u more lines with --all)\n", LABEL_WIDTH - 2, CONTINUED,
            count - shown);
}

/* The auditor's own text holds code, so it is neither wrapped nor cut. */
static void put_verbatim(const struct page *page, const char *label, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_auto(GStrv) lines = g_strsplit(printable, "\n", -1);

    for (char **line = lines; *line; line++) {
        put(page, DIM, "  %-*s", **line ? LABEL_WIDTH - 2 : 0, line == lines ? label : CONTINUED);
        put(page, PLAIN, "%s\n", *line);
    }
}

static void put_description(const struct page *page, const struct entry *entry)
{
    g_autofree char *description = say_description(entry, entry->record);

    if (entry->is_own)
        put_verbatim(page, "Why", json_text(entry->record, "description"));
    else
        put_lines(page, "Why", description, DESCRIPTION_LINES);
}

static void put_heading(const struct page *page, const struct entry *entry, const char *title)
{
    g_autofree char *impact = g_ascii_strup(impact_name(entry->impact), -1);

    put(page, impact_styles[entry->impact], "%s%s", impact,
        entry->reproduction ? ", reproduced" : "");
    put(page, BOLD, "  %s", title);
}

static void put_decision(const struct page *page, const struct entry *entry)
{
    g_autofree char *decision = say_decision(entry);

    if (decision)
        put_lines(page, "Decision", decision, DESCRIPTION_LINES);
}

static void put_excerpt(const struct page *page, const struct entry *entry)
{
    g_autoptr(GPtrArray) lines = excerpt_of(entry, 1);

    FOR_EACH (const struct excerpt_line, line, lines) {
        if (line->after_gap)
            put(page, DIM, "%*s\n", LABEL_WIDTH - 1, ":");
        put(page, impact_styles[entry->impact], "%s", line->marked ? "  >" : "   ");
        put(page, DIM, "%*d |", LABEL_WIDTH - 6, line->number);
        put(page, line->marked ? PLAIN : DIM, "%s%s", *line->text ? " " : "", line->text);
        put(page, PLAIN, "\n");
    }
}

static void put_evidence(const struct page *page, const GPtrArray *steps)
{
    FOR_EACH (const struct step, step, steps) {
        g_autofree char *text = g_strdup_printf("%s: %s", step->place, step->note);

        put_field(page, step == steps->pdata[0] ? "Evidence" : CONTINUED, text);
    }
}

static void put_proof(const struct page *page, const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    g_autofree char *attempt = say_attempt(entry);
    unsigned number = 0;

    put_field(page, "Proof", reproduction ? reproduction->harm : attempt);
    if (!reproduction)
        return;
    FOR_EACH (const char, call, reproduction->calls) {
        g_autofree char *text = g_strdup_printf("%u. %s", ++number, call);

        put_field(page, number == 1 ? "Calls" : CONTINUED, text);
    }
    FOR_EACH (const struct balance, balance, reproduction->balances) {
        g_autofree char *text = say_balance(balance);

        put_field(page, balance == reproduction->balances->pdata[0] ? "Balances" : CONTINUED, text);
    }
    put_field(page, "Assumes", reproduction->assumes);
    put_field(page, "Test", reproduction->test);
}

/* Of an engine that seems to agree, the first line is enough to see whether it does. */
static void put_remarks(const struct page *page, const struct entry *entry)
{
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    FOR_EACH (const struct remark, remark, remarks) {
        g_autoptr(GPtrArray) steps = steps_of_claim(entry, remark->claim.record);
        char *end = strchr(remark->text, '\n');

        if (end && !remark->is_another_bug && !page->report->criteria.unfold)
            end[end[-1] == ':' ? -1 : 0] = '\0';
        put_lines(page, "Also", remark->text, DESCRIPTION_LINES);
        if (remark->is_another_bug)
            put_evidence(page, steps);
        put_field(page, "Fix", remark->fix);
    }
}

static void put_in_full(const struct page *page, const struct entry *entry)
{
    g_autofree char *place = say_place(entry);
    g_autofree char *scope = say_scope(entry);
    g_autofree char *affected = say_affected(entry);
    g_autofree char *standing = say_standing(entry);
    g_autofree char *title = say_title(entry);
    g_autofree char *type = say_type(entry);
    g_autofree char *id = id_of(entry->record);
    g_autofree char *support = say_support(entry);
    g_autofree char *score = page->report->criteria.unfold ? say_score(entry) : NULL;
    g_autofree char *verification = say_verification(entry);
    g_autofree char *knowledge = say_knowledge(entry);
    g_autofree char *command = say_explain_command(entry);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    put_heading(page, entry, title);
    put(page, PLAIN, "\n");
    put(page, DIM, "  %-*s", LABEL_WIDTH - 2, "At");
    put(page, CYAN, "%s", place);
    put(page, PLAIN, "%s%s\n", scope ? " in " : "", scope ? scope : "");
    if (staged_name(entry->location.file))
        put_field(page, "Copy in", entry->location.file);
    put_field(page, "Affects", affected);
    put_excerpt(page, entry);
    put_field(page, "Uncounted", standing);
    put_decision(page, entry);
    put_description(page, entry);
    put_evidence(page, steps);
    put_proof(page, entry);
    put_field(page, "Fix", entry->fix);
    put_remarks(page, entry);
    put_field(page, "Certainty", support);
    put_field(page, "Score", score);
    put_field(page, "Verifier", verification);
    put_field(page, "Type", type);
    put_field(page, "Sources", knowledge);
    put_field(page, "Read more", command);
    put_field(page, "Id", id);
    put(page, PLAIN, "\n");
}

/* On a screen, a long path would leave no room for the code, so it gets a line of its own, once. */
static void put_in_brief(const struct page *page, const struct entry *entry,
                         const struct entry *previous)
{
    g_autofree char *place = say_place(entry);
    g_autofree char *code = excerpt_first_line(entry);
    long room = page->screen.columns - LABEL_WIDTH;
    bool apart = code && page->screen.columns && g_utf8_strlen(place, -1) > room / 3;

    if (!apart || !previous || !g_str_equal(previous->location.file, entry->location.file)) {
        put(page, DIM, "  %-*s", LABEL_WIDTH - 2, "At");
        put(page, CYAN, "%s", place);
        put(page, PLAIN, "%s", code && !apart ? "  " : "\n");
    }
    if (!code)
        return;
    if (apart)
        put(page, DIM, "%*d | ", LABEL_WIDTH - 3, entry->location.line);
    else
        room -= g_utf8_strlen(place, -1) + 2;
    if (page->screen.columns && g_utf8_strlen(code, -1) > room)
        g_strlcpy(g_utf8_offset_to_pointer(code, room - 3), "...", sizeof "...");
    put(page, PLAIN, "%s\n", code);
}

static void put_details_in_brief(const struct page *page, const struct entry *entry, bool is_alone)
{
    g_autofree char *affected = say_affected(entry);
    g_autofree char *description = say_description(entry, entry->record);
    g_autoptr(GPtrArray) remarks = remarks_on(entry);
    bool has_more = remarks->len > 0 && ((struct remark *)remarks->pdata[0])->is_another_bug;

    put_field(page, "Affects", affected);
    if (has_more || (is_alone && !strchr(description, '\n')))
        put_lines(page, "Why", description, BRIEF_LINES);
    FOR_EACH (const struct remark, remark, remarks) {
        if (has_more)
            put_lines(page, "Also", remark->text, BRIEF_LINES);
    }
}

/* Places that follow one another with the same agreement share the line that tells it. */
static void put_low_group(const struct page *page, const GPtrArray *group)
{
    const struct entry *first = group->pdata[0];
    unsigned shown = MIN(group->len, LOW_PLACES_SHOWN);
    g_autofree char *type = say_type(first);

    put_heading(page, first, type);
    put(page, PLAIN, "\n");
    for (unsigned i = 0; i < shown; i++) {
        g_autofree char *agreement = say_support(group->pdata[i]);
        g_autofree char *next = i + 1 < shown ? say_support(group->pdata[i + 1]) : NULL;

        put_in_brief(page, group->pdata[i], i > 0 ? group->pdata[i - 1] : NULL);
        put_details_in_brief(page, group->pdata[i], group->len == 1);
        if (g_strcmp0(agreement, next) != 0)
            put_field(page, "Certainty", agreement);
    }
    if (shown < group->len)
        put(page, DIM, "%*sand %u more (--all lists them)\n", LABEL_WIDTH, "", group->len - shown);
    put_field(page, "Fix", first->fix);
    put(page, PLAIN, "\n");
}

static char *kind_of(const void *item, const void *context G_GNUC_UNUSED)
{
    const struct entry *entry = item;

    return g_strjoin("\n", impact_name(entry->impact), entry->type, entry->fix, NULL);
}

static void put_findings(const struct page *page)
{
    g_autoptr(GPtrArray) lows = g_ptr_array_new();

    FOR_EACH (struct entry, entry, page->report->shown) {
        if (entry->impact > IMPACT_LOW || entry->reproduction || entry->is_own || entry->decision ||
            page->report->criteria.unfold)
            put_in_full(page, entry);
        else
            g_ptr_array_add(lows, entry);
    }
    g_autoptr(GPtrArray) groups = group_by(lows, kind_of, NULL);
    FOR_EACH (const GPtrArray, group, groups)
        put_low_group(page, group);
}

static void put_titles(const struct page *page, const char *heading, const GPtrArray *entries)
{
    if (entries->len == 0)
        return;
    put(page, BOLD, "%s", heading);
    put(page, PLAIN, "\n");
    FOR_EACH (const struct entry, entry, entries) {
        g_autofree char *title = say_title(entry);
        g_autofree char *place = say_place(entry);
        g_autofree char *text =
            g_strdup_printf("%s (%s%s)", title, place,
                            entry->has_changed ? "; code changed since the decision" : "");

        put_field(page, entry->impact == IMPACT_INFORMATIONAL ? "info" : impact_name(entry->impact),
                  text);
    }
    put(page, PLAIN, "\n");
}

static void put_legend(const struct page *page)
{
    FOR_EACH (const struct entry, entry, page->report->shown) {
        if (entry->confidence >= 0 && page->report->criteria.unfold) {
            put_field(page, "Terms", SUPPORT_NOTE);
            put_field(page, "", CONFIDENCE_NOTE);
            put(page, PLAIN, "\n");
            return;
        }
    }
}

static char *outcome_of(const void *family, const void *report)
{
    return say_outcome(report, family);
}

static void put_engines(const struct page *page)
{
    const struct coverage *coverage = page->report->coverage;
    g_autoptr(GPtrArray) groups = group_by(coverage->families, outcome_of, page->report);

    FOR_EACH (const GPtrArray, group, groups) {
        g_autofree char *outcome = say_outcome(page->report, group->pdata[0]);
        g_autoptr(GString) line = g_string_new("");

        FOR_EACH (const struct family_summary, family, group)
            g_string_append_printf(line, "%s%s", line->len ? ", " : "", family->name);
        g_string_append_printf(line, ": %s", outcome);
        put_lines(page, group == groups->pdata[0] ? "Engines" : "", line->str, G_MAXUINT);
    }
}

static void put_invariants(const struct page *page)
{
    g_autoptr(GPtrArray) invariants = say_invariants(page->report);

    if (!invariants->len)
        return;
    put(page, DIM, "  Invariants\n");
    put_field(page, "", INVARIANTS_NOTE);
    FOR_EACH (const char, invariant, invariants)
        put_field(page, "", invariant);
    put(page, PLAIN, "\n");
}

static void put_summary(const struct page *page)
{
    const struct report *report = page->report;
    const struct coverage *coverage = report->coverage;
    g_autofree char *verdict = say_verdict(report);
    g_autofree char *folded = say_folded(report);
    g_autofree char *hint = g_strconcat(folded, " (--all shows them)", NULL);
    g_autofree char *left_out = say_left_out(report);
    g_autofree char *change = say_change(report);
    g_autofree char *gate = say_gate(report);
    g_autofree char *spent = say_usage(&coverage->spent);
    g_autofree char *estimated = say_usage(&coverage->estimated);
    const char *style = report->standings[STANDING_LIVE] ? BOLD : GREEN;
    g_autoptr(GPtrArray) failures = say_failures(report);

    put(page, coverage_is_complete(coverage) ? style : RED, "%s", verdict);
    put(page, PLAIN, "\n");
    put_field(page, "Change", change);
    put_field(page, report->criteria.unfold ? "Uncounted" : "Not shown",
              report->criteria.unfold ? folded : hint);
    put_field(page, "Gate", gate);
    put_field(page, "Left out", left_out);
    put_engines(page);
    put_field(page, "LLM use", spent);
    put_field(page, "Estimate", estimated);
    FOR_EACH (const char, failure, failures)
        put_lines(page, "Missing", failure, G_MAXUINT);
}

void render_text(GString *out, const struct report *report, struct screen screen)
{
    struct page page = {out, report, screen};

    put_findings(&page);
    put_titles(&page, "Fixed", report->fixed);
    if (report->criteria.lists_still_open && !report->criteria.unfold)
        put_titles(&page, "Still open", report->still_open);
    put_invariants(&page);
    put_legend(&page);
    put_summary(&page);
}
