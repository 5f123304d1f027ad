/* From a name as a user types it to topics. With a `family`, only its checks count. With NULL, the
 * checks of all families and the types do. */
#pragma once

#include "stream/json.h"

/* An array, which may be empty, or hold checks of the same name in several families. */
cJSON *topics_named(const char *name, const char *family);

/* A few known names that are close to this one, the closest first, as "a, b, c"; or NULL. */
char *names_near(const char *name, const char *family);
