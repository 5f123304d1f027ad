#include "consensus/score.h"

#include "consensus/claim.h"
#include "consensus/family.h"
#include "stream/taxonomy.h"
#include "sys/list.h"
#include "sys/text.h"

#include <math.h>

/* A family that ran on one target. */
struct voter {
    cJSON *completion; /* its `ok` status, or NULL */
    char name[];
};

struct waiting {
    const char *line;
    const GPtrArray *voters; /* on a finding's target; NULL for other records */
    const char *type;
    guint first_vote, votes; /* its part of the scorer's votes */
};

struct scorer {
    GHashTable *voters; /* a list for each target */
    GPtrArray *votes;   /* the voters who agree on each finding in turn */
    GArray *records;    /* of struct waiting */
    GStringChunk *lines;
    guint given;
};

Scorer *scorer_new(void)
{
    Scorer *scorer = g_new0(Scorer, 1);
    scorer->voters =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    scorer->votes = g_ptr_array_new();
    scorer->records = g_array_new(FALSE, FALSE, sizeof(struct waiting));
    scorer->lines = g_string_chunk_new(1 << 20);
    return scorer;
}

void scorer_free(Scorer *scorer)
{
    g_hash_table_unref(scorer->voters);
    g_ptr_array_unref(scorer->votes);
    g_array_unref(scorer->records);
    g_string_chunk_free(scorer->lines);
    g_free(scorer);
}

static void voter_free(void *voter)
{
    cJSON_Delete(((struct voter *)voter)->completion);
    g_free(voter);
}

static GPtrArray *voters_on(Scorer *scorer, const cJSON *record)
{
    const char *target = json_text(record, "target");
    GPtrArray *voters = g_hash_table_lookup(scorer->voters, target);
    if (!voters) {
        voters = g_ptr_array_new_with_free_func(voter_free);
        g_hash_table_insert(scorer->voters, g_strdup(target), voters);
    }
    return voters;
}

static struct voter *enrol(GPtrArray *voters, const char *name)
{
    FOR_EACH (struct voter, known, voters) {
        if (g_str_equal(known->name, name))
            return known;
    }
    struct voter *voter = g_malloc0(sizeof *voter + strlen(name) + 1);
    g_stpcpy(voter->name, name);
    g_ptr_array_add(voters, voter);
    return voter;
}

static void note_run(Scorer *scorer, const cJSON *status)
{
    const char *family = json_text(status, "family");
    if (!status_votes(status) || family_abstains(family) || status_state(status) == STATE_SKIPPED)
        return;
    struct voter *voter = enrol(voters_on(scorer, status), family);
    if (status_state(status) == STATE_OK) {
        cJSON_Delete(voter->completion);
        voter->completion = cJSON_Duplicate(status, true);
    }
}

static struct waiting note_votes(Scorer *scorer, const cJSON *finding)
{
    GPtrArray *voters = voters_on(scorer, finding);
    guint first = scorer->votes->len;
    struct voter *author = enrol(voters, json_text(finding, "family"));
    const cJSON *name, *agreeing = json_get(finding, "families");
    if (cJSON_IsArray(agreeing)) {
        cJSON_ArrayForEach (name, agreeing) {
            if (cJSON_IsString(name))
                g_ptr_array_add(scorer->votes, enrol(voters, name->valuestring));
        }
    } else if (claim_votes(finding)) {
        g_ptr_array_add(scorer->votes, author);
    }
    return (struct waiting){.voters = voters,
                            .type = g_intern_string(json_text(finding, "type")),
                            .first_vote = first,
                            .votes = scorer->votes->len - first};
}

void scorer_add(Scorer *scorer, cJSON *record, const char *line)
{
    enum kind kind = record_kind(record);
    if (kind == KIND_STATUS)
        note_run(scorer, record);
    struct waiting waiting = {0};
    if (kind == KIND_FINDING)
        waiting = note_votes(scorer, record);

    bool was_rated = json_get(record, "confidence") || json_get(record, "support");
    if (kind == KIND_FINDING && was_rated) {
        json_remove(record, "confidence");
        json_remove(record, "support");
    }
    /* Printing costs as much as all the rest, so a line that needs no repair is kept. */
    g_autofree char *printed =
        was_rated || !text_is_plain(line, strlen(line)) ? json_print(record) : NULL;
    waiting.line = g_string_chunk_insert(scorer->lines, printed ? printed : line);
    g_array_append_val(scorer->records, waiting);
    cJSON_Delete(record);
}

static bool agrees(const Scorer *scorer, const struct voter *voter, const struct waiting *finding)
{
    for (guint i = 0; i < finding->votes; i++) {
        if (scorer->votes->pdata[finding->first_vote + i] == voter)
            return true;
    }
    return false;
}

static bool would_have_seen(const struct voter *voter, const char *type)
{
    if (!voter->completion)
        return false;
    const cJSON *types = json_get(voter->completion, "types");
    return cJSON_IsArray(types) ? json_has_string(types, type)
                                : taxonomy_family_detects(voter->name, type);
}

struct rating {
    double confidence;
    int agree, able;
};

static struct rating rating_of(const Scorer *scorer, const struct waiting *finding)
{
    int all = 0, agree = 0, able = 0;
    for (const struct family *family = families; family->name; family++)
        all += family->always_counts;
    FOR_EACH (const struct voter, voter, finding->voters) {
        bool voted = agrees(scorer, voter, finding);
        all += !family_always_counts(voter->name) && (voted || !family_abstains(voter->name));
        agree += voted;
        able += voted || would_have_seen(voter, finding->type);
    }
    return (struct rating){round(1000.0 * agree / all) / 1000, agree, able};
}

static void append_rating(GString *line, const Scorer *scorer, const struct waiting *finding)
{
    struct rating rating = rating_of(scorer, finding);
    char confidence[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(confidence, sizeof confidence, "%g", rating.confidence);
    g_string_truncate(line, line->len - strlen("}"));
    g_string_append_printf(line, ",\"confidence\":%s,\"support\":{\"agree\":%d,\"of\":%d}}",
                           confidence, rating.agree, rating.able);
}

bool scorer_next(Scorer *scorer, GString *line)
{
    if (scorer->given == scorer->records->len)
        return false;
    const struct waiting *record = &g_array_index(scorer->records, struct waiting, scorer->given++);
    g_string_assign(line, record->line);
    if (record->voters)
        append_rating(line, scorer, record);
    g_string_append_c(line, '\n');
    return true;
}

void score_in_place(const GPtrArray *records)
{
    g_autoptr(Scorer) scorer = scorer_new();

    FOR_EACH (const cJSON, record, records)
        if (record_kind(record) == KIND_STATUS)
            note_run(scorer, record);
        else if (record_kind(record) == KIND_FINDING)
            g_array_append_vals(scorer->records, (struct waiting[]){note_votes(scorer, record)}, 1);

    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) != KIND_FINDING)
            continue;
        struct rating rating =
            rating_of(scorer, &g_array_index(scorer->records, struct waiting, scorer->given++));
        json_set_number(record, "confidence", rating.confidence);
        cJSON *support = json_set(record, "support", cJSON_CreateObject());
        json_set_number(support, "agree", rating.agree);
        json_set_number(support, "of", rating.able);
    }
}
