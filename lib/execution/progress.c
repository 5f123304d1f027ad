#include "execution/progress.h"

#include <stdio.h>
#include <unistd.h>

void progress_show(const char *label, double done)
{
    static const char full[] = "##############################";
    const int width = sizeof full - 1;

    if (!isatty(STDERR_FILENO))
        return;
    if (done < 0)
        fprintf(stderr, "\033[K%s\r", label);
    else
        fprintf(stderr, "\033[K%s [%-*.*s] %.0f%%\r", label, width, (int)(done * width), full,
                100 * done);
}

void progress_hide(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\033[K", stderr);
}
