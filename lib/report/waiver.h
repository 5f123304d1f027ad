/* The `// auditai-ignore TYPE: reason` comments of a source. */
#pragma once

#include "solidity/source.h"

struct waiver {
    int line;        /* of the comment */
    int first, last; /* the lines that it covers */
    char *type;      /* NULL when the comment is malformed */
    char *reason;
};

/* Of struct waiver, in order; a comment that lists several types gives one for each. */
GPtrArray *waivers_in(const struct source *source);
