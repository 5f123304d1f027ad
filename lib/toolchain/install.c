/* Finds installed tools, and leaves the installing to the script lib/toolchain/install. */
#include "toolchain/install.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/paths.h"
#include "sys/process.h"
#include "sys/text.h"

#include <string.h>

char *toolchain_path(const char *name)
{
    g_autofree char *relative = g_build_filename("lib/toolchain", name, NULL);

    return product_path(relative);
}

GString *toolchain_read(const char *name)
{
    g_autofree char *path = toolchain_path(name);
    g_autoptr(GError) error = NULL;
    GString *text = file_read(path, MEGABYTE, &error);

    if (!text)
        die(EXIT_UNUSABLE, "%s", error->message);
    return text;
}

char **toolchain_lines(const char *name)
{
    g_autoptr(GString) text = toolchain_read(name);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_strv_builder_add(kept, *line);
    return g_strv_builder_end(kept);
}

char *tool_listed_version(const char *tool)
{
    g_auto(GStrv) lines = toolchain_lines("versions");
    g_autofree char *prefix = g_strconcat(tool, "=", NULL);

    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, prefix))
            return g_strdup(*line + strlen(prefix));
    die(EXIT_UNUSABLE, "lib/toolchain/versions names no version of %s", tool);
}

char *tool_pinned_version(const char *tool)
{
    g_autofree char *version = tool_listed_version(tool);

    if (g_str_equal(tool, "aderyn") && !tool_is_installed(tool, version)) {
        g_autofree char *binary = tool_listed_version("aderyn-binary");

        if (tool_is_installed(tool, binary))
            return g_steal_pointer(&binary);
    }
    return g_steal_pointer(&version);
}

char *tool_path(const char *tool, const char *version, const char *file)
{
    g_autofree char *relative = g_strdup_printf("%s-%s/%s", tool, version, file);
    g_autofree char *path = tools_path(relative);

    return g_canonicalize_filename(path, NULL);
}

bool tool_is_installed(const char *tool, const char *version)
{
    g_autofree char *mark = tool_path(tool, version, "ready");

    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

bool tool_install(const char *tool, const char *version, GError **error)
{
    if (tool_is_installed(tool, version))
        return true;

    g_autofree char *script = toolchain_path("install");
    g_autofree char *folder = tool_path(tool, version, "");
    g_autoptr(Outcome) outcome = process_run(
        &(struct command){.argv = (const char *[]){script, tool, version, folder, NULL}});
    if (!outcome->failure)
        return true;

    g_autofree char *words = text_one_line(outcome->errors->str);
    return fail(error, "cannot install %s %s in %s: %s", tool, version, folder,
                *words ? words : outcome->failure);
}

char *tool_last_words(const char *errors)
{
    enum { MOST_CHARACTERS = 300 };
    g_autofree char *text = g_strchomp(text_printable(errors));
    /* Node and Rust put a backtrace or advice after the words that matter. */
    g_autoptr(GRegex) telling =
        g_regex_new("^FATAL ERROR: .*|panicked at .*\n.*|.*\\z", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(telling, text, 0, &match);

    g_autofree char *found = g_match_info_fetch(match, 0);
    g_autofree char *line = text_one_line(found);
    return g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), MOST_CHARACTERS));
}

char *tool_on_path(const char *name)
{
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);

    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);

        if (**folder == '/' && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}
