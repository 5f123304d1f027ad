/* The help for a group of findings of one type: the type's fix, and then the explanation of each
 * check of the rules that reported one of them. */
#pragma once

#include "explain/page.h"
#include "report/report.h"

struct help;

struct help *help_new(const char *type);
void help_free(struct help *help);

void help_add_finding(struct help *help, const struct entry *entry);

/* It is safe to print, and the caller frees it. Only Markdown has the examples. */
char *help_print(const struct help *help, enum page_style style);
