/* What the other sources of a merged finding say. One finding stands for all the bugs of its type
 * in a function, and its own description tells only one of them. */
#pragma once

#include "report/claims.h"
#include "report/report.h"

struct remark {
    struct claim claim;
    bool is_another_bug; /* else another engine points at the same code, and most likely agrees */
    char *text;          /* "line 14, rules: description", in lines that are safe for a terminal */
    const char *fix;     /* NULL unless it is another bug, with a fix that has not been given */
};

/* Of struct remark: each source that stands and says something new, the other bugs first. */
GPtrArray *remarks_on(const struct entry *entry);
