/* A progress bar on stderr, if that is a terminal. */
#pragma once

/* `done` is from 0 to 1, or negative for work of unknown length. */
void progress_show(const char *label, double done);
void progress_hide(void);
