/* What can happen while an external call has control: who runs, and which ways back in are shut. */
#pragma once

#include "analysis/ir/ir.h"

/* The time during which one call has control. */
typedef struct window Window;

/* A lock that anyone with less than this access can release is no lock. Below
 * ACCESS_PRIVILEGED, which proofs ask for, a lock that holds data is presumed to work. */
struct window *window_new(const struct step *call, enum access trusted);
void window_free(struct window *window);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Window, window_free)

/* The check that makes a step of any entry fail during the window, or NULL. */
const struct step *window_shuts(struct window *window, const struct step *step);

/* The same for a lock per account or item, which shuts off only state under the same key. */
const struct step *window_shuts_key(const struct window *window, const struct value *state);

/* The write that takes a lock held during the window, or NULL. With a slot, a lock on that. */
const struct step *window_lock(const struct window *window, const struct slot *slot);

/* Whether the write takes or gives back a lock, sound or not: its entry sets the place to one fixed
 * value and then to another. */
bool write_is_locking(const struct step *write);

/* Whoever can run the initializer takes the contract over, and needs no reentrancy. So it is taken
 * to have run, and is neither a way out nor a way back in. */
bool entry_is_initializer(const struct entry *entry);
