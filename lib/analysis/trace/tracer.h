/* The tracer runs an entry once, on symbols, down both sides of every branch, and so makes its
 * graph. Where paths meet, the local variables that differ become merges. */
#pragma once

#include "analysis/budget.h"
#include "analysis/model.h"
#include "analysis/pool.h"

/* How many merges deep a pointer to storage or to a function is followed. */
enum { CHOICE_LIMIT = 8 };

/* Where control stands. `last` is NULL once no path leads there. */
struct path {
    struct step *last;
    GPtrArray *locals; /* of struct value: a stack of the variables of each activation */
    GPtrArray *heap;   /* of struct value: what each object in memory contains */
};

/* A function or modifier being traced. */
struct activation {
    struct frame *frame;
    unsigned base; /* of its variables in path.locals */
    struct path returned;
    struct path *broke, *continued; /* of the innermost loop */
    GPtrArray *memory;              /* the words that assembly has lately stored */
    struct activation *modified;    /* for a modifier, its function */
    unsigned next_modifier;
    GPtrArray *results; /* as in its frame, but with references */
};

struct tracer {
    struct contract *contract;
    struct entry *entry;
    struct pool *pool;
    struct path path, halted;
    struct activation *active;
    const struct step *loop;
    const struct value *zero;
    const struct value *reply;     /* of the last low-level call: its return data */
    GPtrArray *objects, *pointers; /* all in memory so far, and the addresses that assembly took */
    unsigned round;                /* counts the writes to memory */
    struct budget budget;
    unsigned effort; /* steps, frames and statements so far */
    unsigned depth;  /* of constants defined by constants */
};

/* path.c */

/* Gives back whether a limit is kept, and marks the entry as cut if it is not. */
bool within_limit(struct tracer *tracer, bool is_kept);
struct step *add_step(struct tracer *tracer, enum step_kind kind, const struct node *node,
                      const struct value *value);
void add_unknown(struct tracer *tracer, const struct node *node);
void assume(struct tracer *tracer, const struct node *node, const struct value *condition,
            bool truth);
struct path branch(struct tracer *tracer, const struct node *node, const struct value *condition);
void swap_path(struct tracer *tracer, struct path *other);
const struct value *merge_values(struct tracer *tracer, const struct value *one,
                                 const struct value *other);
void path_clear(struct path *path);
void rejoin(struct tracer *tracer, const struct node *node, struct path *other);
const struct value *either(struct tracer *tracer, const struct node *node, const struct value *here,
                           struct path *other, const struct value *there);
void leave_for(struct tracer *tracer, const struct node *node, struct path *destination);

/* symbol.c */
struct value *value_new(struct tracer *tracer, enum value_kind kind, const struct node *node,
                        const char *name, unsigned count, const struct value *const *operands);
const struct value *value_seal(struct value *value);
guint64 value_hash(const struct value *value, bool exact);
guint64 hash_mix(guint64 hash, guint64 part);
const struct value *unknown(struct tracer *tracer, const struct node *node);
const struct value *constant(struct tracer *tracer, const struct node *node, long double number);
const struct value *largest(struct tracer *tracer, const struct node *node); /* of its type */
long double read_number(const char *digits);
const struct value *literal(struct tracer *tracer, const struct node *node);
const struct value *global(struct tracer *tracer, const struct node *node, const char *name);
const struct value *operation(struct tracer *tracer, const struct node *node, const char *name,
                              unsigned count, const struct value *const *operands);
const struct value *operation_on(struct tracer *tracer, const struct node *node, const char *name,
                                 const GPtrArray *operands);
const struct value *binary(struct tracer *tracer, const struct node *node, const char *name,
                           const struct value *left, const struct value *right);
const struct value *convert(struct tracer *tracer, const struct node *node,
                            const struct value *value);
const struct value *component(struct tracer *tracer, const struct node *node,
                              const struct value *tuple, unsigned position);

#define OPERANDS(...)                                                                              \
    (sizeof((const struct value *[]){__VA_ARGS__}) / sizeof(const struct value *)),                \
        ((const struct value *[]){__VA_ARGS__})

/* storage.c */
bool is_place(const struct value *value);
const struct value *place_of_variable(struct tracer *tracer, const struct node *node,
                                      const struct node *variable);
const struct value *place_at(struct tracer *tracer, const struct node *node,
                             const struct value *position, const char *space);
const struct value *select_part(struct tracer *tracer, const struct node *node,
                                const struct value *whole, const char *member,
                                const struct value *key);
const struct node *field_at(const struct node *structure, unsigned position);
const struct value *load(struct tracer *tracer, const struct node *node, const struct value *place);
void store(struct tracer *tracer, const struct node *node, const struct value *place,
           const struct value *value);

/* object.c. A key is an index, or a member_key. `contents` leaves all but references as they are.
 */
bool type_is_in_memory(const char *type);
bool variable_holds_object(const struct node *variable);
bool holds_reference(const struct value *value);
const struct value *reference_to(struct tracer *tracer, const struct node *node,
                                 const struct value *value);
const struct value *contents(struct tracer *tracer, const struct value *value);
const struct value *member_key(struct tracer *tracer, const struct node *node, const char *name);
const struct value *read_part(struct tracer *tracer, const struct node *node,
                              const struct value *reference, const struct value *key);
void write_part(struct tracer *tracer, const struct node *node, const struct value *reference,
                const struct value *key, const struct value *value);
void adopt_part(struct tracer *tracer, const struct value *reference, const struct value *key,
                const struct value *part);
void blur_object(struct tracer *tracer, const struct node *node, const struct value *value,
                 const struct value *cause);
const struct value *merge_references(struct tracer *tracer, const struct value *here,
                                     struct path *other, const struct value *there);

/* pointer.c */
const struct value *address_of(struct tracer *tracer, const struct node *node,
                               const struct value *reference);
const struct value *free_memory(struct tracer *tracer, const struct node *node);
const struct value *object_at(struct tracer *tracer, const struct node *variable,
                              const struct value *address);
void overwrite(struct tracer *tracer, const struct node *node, const struct value *address,
               const struct value *size, const struct value *value);

/* carry.c. The first is called at a loop's head, and the second at the end of its body. */
GArray *carry_into_loop(struct tracer *tracer, const struct node *loop);
void carry_around(struct tracer *tracer, const GArray *carried);
bool may_write_memory(const struct tracer *tracer, const struct node *code);

/* expression.c. `refer` leaves what lies in storage as a place; `evaluate` reads it, unless it is
 * a struct, array or mapping; `copy` reads those too, and the objects in memory. */
const struct value *refer(struct tracer *tracer, const struct node *node);
const struct value *evaluate(struct tracer *tracer, const struct node *node);
const struct value *copy(struct tracer *tracer, const struct node *node);
const struct value *compose(struct tracer *tracer, const struct node *node, const GPtrArray *parts);
void reset(struct tracer *tracer, const struct node *variable);
const struct value **local(struct tracer *tracer, const struct node *variable);
void assign(struct tracer *tracer, const struct node *target, const struct value *value);
void assign_all(struct tracer *tracer, const GPtrArray *targets, const struct value *tuple);

/* statement.c */
void execute(struct tracer *tracer, const struct node *node);

/* inline.c */
void activate(struct tracer *tracer, struct activation *activation, const struct node *function,
              const struct node *site, GPtrArray *arguments);
void run_function(struct tracer *tracer, struct activation *function, unsigned first_modifier);
void deactivate(struct tracer *tracer, struct activation *activation);
GPtrArray *contents_of_all(struct tracer *tracer, const GPtrArray *values);
const struct value *skip_call(struct tracer *tracer, const struct node *site,
                              const GPtrArray *arguments, bool writes_memory);
GPtrArray *evaluate_arguments(struct tracer *tracer, const struct node *call,
                              const GPtrArray *parameters, const struct node *attached);
const struct value *call_internal(struct tracer *tracer, const struct node *site,
                                  const struct node *function, GPtrArray *arguments);

/* call.c, external.c, opcode.c */
const struct value *evaluate_call(struct tracer *tracer, const struct node *node);
const struct value *evaluate_opcode(struct tracer *tracer, const struct node *node);
const struct value *call_external(struct tracer *tracer, const struct node *node,
                                  const struct call *sketch);
const struct value *success_of(struct tracer *tracer, struct step *call);

/* entry.c, settle.c */
struct entry *trace_entry(struct contract *contract, enum entry_kind kind,
                          const struct node *function);
void settle_entry(struct entry *entry);
void settle_contract(struct contract *contract);
