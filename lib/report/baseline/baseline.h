/* The findings of an earlier audit, against which later ones are known or new. */
#pragma once

#include <glib.h>

typedef struct baseline Baseline;

struct baseline *baseline_read(const char *path, GError **error);

/* Takes the records. */
struct baseline *baseline_new(GPtrArray *records, GError **error);

void baseline_free(struct baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* Sets `known` on each finding among the records that the baseline accounts for. */
void baseline_mark(const struct baseline *baseline, const GPtrArray *records);

/* Adds a `fixed` record for each finding of the baseline that is gone, in place of any that the
 * records had. */
void baseline_add_fixed(const struct baseline *baseline, GPtrArray *records);
