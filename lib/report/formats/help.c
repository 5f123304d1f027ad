#include "report/formats/help.h"

#include "explain/topic.h"
#include "report/claims.h"
#include "stream/taxonomy.h"
#include "sys/text.h"

struct help {
    const char *fix;
    cJSON *topics; /* an object, by the name of the check */
};

struct help *help_new(const char *type)
{
    const struct bug_type *known = taxonomy_type(type);
    struct help *help = g_new(struct help, 1);

    *help =
        (struct help){known ? known->fix : "See the message of each result.", cJSON_CreateObject()};
    return help;
}

void help_free(struct help *help)
{
    cJSON_Delete(help->topics);
    g_free(help);
}

void help_add_finding(struct help *help, const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);

    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim_is_explained(claim) && !json_get(help->topics, claim->check))
            cJSON_AddItemToObject(help->topics, claim->check,
                                  topic_of_check(claim->family, claim->check));
    }
}

char *help_print(const struct help *help, enum page_style style)
{
    g_autoptr(GString) text = g_string_new(help->fix);
    g_autoptr(cJSON) topics = cJSON_Duplicate(help->topics, true);

    for (cJSON *topic = topics->child; topic && style == PAGE_TEXT; topic = topic->next)
        json_remove(topic, "example");
    if (topics->child)
        page_explain(g_string_append(text, "\n\n"), topics, style);
    return text_printable(text->str);
}
