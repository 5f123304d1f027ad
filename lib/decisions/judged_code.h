/* The code that a verdict rests on: the finding's function, with the modifiers and functions of
 * its file that it uses, however indirectly. Layout and comments do not count. */
#pragma once

#include "stream/record.h"

/* Its digest, which lasts until the process ends. NULL if the source is not at hand, or if the
 * finding lies in a declaration, whose text is a part of its id already. Decisions store it: the
 * recipe must never change. */
const char *judged_code(const cJSON *finding);
