/* Which files a report may quote. A model or a user's engine can name any path, and reports get
 * published. */
#pragma once

#include "report/report.h"

/* Gives each entry its `source`, if that is Solidity and belongs to the entry's target. */
void sources_attach(const GPtrArray *entries, const struct coverage *coverage);
