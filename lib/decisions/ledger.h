/* A file of decisions that is open for change. Other writers wait, and readers see the old file
 * or the new one. */
#pragma once

#include "stream/record.h"

typedef struct ledger Ledger;

/* Makes the file if there is none. A damaged one is an error, and is never written. */
struct ledger *ledger_open(const char *path, GError **error);

/* The decision that holds for an id, or NULL. */
const cJSON *ledger_find(const struct ledger *ledger, const char *id);

/* Takes the decision, in place of all others on its finding. */
void ledger_put(struct ledger *ledger, cJSON *decision);

/* Copies in a decision that was made elsewhere. Where the ledger has another, it must be the one
 * that the newcomer `replaces`: else someone has decided since, and this returns false. */
bool ledger_import(struct ledger *ledger, const cJSON *decision);

bool ledger_save(struct ledger *ledger, GError **error);

void ledger_close(struct ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_close)
