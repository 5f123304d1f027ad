/* An evaluation as a table for people. */
#pragma once

#include "evaluation/evaluation.h"

/* Prints the `evaluation` records as a table. */
void evaluation_print(const GPtrArray *results);
