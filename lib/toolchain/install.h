/* The tools under AUDITAI_TOOLS: "slither", "aderyn", "revm" and "solc", a folder for each
 * version. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The version that lib/toolchain/versions gives under this name. The caller frees it. */
char *tool_listed_version(const char *tool);

/* The version of an engine to run: the listed one, or for an Aderyn that was not built here, that
 * of its makers' binary if it is installed. The caller frees it. */
char *tool_pinned_version(const char *tool);

/* A file in the tool's folder, installed or not; "" gives the folder. The caller frees it. */
char *tool_path(const char *tool, const char *version, const char *file);

bool tool_is_installed(const char *tool, const char *version);

/* Installs a tool unless it is there, waiting for any other process that is doing so. */
bool tool_install(const char *tool, const char *version, GError **error);

/* A file in lib/toolchain. The caller frees it. */
char *toolchain_path(const char *name);

/* The text of a file in lib/toolchain. Dies if it is missing. */
GString *toolchain_read(const char *name);

/* The lines of a file in lib/toolchain, without blank lines and comments. */
char **toolchain_lines(const char *name);

/* What best explains a tool's failure in its stderr, as one short line; "" if it said nothing. */
char *tool_last_words(const char *errors);

/* A program in an absolute folder of PATH, or NULL: "." there may well be the audited project. */
char *tool_on_path(const char *name);
