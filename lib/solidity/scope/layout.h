/* What a file or folder is for, going by its project's manifest and by custom. */
#pragma once

#include "solidity/project.h"

/* In order of their distance from an audit. */
enum role {
    ROLE_OWN,
    ROLE_STRAY, /* a file that its project does not build: outside its sources, or skipped */
    ROLE_TEST,  /* scripts and mocks too */
    ROLE_DEPENDENCY,
    ROLE_CLUTTER, /* hidden or generated */
};

/* Nothing above `project` counts, so a checkout may lie in a folder named lib or test. */
struct entry {
    const char *path, *name;
    const struct folder *parent, *project;
};

enum role role_of_folder(const struct entry *entry);
enum role role_of_file(const struct entry *entry);
