/* The phrases that all formats share. Each is a new string: one line, safe for a terminal, and not
 * yet escaped for any markup. Those marked "or NULL" give it when there is nothing to say. Those
 * marked "in lines" may hold newlines, which each format must keep in its own safe way. */
#pragma once

#include "report/report.h"

/* For readers who get the report without the manual. */
#define SUPPORT_NOTE                                                                               \
    "Support counts the engines that agree, out of those that completed and can detect that type " \
    "of bug."
#define CONFIDENCE_NOTE                                                                            \
    "Confidence is the share of all engine families that agree, whether they ran or not; it is "   \
    "not a probability."
#define METHOD_NOTE                                                                                \
    "AuditAI " AUDITAI_VERSION " ran independent engines on the code and merged their findings. "  \
    "Automated analysis misses some bugs and reports some that are not real."

/* A path as a reader knows it: without the staging folder, or the folders that it shares with
 * `home`. Unlike the rest, it is not a copy. */
const char *say_path(const char *home, const char *path);

/* "3 findings in Bank.sol: 1 high, 2 low". An incomplete audit is never said to have none. */
char *say_verdict(const struct report *report);

/* "12 informational, 1 rejected", or NULL. */
char *say_folded(const struct report *report);

/* "2 findings reach --fail-on high", or NULL. */
char *say_gate(const struct report *report);

/* "src/Bank.sol:14", or for a file out of a saved explorer reply "src/Bank.sol:14 of reply.json".
 */
char *say_place(const struct entry *entry);

/* "Bank.withdraw", or NULL. */
char *say_scope(const struct entry *entry);

/* "reentrancy, SWC-107, CWE-841" */
char *say_classes(const struct entry *entry);

/* "Reentrancy [reentrancy, SWC-107, CWE-841]" */
char *say_type(const struct entry *entry);

/* "rules, slither" */
char *say_families(const struct entry *entry);

/* Why it is folded, as in "rejected: the call is static", or NULL. */
char *say_standing(const struct entry *entry);

/* The description of a finding or of a claim, in lines, without the blank ones. */
char *say_description(const struct entry *entry, const cJSON *record);

/* "Pool, Vault": the contracts that it affects, or NULL if that is only the one it lies in. */
char *say_affected(const struct entry *entry);

/* What the verifier said of a finding that it let stand, or NULL. */
char *say_verification(const struct entry *entry);

/* The titles and ids of its knowledge sources, or NULL. */
char *say_knowledge(const struct entry *entry);

/* "auditai explain no-deadline", with each check of the rules that reported it, or NULL. */
char *say_explain_command(const struct entry *entry);

/* The audited files, and the targets that list none. */
GPtrArray *say_scope_files(const struct report *report);

/* The paths that the targets name as not audited, such as tests, or NULL. */
char *say_left_out(const struct report *report);

/* "ok", or for several targets "ok on 70, skipped on 6 (reason)", in lines. */
char *say_outcome(const struct report *report, const struct family_summary *family);

/* Whether it did nothing, for want of a model. That is the auditor's business, not a client's. */
bool family_lacked_a_model(const struct family_summary *family);

/* A line for each: "Broken: The shares add up to the total.", or "Broken in Vault.sol: ...". */
GPtrArray *say_invariants(const struct report *report);

#define INVARIANTS_NOTE                                                                            \
    "A model stated these invariants and checked them by reading the code. They are not proved."

/* A list with an item for each target and cause, in lines: "Bank.sol: rules failed: reason". */
GPtrArray *say_failures(const struct report *report);

/* Requests, tokens and cost, or NULL. */
char *say_usage(const struct usage *usage);

struct step {
    const char *file; /* as in the record */
    int line;
    char *place; /* "line 14" in the finding's own file, else "Other.sol:3" */
    char *note;
};

/* Of struct step: the finding's evidence, or else that of the first source that has any. */
GPtrArray *steps_of(const struct entry *entry);

/* The same for one claim's own evidence. */
GPtrArray *steps_of_claim(const struct entry *entry, const cJSON *claim);
