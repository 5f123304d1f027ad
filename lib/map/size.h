/* How much code there is to read. */
#pragma once

#include <stddef.h>

struct size {
    unsigned lines;
    unsigned sloc;     /* the lines that hold code */
    unsigned nsloc;    /* the same, with the header of a function taken for one line */
    unsigned comments; /* the lines that hold a comment, beside code or not */
};

struct size size_of(const char *text, size_t length);
