/* What takes an answer back. "Nothing found" and "false positive" hide bugs if they are wrong, so
 * they are believed only if all that stands beside them is known to be harmless. */
#pragma once

#include "stream/json.h"

enum member_role {
    MEMBER_HARMLESS, /* blank, agreeing that all is well, or listing what the model ruled out */
    MEMBER_REMARK,   /* the model's reasoning, or the name of what it read */
    MEMBER_ERROR,    /* says that the work failed */
    MEMBER_UNKNOWN,
};

/* Of a member of an object that is not the answer itself. */
enum member_role caveat_role(const cJSON *member);

/* Whether the words say that the task was declined, or could not be done. */
bool caveat_refuses(const char *words);

/* Whether the object gives one key two different values. */
bool caveat_repeats_key(const cJSON *object);
