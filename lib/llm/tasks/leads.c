#include "llm/tasks/leads.h"

#include "analysis/rules/audit.h"
#include "llm/abridge.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "stream/stream.h"
#include "sys/list.h"

enum { MOST_LEADS = 20, LEAD_CHARACTERS = 400 };

static const struct piece *piece_holding(const struct part *part, struct location at)
{
    FOR_EACH (const struct piece, piece, part->own)
        if (piece->line <= at.line && at.line <= piece->end_line &&
            g_str_equal(piece->source->path, at.file))
            return piece;
    return NULL;
}

char *leads_in(struct inquiry *inquiry, const struct part *part)
{
    struct examination *examination = inquiry->data;
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;

    /* The rules tell their own failures, and here a failure only means fewer leads. */
    if (!examination->leads)
        cJSON_Delete(audit_target(inquiry->target, examination->leads = records_new()));
    FOR_EACH (const cJSON, finding, examination->leads) {
        struct location at = finding_location(finding);
        const struct piece *piece =
            finding_impact(finding) == IMPACT_LOW ? piece_holding(part, at) : NULL;

        if (!piece || ++count > MOST_LEADS || tokens_in(text->str) > inquiry->task_room / 5)
            continue;

        g_autofree char *file = abridge(piece->source->name, LEAD_CHARACTERS);
        g_autofree char *words = abridge(json_text(finding, "description"), LEAD_CHARACTERS);
        g_string_append_printf(text, "%s line %d: %s\n", file, at.line, words);
    }
    if (!text->len)
        return g_strdup("");

    g_autofree char *fenced = prompt_fence("LEADS", text->str), *use = prompt_read("leads", NULL);
    return g_strconcat(fenced, "\n", use, "\n", NULL);
}
