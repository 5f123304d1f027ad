/* Appending text to Markdown so that it stays text. */
#pragma once

#include <glib.h>

/* One line that is safe for a terminal already. */
void markdown_text(GString *out, const char *text);

/* Any text, as one line. */
void markdown_untrusted(GString *out, const char *text);

/* The same, but `names in backquotes` stay code, in which nothing is markup. */
void markdown_prose(GString *out, const char *text);

/* Prose in a table. */
void markdown_cell(GString *out, const char *text);

/* Each line is escaped by itself, and `line_break` goes between them. */
void markdown_lines_of(GString *out, const char *text, void (*add_line)(GString *, const char *),
                       const char *line_break);

/* Whole blocks. Each is left out if there is no text. `lead` is markup. */
void markdown_item(GString *out, const char *label, const char *text);
void markdown_paragraph(GString *out, const char *lead, const char *text);
void markdown_description(GString *out, const char *lead, const char *text);

void markdown_solidity(GString *out, const char *code);
