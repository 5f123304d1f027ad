/* Cuts a world's set-up down to what one harm needs, so that its test is short. */
#pragma once

#include "execution/harm/harm.h"

/* Sets harm->set_up. */
void harm_trim_set_up(struct harm *harm);

/* What is unusual about the set-up that is left, such as "a token with hooks"; or NULL. */
const char *harm_assumption(const struct harm *harm);
