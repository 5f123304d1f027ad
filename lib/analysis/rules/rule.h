/* What a rule is, and how it reports.
 *
 * The file rules/GROUP/NAME.c holds the function rule_NAME. It is shown each entry of each
 * most derived contract. The file lib/data/checks/CHECK.md gives the findings of a check their type
 * and impact, so a rule that tells grave cases from mild has several checks. auditai-ir(7) writes a
 * rule from start to end. */
#pragma once

#include "analysis/program/program.h"
#include "stream/json.h"

struct audit;

/* The Makefile makes EACH_RULE from the names of the files in the groups' folders. */
#define RULE(name) void rule_##name(struct audit *audit, const struct entry *entry);
EACH_RULE
#undef RULE

/* Reports `step`, at `site` or if that is NULL at step_site(step). The evidence starts with the
 * entry and the calls that lead from it. Gives NULL, which audit_evidence accepts, for a site
 * outside the audited files or one already reported by this check; the earlier finding then
 * affects this step's contract too. */
cJSON *audit_report(struct audit *audit, const char *check, const struct step *step,
                    const struct node *site, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Whether an earlier rule has reported the present entry. Rules run in the order of their paths. */
bool audit_has_reported(const struct audit *audit);

/* Takes the last report for the cause of all else of its type in the same entry. Those findings
 * become lines of its evidence. */
void audit_blame(struct audit *audit);

/* Adds a line of evidence, at step_site(step). Add them in the order of the attack. */
void audit_evidence(cJSON *finding, const struct step *step, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same for a place that is no step of the model. Nothing is added for NULL. */
void audit_evidence_at(cJSON *finding, const struct node *node, const char *note);

/* The findings of the rules in a program, as a JSON array of {check, location, description,
 * evidence, affects}. `cut` is as for note_cut. */
cJSON *audit_program(struct program *program, cJSON *cut);
