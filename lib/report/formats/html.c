#include "report/formats/html.h"

#include "report/claims.h"
#include "report/excerpt.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "stream/taxonomy.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/paths.h"
#include "sys/text.h"

static void put_escaped(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);

    g_string_append(out, escaped);
}

/* Appends markup, in which %s stands for text to be escaped, and %d or %u for a number. */
G_GNUC_PRINTF(2, 3)
static void put(GString *out, const char *markup, ...)
{
    va_list arguments;

    va_start(arguments, markup);
    for (const char *at = markup; *at; at++) {
        if (*at != '%')
            g_string_append_c(out, *at);
        else if (*++at == 's')
            put_escaped(out, va_arg(arguments, const char *));
        else
            g_string_append_printf(out, "%d", va_arg(arguments, int));
    }
    va_end(arguments);
}

/* Text in which `names in backquotes` are code. */
static void put_prose(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    char *rest = g_strstrip(printable);

    for (char *open, *close;
         (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')) && close > open + 1;
         rest = close + 1) {
        *open = *close = '\0';
        put(out, "%s<code>%s</code>", rest, open + 1);
    }
    put(out, "%s", rest);
}

static void put_field(GString *out, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    put(out, "<dt>%s<dd>", label);
    put_prose(out, text);
}

static GString *asset(const char *name)
{
    g_autofree char *path = data_path(name);
    g_autoptr(GError) error = NULL;
    GString *text = file_read(path, MEGABYTE, &error);

    if (!text)
        die(EXIT_UNUSABLE, "%s", error->message);
    g_string_replace(text, "\r\n", "\n", 0); /* as a browser does before it checks the hash */
    return text;
}

static char *policy_hash(const GString *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize length = sizeof digest;

    g_checksum_update(checksum, (const guchar *)text->str, (gssize)text->len);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

static void put_head(GString *out, const char *title)
{
    g_autoptr(GString) style = asset("report.css");
    g_autoptr(GString) script = asset("report.js");
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);

    put(out,
        "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; base-uri 'none'; "
        "form-action 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
        "<title>AuditAI: %s</title>\n",
        style_hash, script_hash, title);
    g_string_append_printf(out, "<style>%s</style>\n<script type=module>%s</script>\n", style->str,
                           script->str);
}

static void put_summary(GString *out, const struct report *report, const char *verdict)
{
    g_autofree char *folded = say_folded(report);
    g_autofree char *left_out = say_left_out(report->coverage);
    g_autoptr(GPtrArray) failures = say_failures(report->coverage);

    put(out, "<header><p class=brand>AuditAI security report<h1>%s</h1>\n", verdict);
    if (failures->len > 0) {
        put(out, "<div id=incomplete role=alert><b>Why the audit is incomplete</b><ul>\n");
        FOR_EACH (const char, failure, failures)
            put(out, "<li>%s\n", failure);
        put(out, "</ul></div>\n");
    }
    put(out, "<ul id=summary>");
    for (enum impact impact = IMPACT_CRITICAL; impact >= IMPACT_INFORMATIONAL; impact--) {
        if (impact > IMPACT_INFORMATIONAL || report->live[impact])
            put(out, "<li class='%s'><b>%u</b> %s", report->live[impact] ? impact_name(impact) : "",
                report->live[impact], impact_name(impact));
    }
    put(out, "</ul>\n");
    if (folded)
        put(out, "<p class=note>Findings not counted above: %s.\n", folded);
    if (left_out)
        put(out, "<p class=note>Left out of the audit: %s.\n", left_out);
    put(out, "</header>\n");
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
    put(out, "<form id=filters hidden><input type=search name=text aria-label=Search "
             "placeholder='Search type, file, function or code'>\n"
             "<select name=impact aria-label=Impact><option value=0>Any impact");
    for (enum impact impact = IMPACT_LOW; impact <= IMPACT_CRITICAL; impact++)
        put(out, "<option value=%d>%s%s", impact, impact_name(impact),
            impact < IMPACT_CRITICAL ? " and up" : "");
    put(out, "</select>\n<select name=family aria-label=Engine><option value=''>Any engine");
    FOR_EACH (const char, family, columns)
        put(out, "<option value='%s'>%s", family, family);
    put(out,
        "</select>\n<label><input type=checkbox name=agreed> Two or more engines agree</label>\n");
    put(out, "<label><input type=checkbox name=folded%s> Show uncounted findings</label>\n",
        report->criteria.unfold ? " checked" : "");
    put(out, "<output name=count></output></form>\n");
}

static void put_cell(GString *out, const struct report *report, const struct entry *entry,
                     GPtrArray *agreeing, const char *family)
{
    const cJSON *status = coverage_status(report->coverage, entry->target, family);
    const cJSON *types = json_get(status, "types");
    bool able =
        types ? json_has_string(types, entry->type) : taxonomy_family_detects(family, entry->type);

    if (g_ptr_array_find_with_equal_func(agreeing, family, g_str_equal, NULL))
        put(out, "<td class=agrees data-family='%s' title=reported>●", family);
    else if (status && status_is_failure(status))
        put(out, "<td class=failed title='did not finish'>!");
    else if (status && status_state(status) == STATE_OK && able)
        put(out, "<td class=silent title='looked for it, but did not report it'>○");
    else
        put(out, "<td class=absent title='did not look for it'>–");
}

static const char *hidden_unless_shown(const struct report *report, const struct entry *entry)
{
    return entry->standing == STANDING_LIVE || report->criteria.unfold ? "" : " hidden";
}

static void put_badges(GString *out, const struct entry *entry)
{
    put(out, "<span class='badge %s'>%s</span> ", impact_name(entry->impact),
        impact_name(entry->impact));
    if (entry->standing != STANDING_LIVE && entry->standing != STANDING_INFORMATIONAL)
        put(out, "<span class=badge>%s</span> ", standing_name(entry->standing));
}

static void put_grid(GString *out, const struct report *report, const GPtrArray *entries,
                     const GPtrArray *columns)
{
    unsigned number = 0;

    put(out,
        "<h2>Which engines agree</h2>\n<div class=scroll><table id=grid><thead><tr><th>Finding");
    FOR_EACH (const char, family, columns)
        put(out, "<th>%s", family);
    put(out, "<th>Support<th>Confidence<tbody>\n");
    FOR_EACH (const struct entry, entry, entries) {
        const cJSON *support = json_get(entry->record, "support");
        g_autoptr(GPtrArray) agreeing = families_of(entry->record);
        g_autofree char *place = say_place(entry);

        put(out, "<tr data-impact=%d data-standing=%s%s><td>", entry->impact,
            standing_name(entry->standing), hidden_unless_shown(report, entry));
        put_badges(out, entry);
        put(out, "<a href=#finding-%u>%s</a> <span class=place>%s</span>", ++number, entry->title,
            place);
        FOR_EACH (const char, family, columns)
            put_cell(out, report, entry, agreeing, family);
        put(out, "<td>");
        if (support)
            put(out, "%d of %d", json_int(support, "agree"), json_int(support, "of"));
        put(out, "<td>");
        if (entry->confidence >= 0)
            g_string_append_printf(out, "%.3f", entry->confidence);
        put(out, "\n");
    }
    put(out,
        "</table></div>\n<p class='note legend'><span>● reported it</span> "
        "<span>○ looked for it, but did not report it</span> <span>– did not look for it</span> "
        "<span>! did not finish</span>\n");
}

static void put_excerpt(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) lines = excerpt_of(entry, 3);

    if (lines->len == 0)
        return;
    put(out, "<pre><code>");
    FOR_EACH (const struct excerpt_line, line, lines) {
        put(out, "<span class='%s%s' data-line=%d>%s\n</span>", line->marked ? "marked" : "",
            line->after_gap ? " after-gap" : "", line->number, line->text);
    }
    put(out, "</code></pre>");
}

static void put_evidence(GString *out, const GPtrArray *steps)
{
    if (steps->len == 0)
        return;
    put(out, "<dt>Evidence<dd><ol>");
    FOR_EACH (const struct step, step, steps) {
        put(out, "<li><span class=place>%s</span> ", step->place);
        put_prose(out, step->note);
    }
    put(out, "</ol>");
}

static void put_proof(GString *out, const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    g_autofree char *attempt = say_attempt(entry);

    put_field(out, "Proof", reproduction ? reproduction->harm : attempt);
    if (!reproduction)
        return;
    put(out, "<ol>");
    FOR_EACH (const char, call, reproduction->calls)
        put_prose(g_string_append(out, "<li>"), call);
    put(out, "</ol>");
    if (reproduction->balances->len > 0) {
        put(out, "<table class=balances><thead><tr><th>Account<th>Asset<th>Before<th>After<tbody>");
        FOR_EACH (const struct balance, balance, reproduction->balances)
            put(out, "<tr><td>%s<td>%s<td>%s<td>%s", balance->account, balance->asset,
                balance->before, balance->after);
        put(out, "</table>");
    }
    put_field(out, "Assumes", reproduction->assumes);
    if (reproduction->test || reproduction->test_source)
        put(out, "<dt>Test<dd><span class=place>%s</span>",
            reproduction->test ? reproduction->test : "");
    if (reproduction->test_source)
        put(out, "<pre class=listing><code>%s</code></pre>", reproduction->test_source);
}

/* The engines that seem to agree are left to put_claims. */
static void put_other_bugs(GString *out, const struct entry *entry)
{
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    FOR_EACH (const struct remark, remark, remarks) {
        if (!remark->is_another_bug)
            break;
        g_autoptr(GPtrArray) steps = steps_of_claim(entry, remark->claim.record);

        put_field(out, "Also", remark->text);
        put_evidence(out, steps);
        put_field(out, "Fix", remark->fix);
    }
}

static void put_claims(GString *out, const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);

    if (claims->len < 2)
        return;
    put(out, "<details><summary>What each engine said</summary><ul>");
    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        put(out, "<li><b>%s</b> <span class=place>%s, line %d%s%s%s</span> ", claim->family,
            *claim->check ? claim->check : entry->type, claim->line, claim->file ? " of " : "",
            claim->file ? say_path(claim->file) : "", claim->stands ? "" : ", not counted");
        put_prose(out, json_text(claim->record, "description"));
    }
    put(out, "</ul></details>");
}

static void put_finding(GString *out, const struct report *report, const struct entry *entry,
                        unsigned number)
{
    g_autofree char *place = say_place(entry);
    g_autofree char *scope = say_scope(entry);
    g_autofree char *classes = say_classes(entry);
    g_autofree char *standing = say_standing(entry);
    g_autofree char *agreement = say_agreement(entry);
    g_autofree char *verification = say_verification(entry);
    g_autofree char *knowledge = say_knowledge(entry);
    g_autofree char *affected = say_affected(entry);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    put(out, "<article id=finding-%u class=%s%s><h3>", number, impact_name(entry->impact),
        hidden_unless_shown(report, entry));
    put_badges(out, entry);
    put(out, "%s</h3>\n<p class=place>%s%s%s<p>", entry->title, place, scope ? " in " : "",
        scope ? scope : "");
    put_prose(out, json_text(entry->record, "description"));
    put(out, "</p>");
    put_excerpt(out, entry);
    put(out, "<dl>");
    put_field(out, "Not counted", standing);
    put_field(out, "Affects", affected);
    put_evidence(out, steps);
    put_proof(out, entry);
    put_field(out, "Fix", entry->fix);
    put_other_bugs(out, entry);
    put_field(out, "Found by", agreement);
    put_field(out, "Verifier", verification);
    put_field(out, "Type", classes);
    put_field(out, "Sources", knowledge);
    put(out, "</dl>");
    put_claims(out, entry);
    put(out, "</article>\n");
}

static void put_invariants(GString *out, const struct coverage *coverage)
{
    g_autoptr(GPtrArray) invariants = say_invariants(coverage);

    if (!invariants->len)
        return;
    put(out, "<section id=invariants><h2>Invariants</h2><p class=note>%s<ul>", INVARIANTS_NOTE);
    FOR_EACH (const char, invariant, invariants)
        put(out, "<li>%s", invariant);
    put(out, "</ul></section>\n");
}

static void put_engines(GString *out, const struct coverage *coverage)
{
    g_autofree char *spent = say_usage(&coverage->spent);
    g_autofree char *estimated = say_usage(&coverage->estimated);

    put(out, "<footer><h2>Engines</h2><dl id=engines>");
    FOR_EACH (const struct family_summary, family, coverage->families) {
        g_autofree char *outcome = say_outcome(coverage, family);

        put_field(out, family->name, outcome);
    }
    put_field(out, "LLM use", spent);
    put_field(out, "Estimated LLM use", estimated);
    put(out, "</dl>\n<p class=note>%s</footer>\n", METHOD_NOTE);
}

void render_html(GString *out, const struct report *report)
{
    g_autofree char *verdict = say_verdict(report);
    g_autoptr(GPtrArray) entries = entries_in_page(report);
    g_autoptr(GPtrArray) columns = grid_columns(report, entries);
    unsigned number = 0;

    put_head(out, verdict);
    put_summary(out, report, verdict);
    if (entries->len > 0) {
        put(out, "<main>");
        put_filters(out, report, columns);
        put_grid(out, report, entries, columns);
        put(out, "<h2>Findings</h2>\n");
        FOR_EACH (const struct entry, entry, entries)
            put_finding(out, report, entry, ++number);
        put(out, "</main>\n");
    }
    put_invariants(out, report->coverage);
    put_engines(out, report->coverage);
    put(out, "</html>\n");
}
