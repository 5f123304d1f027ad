/* Two versions of one contract, and the way to report what the later one has made worse. */
#pragma once

#include "analysis/program/program.h"
#include "stream/record.h"

struct version {
    struct program *program;
    const struct node *contract;
};

struct comparison {
    struct version earlier, later;
    const char *target;
    const char *origin; /* the commit of the earlier version, or its name if it lies beside */
    bool is_beside;
    GPtrArray *findings;
};

/* "before this change", or "in VaultV1". The caller frees it. */
char *comparison_then(const struct comparison *comparison);

/* Reports a node of the later version, or the contract if that node is not audited. If the check
 * has reported it already, that finding is returned, and affects this contract too. */
cJSON *comparison_report(const struct comparison *comparison, const char *check,
                         const struct node *site, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Adds a line of evidence, once. A node of the earlier version is left out, unless it lies beside
 * the later: its line would be shown from today's file. */
void comparison_note(const struct comparison *comparison, cJSON *finding, const struct node *node,
                     bool is_earlier, const char *format, ...) G_GNUC_PRINTF(5, 6);
