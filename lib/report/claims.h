/* What each engine said about a finding, read alike from merged and unmerged ones. */
#pragma once

#include "consensus/claim.h"

struct claim {
    const cJSON *record; /* one of the `sources`, or the unmerged finding itself */
    const char *family;
    const char *check; /* may be "" */
    const char *type;  /* this and the file are NULL where they are the finding's */
    const char *file;
    int line, end_line;
    int column; /* 0 when unknown */
    bool stands;
};

/* An array of struct claim, never empty. */
GArray *claims_of(const cJSON *finding);

/* Whether both stand, and come from one check of one family. */
bool claims_are_alike(const struct claim *one, const struct claim *other);

/* Whether it stands, and its check has a description of its own. */
bool claim_is_explained(const struct claim *claim);

/* The names of the families that agree, each once. For a rejected finding, those that made it. */
GPtrArray *families_of(const cJSON *finding);

/* The id that merge gave it, or would give it. The caller frees it. */
char *id_of(const cJSON *finding);
