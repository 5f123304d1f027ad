/* Rates each finding by how many detector families agree on it. */
#pragma once

#include "stream/record.h"

/* Which families ran on which target. */
typedef GHashTable Electorate;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Electorate, g_hash_table_unref)

Electorate *electorate_new(void);

/* Learns from any record. A status has to outlive the electorate. */
void electorate_note(Electorate *electorate, const cJSON *record);

/* Sets `confidence` and `support`, once the whole stream has been noted. */
void electorate_rate(Electorate *electorate, cJSON *finding);
