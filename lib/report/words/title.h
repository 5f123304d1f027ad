/* A finding in one line. */
#pragma once

#include "report/report.h"

/* What and where, with names in backquotes: "Anyone can destroy the contract in `Bank.close`". */
char *say_title(const struct entry *entry);
