#include "solidity/imports/remapping.h"

#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

GPtrArray *remappings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)remapping_free);
}

/* Remappings match text, not folders, so a last slash matters. */
static char *anchor(const char *relative, const char *folder, bool is_folder)
{
    g_autofree char *path = path_join(folder, relative);
    return g_strconcat(path, is_folder && path[1] ? "/" : "", NULL);
}

static bool names_folder(const char *path)
{
    return *path == '\0' || g_str_has_suffix(path, "/") || strcmp(path, ".") == 0;
}

struct remapping *remapping_new(const char *context, const char *prefix, const char *target,
                                const char *folder)
{
    struct remapping *remapping = g_new(struct remapping, 1);
    remapping->context = *context ? anchor(context, folder, names_folder(context)) : g_strdup("");
    remapping->prefix = g_strdup(prefix);
    /* Foundry supplies the slash that "a/=lib/a" lacks. */
    remapping->target = anchor(target, folder, names_folder(target) || names_folder(prefix));
    return remapping;
}

struct remapping *remapping_parse(const char *text, const char *folder)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2)
        return NULL;

    const char *context = "";
    char *prefix = g_strstrip(sides[0]), *colon = strchr(prefix, ':');
    if (colon && !g_str_has_prefix(colon, "://")) {
        *colon = '\0';
        context = prefix;
        prefix = colon + 1;
    }
    return *prefix ? remapping_new(context, prefix, g_strstrip(sides[1]), folder) : NULL;
}

void remapping_free(struct remapping *remapping)
{
    if (!remapping)
        return;
    g_free(remapping->context);
    g_free(remapping->prefix);
    g_free(remapping->target);
    g_free(remapping);
}

static bool applies(const struct remapping *remapping, const char *importer, const char *import)
{
    return g_str_has_prefix(import, remapping->prefix) &&
           g_str_has_prefix(importer, remapping->context);
}

char *remapping_apply(const struct remapping *remapping, const char *importer, const char *import)
{
    if (!applies(remapping, importer, import))
        return NULL;
    g_autofree char *path =
        g_strconcat(remapping->target, import + strlen(remapping->prefix), NULL);
    return path_join("/", path);
}

static bool is_looser(const struct remapping *a, const struct remapping *b)
{
    size_t a_context = strlen(a->context), b_context = strlen(b->context);
    return a_context != b_context ? a_context < b_context : strlen(a->prefix) < strlen(b->prefix);
}

const struct remapping *remappings_choose(const GPtrArray *remappings, const char *importer,
                                          const char *import)
{
    const struct remapping *best = NULL;
    FOR_EACH (const struct remapping, remapping, remappings) {
        if (applies(remapping, importer, import) && !(best && is_looser(remapping, best)))
            best = remapping;
    }
    return best;
}
