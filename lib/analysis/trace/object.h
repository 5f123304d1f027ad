/* Memory has objects: a struct, an array or a string is one object under all its names.
 *
 * A variable holds a reference, and each path holds what every object contains there. Contents are
 * ordinary values with no references in them, so a write also renews each object that holds the
 * written one. Where it is unsure whether two objects are one, a write to either may change both.
 * References stay within the tracer: one that reached a step would be an unknown value. */
#pragma once

#include "analysis/trace/tracer.h"

/* Objects of two families never overlap. */
struct family {
    GPtrArray *objects;
    bool is_tangled; /* an object has been stored in another, so two parts may be one */
};

struct object {
    unsigned index; /* in path.heap */
    const char *type;
    const struct value *reference;
    const struct value *key; /* by which it was taken from another object, or NULL */
    bool is_new;             /* it was allocated, and is none of the objects made before it */
    struct family *family;
    GPtrArray *holders, *parts; /* of struct link */
    unsigned round;             /* of the last write that changed it */
    const struct value *last_key;
};

/* That one object is, or may be, a part of another. */
struct link {
    struct object *whole, *part;
    const struct value *key;
    const struct step *since; /* it is sure wherever this step dominates; NULL once in doubt */
};

/* object.c */
struct object *object_new(struct tracer *tracer, const char *type, const struct value *contents);
const struct value **held_by(const struct path *path, const struct object *object);
void unite(struct object *one, struct object *other);
void doubt_links(struct object *whole, const struct value *key); /* NULL for any key */

/* Leaves what a family contains unknown, but computed from the old contents and `cause`. */
void blur(struct tracer *tracer, const struct node *node, const struct family *family,
          const struct value *cause);
