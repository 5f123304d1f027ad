#include "analysis/ast/named_type.h"

#include "sys/list.h"

#include <string.h>

static const struct node *declared_in(const struct node *scope, const char *name)
{
    const char *dot = strchr(name, '.');
    g_autofree char *first = g_strndup(name, strcspn(name, "."));

    FOR_EACH (const struct node, item, scope->items) {
        if (!g_str_equal(item->name, first))
            continue;
        if (dot && item->kind == NODE_CONTRACT)
            return declared_in(item, dot + 1);
        if (item->kind == NODE_STRUCT || item->kind == NODE_ENUM || item->kind == NODE_VALUE_TYPE)
            return item;
    }
    return NULL;
}

/* As in `OldInfo x` or `Old.Info x`, in a file that may have an Info of its own. */
static bool is_renamed(const struct node *user, const char *name)
{
    if (user->kind != NODE_VARIABLE || strchr(name, '.'))
        return false;

    g_autofree char *text = g_strndup(user->source->text + user->start, user->end - user->start);
    g_autofree char *pattern = g_strconcat("(?<![\\w$.])\\Q", name, "\\E(?![\\w$])", NULL);
    return !g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

const struct node *type_named(const struct ast *ast, const struct node *user, const char *name)
{
    g_autoptr(GPtrArray) visible = g_ptr_array_new();
    const struct source *hidden = is_renamed(user, name) ? user->source : NULL;

    g_ptr_array_add(visible, (void *)user->source);
    FOR_EACH (const struct source, source, visible) {
        FOR_EACH (const struct node, file, ast->files) {
            const struct node *found =
                file->source == source && source != hidden ? declared_in(file, name) : NULL;
            if (found)
                return found;
        }
        FOR_EACH (struct source, import, source->imports)
            if (!g_ptr_array_find(visible, import, NULL))
                g_ptr_array_add(visible, import);
    }
    return NULL;
}
