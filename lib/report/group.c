#include "report/group.h"

#include "sys/list.h"

GPtrArray *group_by(const GPtrArray *items, group_key *key_of, const void *context)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (void, item, items) {
        char *key = key_of(item, context);
        GPtrArray *group = g_hash_table_lookup(by_key, key);

        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
        }
        g_hash_table_insert(by_key, key, group);
        g_ptr_array_add(group, item);
    }
    return groups;
}
