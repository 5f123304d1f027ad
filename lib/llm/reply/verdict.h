/* A model's judgement of a finding. Only an explicit one rejects. */
#pragma once

#include "stream/record.h"

enum verdict { VERDICT_UNCERTAIN, VERDICT_TRUE_POSITIVE, VERDICT_FALSE_POSITIVE };

const char *verdict_name(enum verdict verdict);

/* Of an object with `verdict` and `reason`; NULL is uncertain. */
enum verdict verdict_of(const cJSON *judgement);
const char *verdict_reason(const cJSON *judgement);

/* The impact that the judge gives the bug, or IMPACT_UNKNOWN. */
enum impact verdict_impact(const cJSON *judgement);

/* The number of the claim that is said to tell the same bug, or 0. */
int verdict_same_as(const cJSON *judgement);

/* The judgement of that number in a list, or NULL. Two that disagree cancel out, as does a list
 * that is counted from 0 or not at all. */
const cJSON *verdict_numbered(const cJSON *judgements, int number);

/* Whether this member of a judgement says that the bug is real, as "is_vulnerable":true does. */
bool verdict_contradicts_rejection(const cJSON *member);

/* Such an object for a reply without JSON, if it states a verdict outright. Else NULL. */
cJSON *verdict_in_prose(const char *text);
