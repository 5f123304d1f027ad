/* What the map calls things, in few enough words for a cell of a table. */
#pragma once

#include "analysis/ir/ir.h"
#include "map/phrase.h"

typedef struct names Names;

/* Of the contracts in a list of struct target. */
struct names *names_new(const GPtrArray *targets);
void names_free(struct names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

/* The deepest folder that holds every audited file, with its slash; or "". */
const char *names_folder(const struct names *names);

/* Its name. If an audited contract has that too, a part of its path comes first, as in "v2:Vault";
 * or for a dependency "imported:". The text lives as long as the process, as do those below. */
const char *contract_label(const struct names *names, const struct node *contract);

/* "Vault._burn", or the bare name at file level. */
const char *function_label(const struct node *function);

/* The entry's name; with the types of its parameters, if it is overloaded. */
const char *entry_label(const struct entry *entry);

/* The variable that a slot is a part of. In a namespace, that is a member of its struct. */
const struct slot *slot_variable(const struct slot *slot);

/* A text about the slot, without the struct of its namespace: "_owner" for "OwnableStorage._owner".
 * The slot may be NULL. */
const char *without_namespace(const char *text, const struct slot *slot);

/* The source of what a check tests: the first argument of a require, or the condition of an if. */
const struct node *check_condition(const struct step *check);

/* In a check that is written `msg.sender == account()`, the call; NULL in one of any other form. */
const struct node *compared_with_caller(const struct step *check);

/* A value that the step uses: as value_text has it if that is short, else as the call spells it. */
const char *value_label(const struct value *value, const struct step *step);

void set_location(cJSON *record, const struct node *node);

/* A new record of the kind "map". */
cJSON *map_record_new(const char *what, const char *name, const struct node *node);
