/* The conditions that an entry sets, apart from who calls it and whether the funds suffice. */
#pragma once

#include "analysis/ir/ir.h"

enum condition_kind {
    CONDITION_PAUSE,   /* an administrator's switch must be off */
    CONDITION_PERMIT,  /* or on */
    CONDITION_STATUS,  /* of the contract, an account or an item: a list, a phase, existence */
    CONDITION_TIME,    /* the clock against a stored time */
    CONDITION_MAXIMUM, /* an amount must not pass a setting */
    CONDITION_MINIMUM, /* or fall short of one */
};

struct condition {
    enum condition_kind kind;
    const struct step *check;
    const struct value *subject; /* the state that is tested, or another contract's answer */
};

/* Of struct condition. The caller frees the array. */
GArray *entry_conditions(const struct entry *entry);

/* The account or item that the condition is about, or NULL. */
const struct value *condition_key(const struct condition *condition);

/* The variable or the function that it asks. */
const char *condition_name(const struct condition *condition);

/* Whether the step cannot take effect unless the condition is checked. */
bool condition_guards(const struct condition *condition, const struct step *step);

/* Whether some check of the entry looks at what another entry's subject is read from. */
bool entry_tests(const struct entry *entry, const struct value *subject);

/* The same, for the account or item with this key. It may be NULL for any. */
bool entry_tests_for(const struct entry *entry, const struct value *subject,
                     const struct value *key);
