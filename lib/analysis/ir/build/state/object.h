/* Memory has objects: a struct, an array or a string is one object under all its names.
 *
 * A variable holds a reference, and each path holds what every object contains there. Contents are
 * ordinary values with no references in them, so a write also updates each object that holds the
 * written one. Where it is unsure whether two objects are one, a write to either may change both.
 * References stay within the builder: one that reached a step would be an unknown value. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* An alias set: objects of two families never overlap. */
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

/* An object in a family of its own, with these contents on the current path. */
struct object *object_new(struct builder *builder, const char *type, const struct value *contents);

/* Where a path keeps the object's contents. They are NULL on a path that has not made it. */
const struct value **held_by(const struct path *path, const struct object *object);

/* Puts two objects in one family, since they may overlap. */
void unite(struct object *one, struct object *other);

/* Marks as unsure the parts that a write at this key may have replaced; with NULL, all parts. */
void doubt_links(struct object *whole, const struct value *key);

/* Leaves what a family contains unknown, but computed from the old contents and `cause`. */
void blur(struct builder *builder, const struct node *node, const struct family *family,
          const struct value *cause);

bool type_is_in_memory(const char *type);

bool variable_holds_object(const struct node *variable);

/* Whether the value is a reference, or a tuple with one in it. */
bool holds_reference(const struct value *value);

/* The value if it is a reference, and otherwise a reference to a new object that contains it. */
const struct value *reference_to(struct builder *builder, const struct node *node,
                                 const struct value *value);

/* What a reference's object contains on the current path. Any other value stays as it is. */
const struct value *contents(struct builder *builder, const struct value *value);

/* Here and below, a key is an index, or the name of a member as a string constant. */
const struct value *read_part(struct builder *builder, const struct node *node,
                              const struct value *reference, const struct value *key);

/* Also updates the objects that hold this one, and those that may be the same as it. */
void write_part(struct builder *builder, const struct node *node, const struct value *reference,
                const struct value *key, const struct value *value);

/* Records that the object of `part` is now the part at that key, under a second name. */
void adopt_part(struct builder *builder, const struct value *reference, const struct value *key,
                const struct value *part);

/* As blur, for the family of a reference. It does nothing for any other value. */
void blur_object(struct builder *builder, const struct node *node, const struct value *value,
                 const struct value *cause);

/* A variable that names one object here and another on the other path names, after the join, a
 * third that may be either. */
const struct value *phi_of_references(struct builder *builder, const struct value *here,
                                      struct path *other, const struct value *there);
