/* The entries of lib/data/knowledge: whole, typed, findable, and with snippets that compile. */
#include "compile/compile.h"
#include "rag/document.h"
#include "rag/index/corpus.h"
#include "rag/knowledge.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/paths.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static GPtrArray *entries;

static int read_entries(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = data_path("knowledge");
    struct corpus *corpus = corpus_list(folder, NULL);
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(corpus->stamps, NULL);
    entries = g_ptr_array_new_with_free_func((GDestroyNotify)passage_free);
    for (const char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(GString) text = file_read(path, DOCUMENT_LIMIT, NULL);
        g_ptr_array_extend_and_steal(entries, document_passages(*name, text->str, text->len));
    }
    corpus_free(corpus);
    return 0;
}

static void require_match(const struct passage *entry, const char *pattern, const char *text)
{
    if (!g_regex_match_simple(pattern, text, G_REGEX_DOTALL, 0))
        fail_msg("%s does not match %s", entry->path, pattern);
}

static char *snippet(const struct passage *entry, const char *heading)
{
    g_autofree char *opening = g_strdup_printf("## %s\n\n```solidity\n", heading);
    const char *start = strstr(entry->text, opening) + strlen(opening);
    return g_strndup(start, strstr(start, "```") - start);
}

static void each_entry_has_every_part(void **state G_GNUC_UNUSED)
{
    assert_true(entries->len >= 60);
    FOR_EACH (const struct passage, entry, entries) {
        require_match(entry,
                      "^.{60,}\n## How to recognise it\n.{60,}\n## When it is not a bug\n.{60,}"
                      "\n## Fix\n.{15,}\n## Vulnerable\n\n```solidity\n.+```\n"
                      "\n## Fixed\n\n```solidity\n.+```$",
                      entry->text);
        require_match(entry, "^(SWC-1[0-3][0-9]|none)$", entry->swc);
        require_match(entry, "^CWE-[0-9]+$", entry->cwe);
        require_match(entry, "\\w", entry->cues);
        if (!taxonomy_type(entry->type) || impact_named(entry->impact) == IMPACT_UNKNOWN)
            fail_msg("%s has an unknown type or impact", entry->path);
    }
}

static void every_swc_subject_has_an_entry(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) covered = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct passage, entry, entries)
        g_hash_table_add(covered, entry->swc);
    for (int number = 100; number <= 136; number++) {
        g_autofree char *id = g_strdup_printf("SWC-%d", number);
        if (!g_hash_table_contains(covered, id))
            fail_msg("no entry for %s", id);
    }
}

static void each_entry_is_found_by_its_title(void **state G_GNUC_UNUSED)
{
    g_autoptr(Knowledge) knowledge = knowledge_open(NULL);
    FOR_EACH (const struct passage, entry, entries) {
        g_autoptr(GString) lines = g_string_new(NULL);
        cJSON_Delete(knowledge_for_text(knowledge, entry->title, 1, lines));
        g_autoptr(cJSON) context = json_parse(lines->str, lines->len, NULL);
        assert_string_equal(json_text(context, "title"), entry->title);
    }
}

/* They go in as one target, so that each compiler version runs for all of its snippets at once. */
static void every_snippet_compiles(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = scratch_folder(NULL);
    FOR_EACH (const struct passage, entry, entries) {
        g_autofree char *vulnerable = snippet(entry, "Vulnerable");
        g_autofree char *fixed = snippet(entry, "Fixed");
        assert_string_not_equal(vulnerable, fixed);

        g_autofree char *name = g_strdelimit(g_strdup(entry->path), "/.", '-');
        g_autofree char *vulnerable_path = g_strdup_printf("%s/%s-vulnerable.sol", folder, name);
        g_autofree char *fixed_path = g_strdup_printf("%s/%s-fixed.sol", folder, name);
        assert_true(g_file_set_contents_full(vulnerable_path, vulnerable, -1, 0, 0600, NULL));
        assert_true(g_file_set_contents_full(fixed_path, fixed, -1, 0, 0600, NULL));
    }

    g_autoptr(GPtrArray) no_records = records_new();
    g_autoptr(Target) target = target_in_stream(no_records, folder);
    g_autoptr(Build) build = compile_target(target);
    if (build->problem)
        fail_msg("%s", build->problem);
    g_autoptr(GHashTable) compiled = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct unit, unit, build->units) {
        FOR_EACH (struct source, source, unit->audited)
            g_hash_table_add(compiled, source);
    }
    assert_int_equal(g_hash_table_size(compiled), 2 * entries->len);
}

int main(void)
{
    g_unsetenv("AUDITAI_EMBED_BASE");
    g_unsetenv("AUDITAI_KNOWLEDGE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_has_every_part),
        cmocka_unit_test(every_swc_subject_has_an_entry),
        cmocka_unit_test(each_entry_is_found_by_its_title),
        cmocka_unit_test(every_snippet_compiles),
    };
    return cmocka_run_group_tests(tests, read_entries, NULL);
}
