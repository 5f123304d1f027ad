/* Properties of merge and score, on random streams about the sample contract. */
#include "stages.h"
#include "sys/list.h"
#include "sys/paths.h"
#include "testing.h"

enum { ROUNDS = 200 };

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

static cJSON *random_record(GRand *random)
{
    static const char *const targets[] = {"a", "b"};
    static const char *const names[] = {"slither", "aderyn", "mimo", "expert1", "rules", "mine"};
    static const char *const types[] = {"reentrancy", "access_control", "odd"};
    static const char *const words[] = {"one", "two"};
    static const int lines[] = {2, 30, 49, 50, 52, 56, 9999};
    g_autofree char *sample = data_path("VulnerableBank.sol");

    int dice = g_rand_int_range(random, 0, 10);
    if (dice == 0)
        return status_new(PICK(random, targets), PICK(random, names),
                          g_rand_int_range(random, 0, 4), "why");
    cJSON *record = finding_new(&(struct finding){
        .target = PICK(random, targets),
        .family = PICK(random, names),
        .type = PICK(random, types),
        .impact = g_rand_int_range(random, 1, 4),
        .location = {g_rand_int_range(random, 0, 8) ? sample : "gone.sol", PICK(random, lines)},
        .description = PICK(random, words),
    });
    if (dice == 1)
        json_set_bool(record, "verified", false);
    if (dice == 2)
        json_set_bool(record, "grounded", false);
    if (dice == 3)
        json_set_string(record, "extra", PICK(random, words));
    if (dice == 4) {
        json_set_string(record, "kind", g_rand_boolean(random) ? "context" : "note");
        json_set_string(record, "id", PICK(random, names));
    }
    return record;
}

static GPtrArray *random_stream(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *records = records_new();
    for (int i = g_rand_int_range(random, 1, 60); i > 0; i--)
        g_ptr_array_add(records, random_record(random));
    return records;
}

static char *merged_text(GPtrArray *records)
{
    merge_records(records);
    GString *text = g_string_new(NULL);
    FOR_EACH (const cJSON, record, records)
        json_print_into(text, record);
    return g_string_free(text, FALSE);
}

static void order_does_not_matter(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (guint32 seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);
        g_autoptr(GPtrArray) shuffled = random_stream(seed);
        for (int i = (int)shuffled->len; i > 0; i--)
            g_ptr_array_add(shuffled,
                            g_ptr_array_steal_index(shuffled, g_rand_int_range(random, 0, i)));
        g_autofree char *expected = merged_text(records), *actual = merged_text(shuffled);
        assert_string_equal(actual, expected);
    }
}

static void merging_twice_changes_nothing(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);
        g_autofree char *once = merged_text(records);
        g_autofree char *twice = merged_text(records);
        assert_string_equal(twice, once);
    }
}

static void merging_in_parts_gives_the_same(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) whole = random_stream(seed);
        g_autoptr(GPtrArray) parts = random_stream(seed);
        GPtrArray *early = records_new();
        for (guint i = 0; i < parts->len; i += 2) {
            if (record_kind(parts->pdata[i]) == KIND_FINDING)
                g_ptr_array_add(early, g_ptr_array_steal_index(parts, i));
        }
        merge_records(early);
        g_ptr_array_extend_and_steal(parts, early);
        g_autofree char *expected = merged_text(whole), *actual = merged_text(parts);
        assert_string_equal(actual, expected);
    }
}

static bool has_source_for(const GPtrArray *merged, const cJSON *finding)
{
    FOR_EACH (const cJSON, record, merged) {
        const cJSON *source;
        cJSON_ArrayForEach (source, json_get(record, "sources")) {
            if (json_is(record, "type", json_text(finding, "type")) &&
                json_is(record, "target", json_text(finding, "target")) &&
                json_is(source, "family", json_text(finding, "family")) &&
                json_is(source, "description", json_text(finding, "description")) &&
                finding_impact(source) == finding_impact(finding) &&
                json_int(source, "line") == finding_location(finding).line)
                return true;
        }
    }
    return false;
}

static void no_finding_is_lost(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) original = random_stream(seed);
        g_autoptr(GPtrArray) merged = random_stream(seed);
        merge_records(merged);
        FOR_EACH (const cJSON, record, original)
            assert_true(record_kind(record) != KIND_FINDING || has_source_for(merged, record));
    }
}

static void scores_are_in_bounds_and_survive_a_merge(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);
        merge_records(records);
        score_records(records);
        merge_records(records);
        FOR_EACH (const cJSON, record, records) {
            if (record_kind(record) != KIND_FINDING)
                continue;
            int agree = json_int(json_get(record, "support"), "agree");
            double confidence = json_get(record, "confidence")->valuedouble;
            assert_int_equal(agree, cJSON_GetArraySize(json_get(record, "families")));
            assert_true(agree <= json_int(json_get(record, "support"), "of"));
            assert_true(confidence >= agree / 10.0 && confidence <= agree / 8.0);
        }
    }
}

static void a_stream_shared_among_threads_keeps_each_group_whole(void **state G_GNUC_UNUSED)
{
    enum { LINES = 1000, FINDINGS = 7 * LINES };
    g_autoptr(GPtrArray) records = records_new();
    for (int i = 0; i < FINDINGS; i++) {
        g_autofree char *words = g_strdup_printf("%d", i);
        struct finding finding = {.target = "a",
                                  .family = "mine",
                                  .type = "odd",
                                  .location = {"gone.sol", 1 + i % LINES},
                                  .description = words};
        g_ptr_array_add(records, finding_new(&finding));
    }
    merge_records(records);
    assert_int_equal(records->len, LINES);
    FOR_EACH (const cJSON, record, records)
        assert_int_equal(cJSON_GetArraySize(json_get(record, "sources")), FINDINGS / LINES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_does_not_matter),
        cmocka_unit_test(merging_twice_changes_nothing),
        cmocka_unit_test(merging_in_parts_gives_the_same),
        cmocka_unit_test(no_finding_is_lost),
        cmocka_unit_test(a_stream_shared_among_threads_keeps_each_group_whole),
        cmocka_unit_test(scores_are_in_bounds_and_survive_a_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
