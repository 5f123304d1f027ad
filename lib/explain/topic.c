#include "explain/topic.h"

#include "stream/taxonomy.h"
#include "sys/list.h"

#include <string.h>

/* A user's taxonomy may give a check a type that it does not define. */
static void describe_type(cJSON *topic, const char *name)
{
    const struct bug_type unlisted = {.title = name}, *type = taxonomy_type(name);

    type = type ? type : &unlisted;
    json_set_string(topic, "type", name);
    json_set_string(topic, "type_title", type->title);
    json_set_string(topic, "swc", type->swc);
    json_set_string(topic, "cwe", type->cwe);
    json_set_string(topic, "title", type->title);
    json_set_string(topic, "fix", type->fix);
}

cJSON *topic_of_check(const char *family, const char *name)
{
    const struct check *check = taxonomy_check(family, name);
    if (!check)
        return NULL;

    cJSON *topic = cJSON_CreateObject();
    json_set_string(topic, "family", family);
    json_set_string(topic, "check", name);
    json_set_string(topic, "impact", impact_name(check->impact));
    describe_type(topic, check->type);
    if (check->explanation) {
        json_set_string(topic, "title", check->explanation->title);
        json_set_string(topic, "problem", check->explanation->problem);
        json_set_string(topic, "example", check->explanation->example);
        json_set_string(topic, "attack", check->explanation->attack);
        json_set_string(topic, "fix", check->explanation->fix);
        json_set_string(topic, "limits", check->explanation->limits);
    }
    if (check->fix)
        json_set_string(topic, "fix", check->fix);
    return topic;
}

cJSON *topic_of_type(const char *name)
{
    if (!taxonomy_type(name))
        return NULL;

    g_autoptr(GPtrArray) families = taxonomy_families();
    cJSON *topic = cJSON_CreateObject();
    describe_type(topic, name);
    cJSON *by_family = json_set(topic, "checks", cJSON_CreateObject());
    FOR_EACH (const char, family, families) {
        g_autoptr(GPtrArray) checks = taxonomy_checks(family);
        cJSON *names = NULL;

        FOR_EACH (const char, check, checks) {
            if (!g_str_equal(taxonomy_check(family, check)->type, name))
                continue;
            names = names ? names : cJSON_AddArrayToObject(by_family, family);
            json_append_string(names, check);
        }
    }
    return topic;
}

static int compare_types(const void *one, const void *other, void *family)
{
    return strcmp(taxonomy_check(family, *(char *const *)one)->type,
                  taxonomy_check(family, *(char *const *)other)->type);
}

cJSON *topics_of_family(const char *family)
{
    g_autoptr(GPtrArray) checks = taxonomy_checks(family);
    cJSON *topics = cJSON_CreateArray();

    g_ptr_array_sort_with_data(checks, compare_types, (char *)family); /* a stable sort */
    FOR_EACH (const char, check, checks)
        cJSON_AddItemToArray(topics, topic_of_check(family, check));
    return topics;
}
