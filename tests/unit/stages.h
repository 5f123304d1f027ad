/* merge and score, applied to a list that owns its records. */
#pragma once

#include "consensus/merge.h"
#include "consensus/score.h"
#include "stream/stream.h"

static inline void add_lines(GPtrArray *records, const GString *lines)
{
    for (const char *line = lines->str, *end; (end = strchr(line, '\n')); line = end + 1) {
        cJSON *record = record_parse(line, end - line, NULL);
        g_assert(record);
        g_ptr_array_add(records, record);
    }
}

static inline void merge_records(GPtrArray *records)
{
    g_autoptr(Merger) merger = merger_new();
    while (records->len) {
        cJSON *record = g_ptr_array_steal_index(records, 0);
        g_autofree char *line = json_print(record);
        merger_add(merger, record, line);
    }
    g_autoptr(GString) lines = g_string_new(NULL);
    while (merger_next(merger, lines))
        add_lines(records, lines);
}

static inline void score_records(GPtrArray *records)
{
    g_autoptr(Scorer) scorer = scorer_new();
    while (records->len) {
        cJSON *record = g_ptr_array_steal_index(records, 0);
        g_autofree char *line = json_print(record);
        scorer_add(scorer, record, line);
    }
    g_autoptr(GString) lines = g_string_new(NULL);
    while (scorer_next(scorer, lines))
        add_lines(records, lines);
}
