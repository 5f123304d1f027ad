#include "engines/aderyn_stage.h"

#include "engines/aderyn_adapt.h"
#include "sys/error.h"
#include "sys/list.h"

#include <errno.h>
#include <string.h>

static bool put(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);

    if (g_mkdir_with_parents(parent, 0700) < 0)
        return fail(error, "cannot make %s: %s", parent, g_strerror(errno));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

/* Spoils each occurrence of a word, and moves no offset. */
static void spoil(char *text, const char *word)
{
    while ((text = strstr(text, word)))
        *text = '_';
}

static bool put_sources(const struct task *task, const char *project, bool only_stub,
                        GError **error)
{
    FOR_EACH (const struct source, source, task->sources) {
        g_autofree char *text = g_strdup(source->text);

        spoil(text, "aderyn-ignore");
        spoil(text, "aderyn-fp");
        if (only_stub)
            spoil(text, "pragma");
        if (!put(project, source->name, text, error))
            return false;
    }
    /* Aderyn panics on a file that is hidden, or that a .gitignore above the stage covers. */
    return put(project, ".ignore", "!*\n", error);
}

static bool put_answers(const struct task *task, const char *stage, const char *claimed,
                        GError **error)
{
    g_autoptr(cJSON) output = json_parse(task->unit->output->str, task->unit->output->len, error);
    g_autoptr(GString) sections = g_string_new(NULL);
    g_autoptr(GString) standard = g_string_new("{\"sources\":{");
    g_autofree char *version = g_strdup_printf("Version: %s+commit.00000000.Linux.g++\n", claimed);

    if (!output)
        return false;
    aderyn_adapt(output);
    FOR_EACH (const struct source, source, task->sources) {
        const cJSON *compiled = json_get(json_get(output, "sources"), source->name);
        g_autofree char *text = json_print(json_get(compiled, "ast"));

        g_string_append_printf(sections, "======= %s =======\n%s\n", source->name, text);
        g_string_append_printf(standard, "\"%s\":{\"id\":%d,\"ast\":%s},", source->name,
                               json_int(compiled, "id"), text);
    }
    g_string_append(g_string_truncate(standard, standard->len - 1), "}}");
    return put(stage, "version", version, error) && put(stage, "sections", sections->str, error) &&
           put(stage, "standard-json", standard->str, error);
}

bool aderyn_stage(const struct task *task, const char *stage, bool only_stub, GError **error)
{
    g_autofree char *project = g_build_filename(stage, "project", NULL);

    return put_sources(task, project, only_stub, error) &&
           put_answers(task, stage, only_stub ? STUB_VERSION : task->unit->version, error);
}
