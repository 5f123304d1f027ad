#include "solidity/path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_real(const char *path)
{
    return realpath(path, NULL);
}

char *path_place(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = path_real(folder);
    return real_folder ? path_join(real_folder, path_name(path))
                       : g_canonicalize_filename(path, NULL);
}

char *path_join(const char *folder, const char *relative)
{
    char *path = g_canonicalize_filename(relative, folder);
    /* POSIX lets "//" mean something else than "/", and GLib keeps it. */
    return path[1] == '/' ? memmove(path, path + 1, strlen(path)) : path;
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0)
        return NULL;
    return path[length] == '/' ? path + length + 1 : path[length] == '\0' ? path + length : NULL;
}

char *path_relative(const char *path, const char *folder)
{
    g_autofree char *shared = g_strdup(folder);
    GString *way = g_string_new(NULL);
    while (!path_within(path, shared) && path_go_up(shared))
        g_string_append(way, "../");
    g_string_append(way, path_within(path, shared));
    if (g_str_has_suffix(way->str, "/"))
        g_string_truncate(way, way->len - 1);
    return g_string_free(way->len ? way : g_string_append_c(way, '.'), false);
}

bool path_go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || path[1] == '\0')
        return false;
    slash[slash == path] = '\0';
    return true;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_passes(const char *path, const char *name)
{
    g_auto(GStrv) names = g_strsplit(path, "/", 0);
    return g_strv_contains((const char *const *)names, name);
}

bool path_has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && g_ascii_strcasecmp(path + length - wanted, extension) == 0;
}

bool folder_has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return access(path, F_OK) == 0;
}

char *checkout_around(const char *path)
{
    g_autofree char *folder = g_strdup(path);
    do {
        if (folder_has(folder, ".git"))
            return g_steal_pointer(&folder);
    } while (path_go_up(folder));
    return NULL;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_names(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return NULL;
    GPtrArray *names = paths_new();
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    closedir(listing);
    g_ptr_array_sort(names, by_bytes);
    return names;
}

GPtrArray *paths_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

bool paths_have(const GPtrArray *paths, const char *path)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)paths, path, g_str_equal, NULL);
}
