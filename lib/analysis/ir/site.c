#include "analysis/ir/site.h"

static bool is_shown(const struct node *node, const struct entry *entry)
{
    const struct node *contract = node_within(node, NODE_CONTRACT);

    return node->source->audited && contract &&
           (!(contract->traits & IS_LIBRARY) || contract == entry->contract->node);
}

/* `node` lies in `frame`. */
static const struct node *site_from(const struct step *step, const struct frame *frame,
                                    const struct node *node)
{
    for (; frame->caller && !is_shown(node, step->entry); frame = frame->caller)
        node = frame->site;
    return node;
}

const struct node *step_site(const struct step *step)
{
    return site_from(step, step->frame, step->node);
}

bool frame_runs_within(const struct frame *frame, const struct frame *outer)
{
    while (frame && frame != outer)
        frame = frame->caller;
    return frame != NULL;
}

const struct node *step_site_with(const struct step *step, const struct step *other)
{
    const struct frame *frame = step->frame;
    const struct node *node = step->node;

    for (; frame->caller && !frame_runs_within(other->frame, frame); frame = frame->caller)
        node = frame->site;
    return site_from(step, frame, node);
}

/* A dependency may leave the check of the caller to a hook, as UUPS does. */
static const struct node *empty_hook_in(const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        if (frame->function->source->audited && frame->function->kind == NODE_FUNCTION &&
            frame->function->body->kind == NODE_BLOCK && !frame->function->body->items->len)
            return frame->function;
    return NULL;
}

/* The step's place in the outermost function that is audited; or NULL. */
static const struct node *outermost_shown(const struct step *step)
{
    const struct node *node = step->node, *found = NULL;

    for (const struct frame *frame = step->frame; frame; node = frame->site, frame = frame->caller)
        if (is_shown(node, step->entry))
            found = node;
    return found;
}

const struct node *step_entry_site(const struct step *step)
{
    const struct node *site = step_site_with(step, step->entry->steps->pdata[0]);

    if (site->source->audited)
        return site;

    const struct node *hook = outermost_shown(step);
    if (!hook)
        hook = empty_hook_in(step->entry);
    return hook ? hook : site;
}

const char *step_text(const struct step *step)
{
    return node_text(step_site(step));
}
