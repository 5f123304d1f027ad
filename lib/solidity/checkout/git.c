/* Only plumbing is used. A checkout, an archive, a diff or a status would run filters or hooks. */
#include "solidity/checkout/git.h"

#include "solidity/path.h"
#include "sys/arguments.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/process.h"

#include <stdio.h>
#include <string.h>

static char **environment(void)
{
    /* In a hook, these name the repository that is being committed to. */
    static const char *const dropped[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                          "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
    /* A partial clone fetches what it lacks, by whatever command its configuration names. */
    static const char *const set[][2] = {{"GIT_ALLOW_PROTOCOL", ""},
                                         {"GIT_NO_LAZY_FETCH", "1"},
                                         {"GIT_NO_REPLACE_OBJECTS", "1"},
                                         {"GIT_OPTIONAL_LOCKS", "0"},
                                         {"LC_ALL", "C"}};
    char **variables = g_get_environ();

    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        variables = g_environ_unsetenv(variables, dropped[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(set); i++)
        variables = g_environ_setenv(variables, set[i][0], set[i][1], true);
    return variables;
}

static struct outcome *run(const char *top, const char *input, const char *const *arguments)
{
    g_autoptr(GPtrArray) words =
        arguments_new("git", "-C", top, "--no-pager", "-c", "core.fsmonitor=", "-c",
                      "core.hooksPath=/dev/null", NULL);
    g_auto(GStrv) variables = environment();

    for (; *arguments; arguments++)
        arguments_add(words, *arguments);
    return process_run(&(struct command){.argv = (const char *const *)words->pdata,
                                         .envp = (const char *const *)variables,
                                         .input = input,
                                         .input_length = input ? strlen(input) : 0});
}

static GString *output_of(const char *top, const char *input, const char *const *arguments,
                          GError **error)
{
    g_autoptr(Outcome) outcome = run(top, input, arguments);
    const char *errors = outcome->errors->str, *fatal = strstr(errors, "fatal: ");
    const char *cause = fatal ? fatal + strlen("fatal: ") : errors;

    if (!outcome->failure)
        return g_string_new_len(outcome->output->str, (gssize)outcome->output->len);
    if (*cause)
        fail(error, "git cannot read %s: %.*s", top, (int)strcspn(cause, "\n"), cause);
    else
        fail(error, "--since needs git, which %s", outcome->failure);
    return NULL;
}

char *git_commit(const char *top, const char *revision, GError **error)
{
    g_autoptr(GString) shallow =
        output_of(top, NULL, (const char *[]){"rev-parse", "--is-shallow-repository", NULL}, error);
    if (!shallow)
        return NULL;

    g_autofree char *peeled = g_strconcat(revision, "^{commit}", NULL);
    g_autoptr(Outcome) found =
        run(top, NULL, (const char *[]){"rev-parse", "--verify", "--end-of-options", peeled, NULL});
    if (!found->failure && g_ascii_isxdigit(*found->output->str))
        return g_strdup(g_strchomp(found->output->str));
    if (g_str_has_prefix(shallow->str, "true"))
        fail(error,
             "the revision '%s' is not in the shallow clone %s; run `git fetch --unshallow`, or in "
             "GitHub Actions set `fetch-depth: 0`",
             revision, top);
    else
        fail(error, "the revision '%s' names no commit in the repository %s", revision, top);
    return NULL;
}

static void entry_free(void *data)
{
    struct git_entry *entry = data;

    g_free(entry->object);
    g_free(entry->path);
    if (entry->contents)
        g_string_free(entry->contents, true);
    g_free(entry);
}

GPtrArray *git_tree(const char *top, const char *commit, GError **error)
{
    g_autoptr(GString) listing = output_of(
        top, NULL, (const char *[]){"ls-tree", "-r", "-z", "--full-tree", commit, NULL}, error);
    if (!listing)
        return NULL;

    GPtrArray *entries = g_ptr_array_new_with_free_func(entry_free);
    for (const char *line = listing->str; line < listing->str + listing->len;
         line += strlen(line) + 1) {
        /* MODE TYPE OBJECT <tab> PATH */
        const char *tab = strchr(line, '\t'), *space = g_strrstr_len(line, tab - line, " ");
        struct git_entry entry = {g_str_has_prefix(line, "160000")   ? GIT_SUBMODULE
                                  : g_str_has_prefix(line, "120000") ? GIT_LINK
                                                                     : GIT_FILE,
                                  g_strndup(space + 1, tab - space - 1), g_strdup(tab + 1)};

        g_ptr_array_add(entries, g_memdup2(&entry, sizeof entry));
    }
    return entries;
}

bool git_read(const char *top, const GPtrArray *entries, GError **error)
{
    g_autoptr(GString) wanted = g_string_new(NULL);

    FOR_EACH (const struct git_entry, entry, entries)
        g_string_append_printf(wanted, "%s\n", entry->object);

    g_autoptr(GString) blobs = output_of(
        top, wanted->str, (const char *[]){"cat-file", "--batch=%(objectsize)", NULL}, NULL);
    const char *at = blobs ? blobs->str : "", *end = blobs ? at + blobs->len : at;
    FOR_EACH (struct git_entry, entry, entries) {
        char *newline;
        size_t size = g_ascii_strtoull(at, &newline, 10);

        if (*newline != '\n' || size + 2 > (size_t)(end - newline))
            return fail(error,
                        "the repository %s lacks files of that revision, as a partial clone does; "
                        "check the revision out once, or clone without --filter",
                        top);
        entry->contents = g_string_new_len(newline + 1, (gssize)size);
        at = newline + size + 2;
    }
    return true;
}

GPtrArray *git_untracked(const char *top, GError **error)
{
    g_autoptr(GString) listing = output_of(
        top, NULL, (const char *[]){"ls-files", "-z", "--others", "--directory", NULL}, error);
    if (!listing)
        return NULL;

    GPtrArray *paths = paths_new();
    for (const char *path = listing->str; path < listing->str + listing->len;
         path += strlen(path) + 1)
        g_ptr_array_add(paths, g_strndup(path, strlen(path) - g_str_has_suffix(path, "/")));
    return paths;
}
