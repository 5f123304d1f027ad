#include "report/verdicts.h"

#include "consensus/revise.h"
#include "decisions/judged_code.h"
#include "report/claims.h"
#include "sys/list.h"

/* Without the source, what an earlier report saw is all that is known. */
static bool code_differs(const cJSON *decision, const cJSON *finding, const cJSON *mark)
{
    const char *now = *json_text(decision, "code") ? judged_code(finding) : NULL;

    if (now)
        return !json_is(decision, "code", now);
    return cJSON_IsTrue(json_get(mark, "changed")) &&
           json_is(mark, "code", json_text(decision, "code"));
}

/* One bug may be told under another type, or in its caller, from one audit to the next. */
static void find_decision(struct entry *entry, GHashTable *decisions)
{
    const cJSON *mark = json_get(entry->record, "decision"), *claim;
    g_autofree char *id = id_of(entry->record);

    entry->decision = g_hash_table_lookup(decisions, id);
    entry->has_changed = entry->decision && code_differs(entry->decision, entry->record, mark);
    cJSON_ArrayForEach (claim, json_get(entry->record, "sources")) {
        if (entry->decision || !claim_origin(claim) || !claim_votes(claim))
            continue;
        const cJSON *decision =
            g_hash_table_lookup(decisions, json_text(claim_origin(claim), "id"));
        /* To dismiss a lesser claim says nothing of the finding that it has joined. */
        if (!decision || finding_impact(claim) < entry->impact)
            continue;
        g_autoptr(cJSON) as_it_was = finding_of_claim(entry->record, claim);

        entry->decision = decision;
        entry->has_changed = code_differs(decision, as_it_was, mark);
    }
}

static void mark(const struct entry *entry)
{
    cJSON *mark = json_set(entry->record, "decision", cJSON_Duplicate(entry->decision, true));

    json_remove(mark, "kind");
    json_remove(mark, "about");
    json_remove(mark, "replaces");
    if (entry->has_changed)
        json_set_bool(mark, "changed", true);
    if (entry->impact != finding_impact(entry->record)) {
        json_set_string(mark, "engines_impact", json_text(entry->record, "impact"));
        json_set_string(entry->record, "impact", impact_name(entry->impact));
    }
}

void verdicts_apply(const GPtrArray *entries, GHashTable *decisions)
{
    FOR_EACH (struct entry, entry, entries) {
        if (g_hash_table_size(decisions) > 0)
            find_decision(entry, decisions);
        if (!entry->decision) {
            json_remove(entry->record, "decision");
            continue;
        }
        enum impact decided = finding_impact(entry->decision);

        /* A decision on other code may still warn, but it excuses nothing. */
        if (entry->has_changed ? decided > entry->impact : decided != IMPACT_UNKNOWN)
            entry->impact = decided;
        entry->judgement = entry->has_changed ? UNDECIDED : decision_judgement(entry->decision);
        mark(entry);
    }
}
