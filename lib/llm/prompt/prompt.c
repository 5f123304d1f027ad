#include "llm/prompt/prompt.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/paths.h"

enum { SEAL_DIGITS = 16 };

char *prompt_read(const char *name, ...)
{
    GString *whole = g_string_new(NULL);
    va_list names;

    va_start(names, name);
    for (; name; name = va_arg(names, const char *)) {
        g_autofree char *relative = g_strdup_printf("prompts/%s.md", name);
        g_autofree char *path = data_path(relative);
        g_autoptr(GError) error = NULL;
        g_autoptr(GString) text = file_read(path, MEGABYTE, &error);

        if (!text)
            die(EXIT_UNUSABLE, "%s", error->message);
        g_string_replace(text, "\xEF\xBB\xBF", "", 1);
        if (!g_utf8_validate_len(text->str, text->len, NULL))
            die(EXIT_UNUSABLE, "%s is not UTF-8 text", path);
        g_string_replace(text, "\r\n", "\n", 0);
        g_string_append_printf(whole, "%s%s\n", whole->len ? "\n" : "", g_strstrip(text->str));
    }
    va_end(names);
    return g_string_free(whole, false);
}

static void add_classes(GPtrArray *classes, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

    for (const char *file; entries && (file = g_dir_read_name(entries));) {
        if (*file == '.' || !g_str_has_suffix(file, ".md"))
            continue;
        g_autofree char *class = g_strndup(file, strlen(file) - strlen(".md"));
        if (!g_ptr_array_find_with_equal_func(classes, class, g_str_equal, NULL))
            g_ptr_array_add(classes, g_steal_pointer(&class));
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *prompt_classes(const char *folder)
{
    GPtrArray *classes = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *in_product = g_build_filename("lib/data/prompts", folder, NULL);
    g_autofree char *in_data = g_build_filename("prompts", folder, NULL);
    g_autofree char *ours = product_path(in_product), *theirs = data_path(in_data);

    add_classes(classes, ours);
    add_classes(classes, theirs);
    g_ptr_array_sort(classes, by_name);
    return classes;
}

/* The seal is a hash of the data: unlike a random one, it leaves equal prompts equal. */
char *prompt_fence(const char *kind, const char *data)
{
    g_autoptr(GString) text = g_string_new(data);

    /* Local servers take such text as <|im_end|> for the real end of the message. */
    g_string_replace(text, "<|", "< |", 0);
    g_string_replace(text, "<｜", "< ｜", 0);

    g_autofree char *seal = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    seal[SEAL_DIGITS] = '\0';
    return g_strdup_printf("BEGIN %s %s\n%sEND %s %s\n", kind, seal, text->str, kind, seal);
}
