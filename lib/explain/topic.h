/* A topic is all that is known of one check or one type, as the JSON object that
 * auditai-explain(1) defines. A list of topics is a JSON array, or the values of an object. The
 * caller owns each result. */
#pragma once

#include "stream/json.h"

/* NULL for a name that the taxonomy lacks. */
cJSON *topic_of_check(const char *family, const char *name);
cJSON *topic_of_type(const char *name);

/* Every check of the family, in order of type and then of name. */
cJSON *topics_of_family(const char *family);
