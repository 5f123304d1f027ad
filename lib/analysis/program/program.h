/* The code that one compiler run has read, and the models of all its contracts.
 *
 * A model is built when it is first asked for, and lasts as long as the program. So a rule that is
 * shown one contract can look into any other, through `contract->program`. */
#pragma once

#include "analysis/ir/ir.h"

typedef struct program Program;

struct program {
    struct ast *ast;
    GHashTable *contracts; /* a contract's node -> its struct contract */
    GHashTable *functions; /* a contract's node -> (a function's node -> a struct contract) */
    GHashTable *resolutions, *summaries; /* kept for resolve.h and summaries.h */
    struct protocol *protocol; /* that it is a part of; or NULL, and no type has implementers */
};

/* Takes the tree. */
struct program *program_new(struct ast *ast);
void program_free(struct program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* The contract as it would be deployed, with all that it inherits. */
const struct contract *program_contract(struct program *program, const struct node *contract);

/* One function of a contract, or for NULL its constructor. It is modelled alone, which is cheap but
 * leaves out who may call it. */
const struct entry *program_function(struct program *program, const struct node *contract,
                                     const struct node *function);
