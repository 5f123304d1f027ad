/* What each engine said about a finding, read alike from merged and unmerged ones. */
#pragma once

#include "stream/record.h"

struct claim {
    const cJSON *record; /* one of the `sources`, or the unmerged finding itself */
    const char *family;
    const char *check; /* may be "" */
    int line, end_line;
    bool stands;
};

/* An array of struct claim, never empty. */
GArray *claims_of(const cJSON *finding);

/* Whether a finding or a source is neither rejected nor ungrounded. */
bool claim_stands(const cJSON *record);

/* The names of the families that agree, each once. For a rejected finding, those that made it. */
GPtrArray *families_of(const cJSON *finding);
