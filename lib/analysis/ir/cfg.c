#include "analysis/ir/cfg.h"

bool step_reaches(const struct step *from, const struct step *to)
{
    size_t words = from->entry->steps->len / 64 + 1;

    return from->entry == to->entry &&
           (from->entry->reach[from->index * words + to->index / 64] >> to->index % 64 & 1);
}

bool steps_share_path(const struct step *one, const struct step *other)
{
    return one == other || step_reaches(one, other) || step_reaches(other, one);
}

bool step_dominates(const struct step *earlier, const struct step *later)
{
    while (later && later->index > earlier->index)
        later = later->dominator;
    return later == earlier;
}

bool step_reaches_avoiding(const struct step *from, const struct step *to, step_test *blocks,
                           const void *context)
{
    if (!step_reaches(from, to))
        return false;

    g_autofree bool *seen = g_new0(bool, from->entry->steps->len);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)from);
    while (pending->len) {
        const struct step *step = g_ptr_array_steal_index(pending, pending->len - 1);

        for (int i = 0; i < 2 && step->successors[i]; i++) {
            const struct step *next = step->successors[i];

            if (next == to)
                return true;
            if (!seen[next->index] && !blocks(next, context))
                g_ptr_array_add(pending, (void *)next);
            seen[next->index] = true;
        }
    }
    return false;
}

bool step_in_loop(const struct step *step, const struct step *head)
{
    while (step && step != head)
        step = step->loop;
    return step != NULL;
}

static bool is_step(const struct step *step, const void *other)
{
    return step == other;
}

bool step_reaches_without(const struct step *from, const struct step *to,
                          const struct step *avoided)
{
    return step_reaches_avoiding(from, to, is_step, avoided);
}

static bool is_outside(const struct step *step, const void *head)
{
    return !step_in_loop(step, head);
}

bool step_leads_to_next_round(const struct step *step, const struct step *head)
{
    return step_reaches_avoiding(step, head, is_outside, head);
}
