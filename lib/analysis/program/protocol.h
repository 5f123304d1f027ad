/* The whole protocol: one object that owns the models of all of a project's contracts.
 *
 * A large target is compiled in several units, and an audit of one file has the rest of its project
 * around it. Each unit is read, and each file from outside the target compiled, on first need. */
#pragma once

#include "analysis/program/program.h"
#include "compile/compile.h"

typedef struct protocol Protocol;

/* A contract of the project that may stand behind a type. */
struct implementer {
    struct program *program;
    const struct node *node;
    bool inherits; /* the type, rather than only having functions of the same names */
};

/* The target and its build must outlive it. */
struct protocol *protocol_new(const struct target *target, const struct build *build);
void protocol_free(struct protocol *protocol);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Protocol, protocol_free)

/* One unit as a part of the protocol, which keeps it. NULL if its syntax tree cannot be read. */
struct program *protocol_program(struct protocol *protocol, const struct unit *unit,
                                 GError **error);

/* Of struct implementer: the candidates of catalog_implementers for a type that `program` declares.
 * It is empty if one of them does not compile, since that one might do anything. */
const GPtrArray *protocol_implementers(struct program *program, const struct node *type);

/* Whether a candidate has failed to compile. The cause may pass, so no result should be kept. */
bool protocol_has_gaps(const struct protocol *protocol);

/* Adds the files beyond the unit that its calls may lead to. */
void protocol_add_to_key(struct protocol *protocol, const struct unit *unit, GChecksum *key);
