/* The literal settings of a Hardhat or Truffle configuration, which is a program and is not run. */
#pragma once

#include <glib.h>

/* A string in the text. `key` names the objects around it too: ".config.paths.sources". */
struct literal {
    char *key, *value;
};

/* In the order of the text; an array gives one for each string. The list owns them. */
GPtrArray *script_literals(const char *text);
