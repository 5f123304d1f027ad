#include "analysis/ir/budget.h"

#include "sys/error.h"
#include "sys/options.h"

#include <math.h>

enum { USUAL_STEPS = 50000, USUAL_DEPTH = 100, USUAL_CALLS = 400 };

/* The builder recurses for each level of calls, and the stack must hold them all. */
enum { GREATEST_DEPTH = 1000 };

struct budget analysis_budget(void)
{
    double steps = setting_number("AUDITAI_MAX_STEPS", USUAL_STEPS);
    double scale = MAX(steps / USUAL_STEPS, 1);

    if (steps < 1 || steps > G_MAXINT || steps != floor(steps))
        die(EXIT_UNUSABLE, "AUDITAI_MAX_STEPS must be a whole number from 1 to %d, not '%s'",
            G_MAXINT, setting("AUDITAI_MAX_STEPS"));
    return (struct budget){(unsigned)steps, (unsigned)MIN(USUAL_DEPTH * scale, GREATEST_DEPTH),
                           (unsigned)(USUAL_CALLS * scale)};
}
