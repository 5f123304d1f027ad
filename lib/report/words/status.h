/* How sure a finding is, and what has become of it. The phrases are as those of wording.h. */
#pragma once

#include "report/report.h"

#define CERTAINTY_NOTE                                                                             \
    "A finding is reproduced if running the code showed the harm. Otherwise it rests on one "      \
    "engine or on several that agree, and may be mistaken."

/* "Reproduced", "Agreed by two engines", "One engine" or "Found by the auditor". */
char *say_certainty(const struct entry *entry);

/* The same with the engines' names: "Agreed by two engines (rules, slither)". */
char *say_support(const struct entry *entry);

/* "support 2 of 3; confidence 0.222", or NULL. */
char *say_score(const struct entry *entry);

/* "Open", "Confirmed", "New, code changed", "Still open", "Fixed" and so on. */
char *say_status(const struct report *report, const struct entry *entry);

/* The auditor's verdict and note, in lines, or NULL. */
char *say_decision(const struct entry *entry);

/* "2 new, 1 fixed, 5 still open", or NULL if the audit is compared with none. */
char *say_change(const struct report *report);
