/* The folder of --tests: a Foundry project that `forge test` runs as it is. */
#pragma once

#include "execution/code/codebase.h"

struct test_folder;

/* Makes the folder. One that is neither empty nor from an earlier run is refused, so that none of
 * the user's files is lost. */
bool test_folder_check(const char *path, GError **error);

struct test_folder *test_folder_open(const char *path);

/* Writes one test, and gives its path. The caller frees that. */
char *test_folder_add(struct test_folder *folder, const struct codebase *codebase, const char *name,
                      const char *test, GError **error);

/* Writes foundry.toml, removes the tests of earlier runs, and frees the folder. */
bool test_folder_close(struct test_folder *folder, GError **error);
