#include "compile/relatives.h"

#include "compile/compile.h"
#include "compile/plan.h"
#include "sys/list.h"

static GHashTable *set_of(const GPtrArray *paths)
{
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, path, paths)
        g_hash_table_add(set, path);
    return set;
}

static bool reaches_scope(const struct root *root, GHashTable *others)
{
    FOR_EACH (const struct source, source, root->closure) {
        if (source->audited && !g_hash_table_contains(others, source->path))
            return true;
    }
    return false;
}

static GPtrArray *relatives_in(const struct target *whole, const GPtrArray *out_of_scope)
{
    g_autoptr(GHashTable) others = set_of(out_of_scope);
    g_autoptr(GHashTable) related = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct source, source, whole->sources) {
        if (!source->audited || g_hash_table_contains(related, source->path))
            continue;
        g_autoptr(Root) root = root_new(source);
        if (reaches_scope(root, others)) {
            FOR_EACH (const struct source, member, root->closure)
                g_hash_table_add(related, member->path);
        }
    }
    GPtrArray *relatives = g_ptr_array_new();
    FOR_EACH (char, path, out_of_scope) {
        if (g_hash_table_contains(related, path))
            g_ptr_array_add(relatives, path);
    }
    return relatives;
}

/* A broken file outside the scope must not make the audit incomplete. Whether there was one. */
static bool drop_uncompiled(GPtrArray *relatives, const struct target *wider)
{
    g_autoptr(Build) build = compile_target(wider);
    g_autoptr(GHashTable) compiled = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct unit, unit, build->units) {
        FOR_EACH (const struct source, source, unit->sources)
            g_hash_table_add(compiled, source->path);
    }
    guint before = relatives->len;
    for (guint i = before; i-- > 0;) {
        if (!g_hash_table_contains(compiled, relatives->pdata[i]))
            g_ptr_array_remove_index(relatives, i);
    }
    return relatives->len < before;
}

struct target *target_with_relatives(const struct target *target)
{
    if (target->problem || !target->scope.out_of_scope->len)
        return NULL;
    g_autoptr(Target) whole = target_widened(target, target->scope.out_of_scope);
    g_autoptr(GPtrArray) relatives = relatives_in(whole, target->scope.out_of_scope);
    if (!relatives->len)
        return NULL;
    g_autoptr(Target) wider = target_widened(target, relatives);
    return drop_uncompiled(relatives, wider) ? target_widened(target, relatives)
                                             : g_steal_pointer(&wider);
}

void drop_out_of_scope(GPtrArray *findings, const struct target *target)
{
    g_autoptr(GHashTable) others = set_of(target->scope.out_of_scope);
    for (guint i = findings->len; i-- > 0;) {
        if (g_hash_table_contains(others, finding_location(findings->pdata[i]).file))
            g_ptr_array_remove_index(findings, i);
    }
}
