/* Answers a model's requests for more code. Only the pieces of the project are searched, so no
 * request can name a file. */
#pragma once

#include "llm/prompt/listing.h"
#include "stream/json.h"

/* For a list such as
 * [{"source":"Vault.withdraw"},{"callers":"Vault._burn"},{"writers":"Vault.debt"}]: a sentence on
 * each request, then the code that the part does not show, fenced, in `room` tokens. Unless
 * `met` is NULL, it gets the subject of each request whose code is now all shown. */
char *lookup_answer(const struct listing *listing, const struct part *part, const cJSON *requests,
                    int room, GHashTable *met);
