/* A harm as a Foundry test: it fails while the harm can be done, and needs no forge-std. */
#pragma once

#include "execution/harm/harm.h"

/* A test imports each audited file by its name under this prefix, which foundry.toml remaps. */
#define AUDITED_PREFIX "audited/"

/* "Bank_withdraw". The harm's set-up must be trimmed. The caller frees each text. */
char *test_name(const struct harm *harm);
char *test_source(const struct harm *harm);

/* The file beside the tests that has the mocks for this compiler. */
const char *mocks_file_name(gint64 version);
