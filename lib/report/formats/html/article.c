#include "report/formats/html/article.h"

#include "report/excerpt.h"
#include "report/formats/html/markup.h"
#include "report/formats/html/writeup.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"

const char *html_visibility(const struct report *report, const struct entry *entry)
{
    return entry->standing <= STANDING_ACCEPTED || report->criteria.unfold ? "" : " hidden";
}

void html_badge(GString *out, enum impact impact)
{
    page_put(out, "<span class='badge %s'>%s</span> ", impact_name(impact),
             impact == IMPACT_INFORMATIONAL ? "info" : impact_name(impact));
}

static void put_excerpt(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) lines = excerpt_of(entry, 3);

    if (lines->len == 0)
        return;
    page_put(out, "<pre><code>");
    FOR_EACH (const struct excerpt_line, line, lines) {
        page_put(out, "<span class='%s%s' data-line=%d>%s\n</span>", line->marked ? "marked" : "",
                 line->after_gap ? " after-gap" : "", line->number, line->text);
    }
    page_put(out, "</code></pre>");
}

static void put_evidence(GString *out, const GPtrArray *steps)
{
    if (steps->len == 0)
        return;
    page_put(out, "<dt>Evidence<dd><ol>");
    FOR_EACH (const struct step, step, steps) {
        page_put(out, "<li><span class=place>%s</span> ", step->place);
        html_prose(out, step->note);
    }
    page_put(out, "</ol>");
}

static void put_proof(GString *out, const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    g_autofree char *attempt = say_attempt(entry);

    html_field(out, "Proof", reproduction ? reproduction->harm : attempt);
    if (!reproduction)
        return;
    page_put(out, "<ol>");
    FOR_EACH (const char, call, reproduction->calls)
        html_prose(g_string_append(out, "<li>"), call);
    page_put(out, "</ol>");
    if (reproduction->balances->len > 0) {
        page_put(out,
                 "<table class=balances><thead><tr><th>Account<th>Asset<th>Before<th>After<tbody>");
        FOR_EACH (const struct balance, balance, reproduction->balances)
            page_put(out, "<tr><td>%s<td>%s<td>%s<td>%s", balance->account, balance->asset,
                     balance->before, balance->after);
        page_put(out, "</table>");
    }
    html_field(out, "Assumes", reproduction->assumes);
    if (reproduction->test || reproduction->test_source)
        page_put(out, "<dt>Test<dd><span class=place>%s</span>",
                 reproduction->test ? reproduction->test : "");
    if (reproduction->test_source) {
        page_put(out, "<pre class=listing><code>%s</code></pre>", reproduction->test_source);
        html_prose(out, reproduction->how_to_run);
    }
}

/* The engines that seem to agree are left to put_claims. */
static void put_other_bugs(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    FOR_EACH (const struct remark, remark, remarks) {
        if (!remark->is_another_bug)
            break;
        g_autoptr(GPtrArray) steps = steps_of_claim(entry, remark->claim.record);

        html_field(out, "Also", remark->text);
        put_evidence(out, steps);
        html_field(out, "Fix", remark->fix);
    }
}

static void put_claims(GString *out, const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);

    if (claims->len < 2)
        return;
    page_put(out, "<dt>Engines<dd><ul>");
    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        g_autofree char *description = say_description(entry, claim->record);

        page_put(out, "<li><b>%s</b> <span class=place>%s, line %d%s%s%s</span> ", claim->family,
                 *claim->check ? claim->check : entry->type, claim->line, claim->file ? " of " : "",
                 claim->file ? say_path(entry->home, claim->file) : "",
                 claim->stands ? "" : ", not counted");
        html_prose(out, description);
    }
    page_put(out, "</ul>");
}

static void put_details(GString *out, const struct entry *entry, const char *id)
{
    g_autofree char *type = say_type(entry);
    g_autofree char *score = say_score(entry);
    g_autofree char *knowledge = say_knowledge(entry);

    page_put(out, "<details><summary>Details</summary><dl>");
    html_field(out, "Id", id);
    html_field(out, "Type", type);
    html_field(out, "Score", score);
    html_field(out, "Sources", knowledge);
    put_claims(out, entry);
    page_put(out, "</dl></details>");
}

static void put_heading(GString *out, const struct report *report, const struct entry *entry)
{
    g_autofree char *title = say_title(entry);
    g_autofree char *status = say_status(report, entry);
    g_autofree char *support = say_support(entry);
    g_autofree char *place = say_place(entry);
    g_autofree char *decision = say_decision(entry);

    page_put(out, "<h3><span class=number>%s</span> ", entry->number);
    html_prose(out, title);
    html_badge(g_string_append(out, "</h3>\n<p class=facts>"), entry->impact);
    page_put(out,
             "<b class=status>%s</b> <span class='%s'>%s</span> <span class=place>%s</span></p>"
             "<p class='decision%s'>%s</p>",
             status, entry->reproduction ? "reproduced" : "", support, place,
             entry->has_changed ? " changed" : "", decision ? decision : "");
}

static void put_body(GString *out, const struct entry *entry)
{
    g_autofree char *description = say_description(entry, entry->record);
    g_autofree char *standing = entry->judgement > CONFIRMED ? NULL : say_standing(entry);
    g_autofree char *affected = say_affected(entry);
    g_autofree char *verification = say_verification(entry);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    if (entry->is_own) {
        html_writeup(out, json_text(entry->record, "description"));
    } else {
        html_prose(g_string_append(out, "<p>"), description);
        put_excerpt(g_string_append(out, "</p>"), entry);
    }
    page_put(out, "<dl>");
    html_field(out, "Not counted", standing);
    html_field(out, "Affects", affected);
    put_evidence(out, steps);
    put_proof(out, entry);
    html_field(out, "Fix", entry->fix);
    put_other_bugs(out, entry);
    html_field(out, "Verifier", verification);
    page_put(out, "</dl>");
}

/* The data attributes are what the page's script needs to write a decision. */
void html_article(GString *out, const struct report *report, const struct entry *entry,
                  unsigned index)
{
    g_autoptr(cJSON) subject = decision_on(entry->record);
    const char *rated = json_string(json_get(entry->record, "decision"), "engines_impact");

    page_put(
        out,
        "<article id=finding-%u class=%s data-id='%s' data-about='%s' data-code='%s' "
        "data-rated='%s' data-decided='%s'%s>",
        index, impact_name(entry->impact), json_text(subject, "id"), json_text(subject, "about"),
        json_text(subject, "code"), rated ? rated : impact_name(entry->impact),
        entry->judgement ? judgement_name(entry->judgement) : "", html_visibility(report, entry));
    put_heading(out, report, entry);
    put_body(out, entry);
    put_details(out, entry, json_text(subject, "id"));
    page_put(out, "</article>\n");
}
