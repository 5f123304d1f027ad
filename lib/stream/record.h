/* The records of the stream, which auditai-stream(5) defines. A record is a cJSON object, so that
 * fields unknown to a stage pass through it. */
#pragma once

#include "stream/json.h"

/* The `target` of a status that concerns the whole stream. */
#define NO_TARGET "-"

enum kind { KIND_TARGET, KIND_CONTEXT, KIND_FINDING, KIND_OTHER, KIND_STATUS };

enum impact {
    IMPACT_UNKNOWN = -1,
    IMPACT_INFORMATIONAL,
    IMPACT_LOW,
    IMPACT_MEDIUM,
    IMPACT_HIGH,
    IMPACT_CRITICAL,
};

enum state { STATE_UNKNOWN = -1, STATE_OK, STATE_SKIPPED, STATE_PARTIAL, STATE_FAILED };

enum kind record_kind(const cJSON *record);

/* Whether a record has the fields that its kind requires. Stream readers have checked this. */
bool record_check(const cJSON *record, GError **error);

const char *impact_name(enum impact impact);
enum impact impact_named(const char *name);

struct location {
    const char *file;
    int line;
    int end_line; /* optional, as are the rest */
    const char *contract;
    const char *function;
    int column; /* where it starts in `line`: from 1, in bytes */
};

struct finding {
    const char *target;
    const char *family;
    const char *check;
    const char *type;
    enum impact impact;
    struct location location;
    const char *description;
    const char *recommendation; /* optional: reports otherwise give the fix for the type */
};

/* The record for a finding, with the SWC and CWE ids of its type. */
cJSON *finding_new(const struct finding *finding);
enum impact finding_impact(const cJSON *finding);
struct location finding_location(const cJSON *finding);

/* Sets `affects` from a list of "file:Contract", which it sorts. The file is kept only where two
 * contracts have one name. */
void finding_set_affects(cJSON *finding, GPtrArray *contracts);

/* The contract's own name in an item of `affects`. Points into it. */
const char *affected_name(const char *item);

/* Whether it has `verified: false`. */
bool finding_is_rejected(const cJSON *finding);

/* The `proof` of a run that showed the harm, its own or else that of a source; or NULL. */
const cJSON *finding_reproduction(const cJSON *finding);

/* `reason` may be NULL when the state is ok. */
cJSON *status_new(const char *target, const char *family, enum state state, const char *reason);
enum state status_state(const cJSON *status);

/* Whether this status makes the audit incomplete. */
bool status_is_failure(const cJSON *status);

/* False for a family that is no detector, such as a stage. */
bool status_votes(const cJSON *status);

/* The failed status of such a family. */
cJSON *stage_failure_new(const char *target, const char *stage, const char *reason);
