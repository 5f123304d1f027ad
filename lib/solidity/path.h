/* Arithmetic on paths. Unless said otherwise they are absolute, without `.`, `..` or a last slash,
 * and results are the caller's to free. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Any path with its links followed; NULL, with errno set, if it leads nowhere. */
char *path_real(const char *path);

/* Where any path lies, even if it is a link: its folder is made real, but not its last name. */
char *path_place(const char *path);

/* `relative` seen from `folder`, by the text alone. */
char *path_join(const char *folder, const char *relative);

/* The rest of `path` below `folder`, "" for the folder itself, else NULL. Points into `path`. */
const char *path_within(const char *path, const char *folder);

/* The way from `folder` to `path`, with `..` where needed; "." for no way at all. */
char *path_relative(const char *path, const char *folder);

/* Cuts off the last name. False at the top. */
bool path_go_up(char *path);

/* The last name of any path. Points into `path`. */
const char *path_name(const char *path);

/* Whether any of the names in a path is `name`. */
bool path_passes(const char *path, const char *name);

/* Whether any path ends in `extension`, such as ".sol", in whatever case. */
bool path_has_extension(const char *path, const char *extension);

bool folder_has(const char *folder, const char *name);

/* The nearest folder from `path` up that is a git checkout, or NULL. */
char *checkout_around(const char *path);

/* The names in a folder, sorted. NULL, with errno set, if it cannot be read. */
GPtrArray *folder_names(const char *folder);

/* An empty list that owns its strings, and a search of one. */
GPtrArray *paths_new(void);
bool paths_have(const GPtrArray *paths, const char *path);
