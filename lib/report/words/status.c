#include "report/words/status.h"

#include "report/claims.h"
#include "report/wording.h"
#include "report/words/phrase.h"

char *say_certainty(const struct entry *entry)
{
    static const char *const numbers[] = {"two", "three", "four",  "five",
                                          "six", "seven", "eight", "nine"};
    g_autoptr(GPtrArray) families = families_of(entry->record);

    if (entry->reproduction)
        return g_strdup("Reproduced");
    if (entry->is_own)
        return g_strdup("Found by the auditor");
    if (families->len < 2)
        return g_strdup("One engine");
    if (families->len - 2 < G_N_ELEMENTS(numbers))
        return g_strdup_printf("Agreed by %s engines", numbers[families->len - 2]);
    return g_strdup_printf("Agreed by %u engines", families->len);
}

char *say_support(const struct entry *entry)
{
    g_autofree char *certainty = say_certainty(entry);
    g_autofree char *families = say_families(entry);

    if (entry->is_own)
        return g_steal_pointer(&certainty);
    return g_strdup_printf("%s (%s%s)", certainty, entry->reproduction ? "found by " : "",
                           families);
}

char *say_score(const struct entry *entry)
{
    const cJSON *support = json_get(entry->record, "support");
    g_autoptr(GString) words = g_string_new("");

    if (support)
        phrase_add(words, "; ", "support %d of %d", json_int(support, "agree"),
                   json_int(support, "of"));
    if (entry->confidence >= 0)
        phrase_add(words, "; ", "confidence %.3g", entry->confidence);
    return phrase_of(words);
}

static const char *standing_words(const struct report *report, const struct entry *entry)
{
    switch (entry->standing) {
    case STANDING_LIVE:
    case STANDING_INFORMATIONAL:
        return report->compares ? "new" : entry->judgement == CONFIRMED ? "" : "open";
    case STANDING_FALSE_POSITIVE:
        return "false positive";
    case STANDING_KNOWN:
        return "still open";
    default:
        return standing_name(entry->standing);
    }
}

char *say_status(const struct report *report, const struct entry *entry)
{
    if (record_kind(entry->record) != KIND_FINDING)
        return g_strdup("Fixed");
    bool is_back =
        entry->standing == STANDING_LIVE && cJSON_IsTrue(json_get(entry->record, "known"));
    GString *words = g_string_new(is_back ? "open" : standing_words(report, entry));

    if (entry->judgement == CONFIRMED)
        phrase_add(words, ", ", "confirmed");
    if (entry->has_changed)
        phrase_add(words, ", ", "code changed");
    words->str[0] = g_ascii_toupper(words->str[0]);
    return g_string_free(words, false);
}

char *say_decision(const struct entry *entry)
{
    static const char *const verdicts[][2] = {
        [CONFIRMED] = {"Confirmed", "confirmed"},
        [FALSE_POSITIVE] = {"False positive", "judged a false positive"},
        [ACCEPTED] = {"Accepted", "accepted"},
    };

    if (!entry->decision)
        return NULL;
    const char *verdict = verdicts[decision_judgement(entry->decision)][entry->has_changed];
    const char *rated = json_string(json_get(entry->record, "decision"), "engines_impact");
    g_autoptr(GString) words =
        g_string_new(entry->has_changed ? "The code has changed since this was" : "");

    phrase_add(words, " ", "%s", verdict);
    if (rated)
        phrase_add(words, ", ", "with the impact %s in place of %s", impact_name(entry->impact),
                   rated);
    if (*json_text(entry->decision, "note"))
        phrase_add(words, ": ", "%s", json_text(entry->decision, "note"));
    return phrase_in_lines(words->str);
}

char *say_change(const struct report *report)
{
    if (!report->compares)
        return report->fixed->len > 0 ? g_strdup_printf("%u fixed", report->fixed->len) : NULL;
    return g_strdup_printf("%u new, %u fixed, %u still open", report->standings[STANDING_LIVE],
                           report->fixed->len, report->still_open->len);
}
