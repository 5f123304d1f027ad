#include "solidity/config/tree.h"

cJSON *tree_put(cJSON *object, const char *key, cJSON *value)
{
    if (!value || !cJSON_IsObject(object) || cJSON_GetArraySize(object) >= TREE_MEMBER_LIMIT) {
        cJSON_Delete(value);
        return NULL;
    }
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemToObject(object, key, value);
    return value;
}

cJSON *tree_branch(cJSON *object, const char *key)
{
    cJSON *member = json_get(object, key);
    return cJSON_IsObject(member) ? member : tree_put(object, key, cJSON_CreateObject());
}

GPtrArray *tree_strings(const cJSON *value)
{
    GPtrArray *strings = g_ptr_array_new();
    if (cJSON_IsString(value))
        g_ptr_array_add(strings, value->valuestring);
    for (const cJSON *item = cJSON_IsArray(value) ? value->child : NULL; item; item = item->next) {
        if (cJSON_IsString(item))
            g_ptr_array_add(strings, item->valuestring);
    }
    return strings;
}
