/* Memory has objects: a struct, an array or a string is one object under all its names.
 *
 * A variable holds a reference, and each path holds what every object contains there. Contents are
 * ordinary values with no references in them, so a write also renews each object that holds the
 * written one. Where it is unsure whether two objects are one, a write to either may change both.
 * References stay within the builder: one that reached a step would be an unknown value. */
#pragma once

#include "analysis/ir/build/state/builder.h"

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

struct object *object_new(struct builder *builder, const char *type, const struct value *contents);
const struct value **held_by(const struct path *path, const struct object *object);
void unite(struct object *one, struct object *other);
void doubt_links(struct object *whole, const struct value *key); /* NULL for any key */

/* Leaves what a family contains unknown, but computed from the old contents and `cause`. */
void blur(struct builder *builder, const struct node *node, const struct family *family,
          const struct value *cause);

/* A key is an index, or the name of a member as a string constant. `contents` leaves all but
 * references as they are.
 */
bool type_is_in_memory(const char *type);

bool variable_holds_object(const struct node *variable);

bool holds_reference(const struct value *value);

const struct value *reference_to(struct builder *builder, const struct node *node,
                                 const struct value *value);

const struct value *contents(struct builder *builder, const struct value *value);

const struct value *read_part(struct builder *builder, const struct node *node,
                              const struct value *reference, const struct value *key);

void write_part(struct builder *builder, const struct node *node, const struct value *reference,
                const struct value *key, const struct value *value);

void adopt_part(struct builder *builder, const struct value *reference, const struct value *key,
                const struct value *part);

void blur_object(struct builder *builder, const struct node *node, const struct value *value,
                 const struct value *cause);

const struct value *merge_references(struct builder *builder, const struct value *here,
                                     struct path *other, const struct value *there);
