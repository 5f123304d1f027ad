/* Topics as pages for a person. Each function appends to `out`, whose text may come from a user's
 * data and is not yet safe for a terminal. */
#pragma once

#include "stream/json.h"

enum page_style { PAGE_TEXT, PAGE_MARKDOWN };

/* Each topic in full. */
void page_explain(GString *out, const cJSON *topics, enum page_style style);

/* A line for each check, under the title of its type. The topics must be in order of type. */
void page_list(GString *out, const cJSON *topics);
