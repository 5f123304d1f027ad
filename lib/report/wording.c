#include "report/wording.h"

#include "llm/chat/endpoint.h"
#include "report/claims.h"
#include "report/group.h"
#include "report/words/phrase.h"
#include "solidity/stage.h"
#include "sys/list.h"
#include "sys/text.h"

enum { SKIP_REASONS_TOLD = 2, LEFT_OUT_TOLD = 6 };

static const char *const state_names[] = {"ok", "skipped", "partial", "failed"};

const char *say_path(const char *home, const char *path)
{
    if (g_str_equal(path, ".") || g_str_equal(path, "./"))
        return "this folder";
    if (staged_name(path))
        return staged_name(path);
    const char *rest = path + shared_folders(home, path);
    return *rest ? rest : path;
}

/* As phrase_in_lines, with the paths that an engine wrote into its text told from `home`. */
static char *lines_from(const char *home, const char *text)
{
    g_autoptr(GString) words = g_string_new("");
    const char *rest = text;

    for (const char *at = text; strlen(home) > 1 && (at = strstr(at, home)); at++) {
        if (at < rest || (at > text && !strchr(" \t\n(`", at[-1])))
            continue;
        g_string_append_len(words, rest, at - rest);
        rest = at + strlen(home);
    }
    return phrase_in_lines(g_string_append(words, rest)->str);
}

char *say_verdict(const struct report *report)
{
    const GPtrArray *targets = report->coverage->targets;
    const char *fresh = report->compares ? "new " : "";
    unsigned live = report->standings[STANDING_LIVE];
    bool complete = coverage_is_complete(report->coverage);
    g_autoptr(GString) words = g_string_new(complete ? "" : "The audit is incomplete.");
    g_autoptr(GString) counts = g_string_new("");

    if (live == 0 && !complete)
        return g_strdup("The audit is incomplete: this is not a clean result");
    if (live > 0)
        phrase_add(words, " ", "%u %sfinding%s%s", live, fresh, plural(live),
                   complete ? "" : " so far");
    else
        phrase_add(words, " ", "No %sfindings%s", fresh, report->entries->len ? " to show" : "");
    if (targets->len == 1)
        phrase_add(words, " ", "in %s",
                   report->criteria.is_for_others ? report->subject->name
                                                  : say_path("", targets->pdata[0]));
    else
        phrase_add(words, " ", "in %u targets", targets->len);
    for (enum impact impact = IMPACT_CRITICAL; impact >= IMPACT_INFORMATIONAL; impact--) {
        if (report->live[impact])
            phrase_add(counts, ", ", "%u %s", report->live[impact], impact_name(impact));
    }
    if (live > 0)
        phrase_add(words, ": ", "%s", counts->str);
    return phrase_of(words);
}

static const char *standing_words(enum standing standing)
{
    switch (standing) {
    case STANDING_FALSE_POSITIVE:
        return "judged false positive";
    case STANDING_KNOWN:
        return "known from the baseline";
    case STANDING_FILTERED:
        return "below the minimum impact or confidence";
    default:
        return standing_name(standing);
    }
}

char *say_folded(const struct report *report)
{
    g_autoptr(GString) words = g_string_new("");

    for (enum standing standing = STANDING_LIVE + 1; standing < STANDING_COUNT; standing++) {
        if (report->standings[standing])
            phrase_add(words, ", ", "%u %s", report->standings[standing], standing_words(standing));
    }
    return phrase_of(words);
}

char *say_gate(const struct report *report)
{
    if (report->gating == 0)
        return NULL;
    return g_strdup_printf("%u %s --fail-on %s", report->gating,
                           report->gating == 1 ? "finding reaches" : "findings reach",
                           impact_name(report->criteria.fail_on));
}

static char *place_in(const struct entry *entry, const char *file, int line)
{
    const char *unpacked = staged_name(file);
    g_autofree char *place = unpacked ? g_strdup_printf("%s:%d of %s", unpacked, line,
                                                        say_path(entry->home, entry->target))
                                      : g_strdup_printf("%s:%d", say_path(entry->home, file), line);

    return text_one_line(place);
}

char *say_place(const struct entry *entry)
{
    return place_in(entry, entry->location.file, entry->location.line);
}

char *say_scope(const struct entry *entry)
{
    g_autoptr(GString) words = g_string_new(entry->location.contract);

    if (entry->location.function && *entry->location.function)
        phrase_add(words, ".", "%s", entry->location.function);
    return phrase_of(words);
}

char *say_classes(const struct entry *entry)
{
    g_autoptr(GString) words = g_string_new(entry->type);

    if (entry->swc)
        phrase_add(words, ", ", "%s", entry->swc);
    if (entry->cwe)
        phrase_add(words, ", ", "%s", entry->cwe);
    return text_one_line(words->str);
}

char *say_type(const struct entry *entry)
{
    g_autofree char *title = text_one_line(entry->type_title);
    g_autofree char *classes = say_classes(entry);

    return g_str_equal(title, classes) ? g_steal_pointer(&title)
                                       : g_strdup_printf("%s [%s]", title, classes);
}

char *say_families(const struct entry *entry)
{
    g_autoptr(GPtrArray) families = families_of(entry->record);
    g_autoptr(GString) words = g_string_new("");

    FOR_EACH (const char, family, families)
        phrase_add(words, ", ", "%s", family);
    return text_one_line(words->str);
}

char *say_standing(const struct entry *entry)
{
    g_autoptr(GString) words = g_string_new(standing_words(entry->standing));
    const char *reason = "";

    switch (entry->standing) {
    case STANDING_LIVE:
    case STANDING_INFORMATIONAL:
        return NULL;
    case STANDING_REJECTED:
        reason = json_text(entry->record, "verification_reason");
        break;
    case STANDING_UNGROUNDED:
        reason = "the code that the model quoted is not in the source";
        break;
    case STANDING_SUPPRESSED:
        reason = json_text(entry->record, "suppression_reason");
        break;
    default:
        break;
    }
    if (*reason)
        phrase_add(words, ": ", "%s", reason);
    return phrase_of(words);
}

char *say_description(const struct entry *entry, const cJSON *record)
{
    return lines_from(entry->home, json_text(record, "description"));
}

char *say_affected(const struct entry *entry)
{
    g_autoptr(GString) words = g_string_new("");
    const cJSON *contract;

    cJSON_ArrayForEach (contract, json_get(entry->record, "affects")) {
        if (cJSON_IsString(contract))
            phrase_add(words, ", ", "%s", say_path(entry->home, contract->valuestring));
    }
    return g_strcmp0(words->str, entry->location.contract) == 0 ? NULL : phrase_of(words);
}

char *say_verification(const struct entry *entry)
{
    const char *reason = json_text(entry->record, "verification_reason");
    const char *claimed = json_string(entry->record, "claimed_impact");
    g_autoptr(GString) words = g_string_new(reason);

    if (claimed)
        phrase_add(words, " ", "(The impact was claimed to be %s.)", claimed);
    return entry->standing != STANDING_REJECTED ? phrase_of(words) : NULL;
}

char *say_knowledge(const struct entry *entry)
{
    g_autoptr(GString) words = g_string_new("");
    const cJSON *source;

    cJSON_ArrayForEach (source, json_get(entry->record, "rag_sources")) {
        if (json_string(source, "title"))
            phrase_add(words, "; ", "%s (%s)", json_text(source, "title"), json_text(source, "id"));
        else if (json_string(source, "id"))
            phrase_add(words, "; ", "%s", json_text(source, "id"));
    }
    return phrase_of(words);
}

char *say_explain_command(const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) words = g_string_new("auditai explain");

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim_is_explained(claim) && g_hash_table_add(named, (char *)claim->check))
            phrase_add(words, " ", "%s", claim->check);
    }
    return g_hash_table_size(named) > 0 ? phrase_of(words) : NULL;
}

GPtrArray *say_scope_files(const struct report *report)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH (const char, target, report->coverage->targets) {
        const cJSON *file, *files = json_get(coverage_target(report->coverage, target), "files");
        const char *name = say_path(report->home, target);

        if (cJSON_GetArraySize(files) == 0)
            g_ptr_array_add(names, text_one_line(name));
        cJSON_ArrayForEach (file, files) {
            if (!cJSON_IsString(file))
                continue;
            g_autofree char *words =
                g_strconcat(say_path(report->home, file->valuestring),
                            staged_name(file->valuestring) ? " of " : NULL, name, NULL);

            g_ptr_array_add(names, text_one_line(words));
        }
    }
    return names;
}

char *say_left_out(const struct report *report)
{
    const struct coverage *coverage = report->coverage;
    g_autoptr(GString) words = g_string_new("");
    const cJSON *path;
    int count = 0;

    FOR_EACH (const char, target, coverage->targets) {
        cJSON_ArrayForEach (path, json_get(coverage_target(coverage, target), "left_out")) {
            if (cJSON_IsString(path) && ++count <= LEFT_OUT_TOLD)
                phrase_add(words, ", ", "%s", say_path(report->home, path->valuestring));
        }
    }
    if (count > LEFT_OUT_TOLD)
        phrase_add(words, " ", "and %d more", count - LEFT_OUT_TOLD);
    return phrase_of(words);
}

static void add_reasons(GString *words, const GPtrArray *reasons, unsigned most)
{
    for (unsigned i = 0; i < MIN(reasons->len, most); i++)
        phrase_add(words, i == 0 ? " (" : "; ", "%s", (const char *)reasons->pdata[i]);
    if (reasons->len > most)
        phrase_add(words, "; ", "and %u more", reasons->len - most);
    if (reasons->len > 0)
        g_string_append_c(words, ')');
}

static void add_execution(GString *words, const struct coverage *coverage,
                          const GPtrArray *statuses)
{
    double contracts = 0, deployed = 0, entries = 0, succeeded = 0;
    g_autoptr(GString) undeployed = g_string_new("");
    const cJSON *item;

    FOR_EACH (const cJSON, status, statuses) {
        const cJSON *counts = json_get(status, "coverage");

        contracts += json_int(counts, "contracts");
        deployed += json_int(counts, "deployed");
        entries += json_int(counts, "entries");
        succeeded += json_int(counts, "succeeded");
        cJSON_ArrayForEach (item, json_get(counts, "undeployed")) {
            g_string_append_printf(undeployed, "\ncould not deploy %s",
                                   json_text(item, "contract"));
            if (coverage->targets->len > 1)
                phrase_add(undeployed, " ", "of %s", json_text(status, "target"));
            phrase_add(undeployed, ": ", "%s", json_text(item, "reason"));
        }
    }
    phrase_add(words, "; ",
               "deployed %.0f of %.0f contract%s; %.0f of the %.0f functions that change state "
               "succeeded at least once%s",
               deployed, contracts, plural(contracts), succeeded, entries, undeployed->str);
}

char *say_outcome(const struct report *report, const struct family_summary *family)
{
    const struct coverage *coverage = report->coverage;
    g_autoptr(GString) words = g_string_new("");

    for (enum state state = STATE_OK; state <= STATE_FAILED; state++) {
        if (family->targets[state] == 0)
            continue;
        phrase_add(words, ", ", "%s", state_names[state]);
        if (coverage->targets->len > 1)
            phrase_add(words, " ", "on %u", family->targets[state]);
        if (state == STATE_SKIPPED)
            add_reasons(words, family->skip_reasons, SKIP_REASONS_TOLD);
        if (state == STATE_OK)
            add_reasons(words, family->accepted_gaps, family->accepted_gaps->len);
    }
    if (family->examinable)
        phrase_add(words, "; ", "examined %d of the %d functions that change state",
                   family->examined, family->examinable);
    if (family->executions->len > 0)
        add_execution(words, coverage, family->executions);
    return lines_from(report->home, words->str);
}

bool family_lacked_a_model(const struct family_summary *family)
{
    const unsigned *ended = family->targets;

    return ended[STATE_OK] + ended[STATE_PARTIAL] + ended[STATE_FAILED] == 0 &&
           family->skip_reasons->len == 1 &&
           g_str_equal(family->skip_reasons->pdata[0], NO_ENDPOINT);
}

static char *say_invariant(const cJSON *invariant, const char *target)
{
    const char *outcome = json_is(invariant, "outcome", "broken")     ? "Broken"
                          : json_is(invariant, "outcome", "unbroken") ? "No breach found"
                                                                      : "Not checked";
    g_autofree char *words = g_strconcat(outcome, target ? " in " : "", target ? target : "", ": ",
                                         json_text(invariant, "statement"), NULL);

    return text_one_line(words);
}

GPtrArray *say_invariants(const struct report *report)
{
    const struct coverage *coverage = report->coverage;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const cJSON *invariant;

    FOR_EACH (const cJSON, status, coverage->invariants) {
        const char *target =
            coverage->targets->len > 1 ? say_path(report->home, json_text(status, "target")) : NULL;

        cJSON_ArrayForEach (invariant, json_get(status, "invariants"))
            if (json_string(invariant, "statement"))
                g_ptr_array_add(lines, say_invariant(invariant, target));
    }
    return lines;
}

static char *say_failure(const char *home, const cJSON *status, const char *families)
{
    const char *target = json_text(status, "target"), *reason = json_text(status, "reason");
    g_autofree char *subject = g_strconcat(families, " ", NULL);
    g_autofree char *name =
        text_one_line(g_str_equal(target, NO_TARGET) ? "" : target + shared_folders(home, target));
    g_autoptr(GString) words = g_string_new(name);

    if (!g_str_equal(families, "report") && !g_str_has_prefix(reason, subject))
        phrase_add(words, ": ", "%s%s", subject,
                   status_state(status) == STATE_PARTIAL ? "did not finish" : "failed");
    phrase_add(words, ": ", "%s", *reason ? reason : "no reason was given");
    return lines_from(home, words->str);
}

static char *cause_of(const void *status, const void *context G_GNUC_UNUSED)
{
    return g_strjoin("\n", json_text(status, "target"), json_text(status, "state"),
                     json_text(status, "reason"), NULL);
}

GPtrArray *say_failures(const struct report *report)
{
    g_autoptr(GPtrArray) groups = group_by(report->coverage->failures, cause_of, NULL);
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH (const GPtrArray, group, groups) {
        g_autoptr(GString) families = g_string_new("");

        FOR_EACH (const cJSON, status, group)
            phrase_add(families, ", ", "%s", json_text(status, "family"));
        g_autofree char *names = text_one_line(families->str);
        g_ptr_array_add(sentences, say_failure(report->home, group->pdata[0], names));
    }
    return sentences;
}

char *say_usage(const struct usage *usage)
{
    g_autoptr(GString) words = g_string_new("");

    if (usage->requests + usage->cached_requests + usage->input_tokens + usage->cost == 0)
        return NULL;
    phrase_add(words, ", ", "%.0f request%s", usage->requests, plural(usage->requests));
    if (usage->cached_requests > 0)
        phrase_add(words, " ", "and %.0f from the cache", usage->cached_requests);
    phrase_add(words, ", ", "%.0f tokens in", usage->input_tokens);
    if (usage->cached_tokens > 0)
        phrase_add(words, " ", "(%.0f cached)", usage->cached_tokens);
    phrase_add(words, ", ", "%.0f out", usage->output_tokens);
    if (usage->unpriced && usage->cost == 0)
        phrase_add(words, ", ", "cost unknown");
    else
        phrase_add(words, ", ", "%s$%.4f", usage->unpriced ? "at least " : "", usage->cost);
    return phrase_of(words);
}

static void step_free(void *data)
{
    struct step *step = data;

    g_free(step->place);
    g_free(step->note);
    g_free(step);
}

GPtrArray *steps_of_claim(const struct entry *entry, const cJSON *claim)
{
    GPtrArray *steps = g_ptr_array_new_with_free_func(step_free);
    const cJSON *item;

    cJSON_ArrayForEach (item, json_get(claim, "evidence")) {
        const char *file = json_text(item, "file");
        struct step step = {*file ? file : entry->location.file, json_int(item, "line")};

        if (step.line < 1)
            continue;
        step.place = g_str_equal(step.file, entry->location.file)
                         ? g_strdup_printf("line %d", step.line)
                         : place_in(entry, step.file, step.line);
        step.note = text_one_line(json_text(item, "note"));
        g_ptr_array_add(steps, g_memdup2(&step, sizeof step));
    }
    return steps;
}

GPtrArray *steps_of(const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);
    const cJSON *holder = entry->record;

    for (unsigned i = 0; !json_get(holder, "evidence") && i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim->stands)
            holder = claim->record;
    }
    return steps_of_claim(entry, holder);
}
