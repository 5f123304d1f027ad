/* An auditor's verdicts, which are `decision` records, and the text of a file of them. */
#pragma once

#include "stream/record.h"

enum judgement { UNDECIDED, CONFIRMED, FALSE_POSITIVE, ACCEPTED };

/* The names are those of the field `verdict`. Any other name is UNDECIDED. */
const char *judgement_name(enum judgement judgement);
enum judgement judgement_named(const char *name);

bool record_is_decision(const cJSON *record);
bool decision_check(const cJSON *decision, GError **error);
enum judgement decision_judgement(const cJSON *decision);

/* Whether they have the same verdict, impact and note. */
bool decisions_agree(const cJSON *one, const cJSON *other);

/* Gives a finding that has been through a report the impact that the engines gave it. */
void finding_restore_impact(cJSON *finding);

/* A decision on this finding as its code is now, which lacks only the verdict. */
cJSON *decision_on(const cJSON *finding);

/* `impact` and `note` may be NULL. So may `subject`, which is what decision_on gave, and the
 * `earlier` decision, whose other fields carry over: its impact and note only to the same verdict.
 */
cJSON *decision_new(const char *id, enum judgement judgement, const char *impact, const char *note,
                    const cJSON *subject, const cJSON *earlier);

/* The records of a file, in a list that owns them. One bad line fails all: to go on without it
 * would lose a decision. `name` is for the error. */
GPtrArray *decisions_parse(const char *name, const char *bytes, size_t length, GError **error);

/* The same from a file or a pipe. */
GPtrArray *decisions_read(const char *path, GError **error);

/* Sorts the records by id, so that two branches seldom add theirs at one place, and prints them. */
GString *decisions_print(GPtrArray *records);

/* Takes the decisions, and puts them in the place of those that a stream had. */
void decisions_replace(GPtrArray *records, GPtrArray *decisions);

/* The decisions among the records, by id. Of several for one finding, the last holds. */
GHashTable *decisions_by_id(const GPtrArray *records);
