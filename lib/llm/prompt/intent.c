#include "llm/prompt/intent.h"

#include "solidity/manifest.h"
#include "solidity/path.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/text.h"

#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 20 };

/* The short ones first, since the end may be cut. */
static const char *const kinds[] = {"known[-_ ]?issues", "invariants", "(out[-_]of[-_])?scope",
                                    "readme"};

/* A link in someone else's repository could lead to any file of this machine. */
static void append_file(GString *intent, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct stat about;

    if (lstat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size > LARGEST_FILE)
        return;

    g_autoptr(Source) file = source_read(path, NULL);
    if (!file)
        return;
    g_string_append_printf(intent, "File: %s\n", name);
    for (int number = 1; number <= source_line_count(file); number++) {
        g_autofree char *line = source_line(file, number), *shown = text_one_line(line);

        if (*shown)
            g_string_append_printf(intent, "%s\n", shown);
    }
}

/* The README beside a lone file may be about anything. */
static bool is_a_project(const struct target *target)
{
    return g_file_test(target->name, G_FILE_TEST_IS_DIR) || folder_is_marked(target->root);
}

char *intent_of(const struct target *target)
{
    GString *intent = g_string_new(NULL);
    bool is_wanted = !setting_is_on("AUDITAI_NO_DOCS") && !target->problem && is_a_project(target);
    g_autoptr(GPtrArray) names = is_wanted ? folder_names(target->root) : NULL;

    for (size_t i = 0; names && i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *pattern = g_strdup_printf("^%s(\\.md|\\.txt)?\\z", kinds[i]);

        FOR_EACH (const char, name, names)
            if (g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
                append_file(intent, target->root, name);
    }
    return g_string_free(intent, false);
}
