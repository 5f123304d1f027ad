/* The auditor's decisions, applied to findings. */
#pragma once

#include "report/report.h"

/* Gives each entry its `decision`, `judgement` and `has_changed`, and the impact that was decided.
 * The record gets the same, in its field `decision`. */
void verdicts_apply(const GPtrArray *entries, GHashTable *decisions);
