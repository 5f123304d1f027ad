/* One reader for each kind of project file. Each adds what its text says to a manifest. */
#pragma once

#include "solidity/manifest.h"

void read_foundry(struct manifest *manifest, const char *text);
void read_hardhat(struct manifest *manifest, const char *text);
void read_brownie(struct manifest *manifest, const char *text);

/* The text of a further file, which is noted in the manifest; NULL, with a warning, on failure. */
GString *manifest_load(struct manifest *manifest, const char *path);

/* Adds to one of the manifest's lists a path as seen from its folder. */
void manifest_add_path(const struct manifest *manifest, GPtrArray *paths, const char *relative);
