/* Untrusted text of any length, made fit to quote within a sentence. */
#pragma once

/* One printable line of at most `characters`, and "..." if there was more. */
char *abridge(const char *text, long characters);
