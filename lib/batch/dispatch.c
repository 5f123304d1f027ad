#include "batch/dispatch.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static GStrvBuilder *parallel_on(const GPtrArray *logins)
{
    GStrvBuilder *words = g_strv_builder_new();
    /* When it is stopped, each job gets five seconds to clean up. */
    g_strv_builder_add_many(words, "parallel", "--plain", "--will-cite", "--termseq",
                            "TERM,5000,KILL,25", NULL);
    FOR_EACH (const char, login, logins)
        g_strv_builder_add_many(words, "--sshlogin", login, NULL);
    return words;
}

/* A comma separates logins, unless it is doubled or follows a backslash. */
static GPtrArray *split_logins(char **lists)
{
    GPtrArray *logins = g_ptr_array_new_with_free_func(g_free);
    for (; lists && *lists; lists++) {
        g_auto(GStrv) list = g_regex_split_simple("(?<![\\\\,]),(?!,)|\n", *lists, G_REGEX_RAW, 0);
        for (char **login = list; *login; login++) {
            if (*g_strstrip(*login))
                g_ptr_array_add(logins, g_strdup(*login));
        }
    }
    return logins;
}

/* GNU parallel names a host by its login, without its groups and the number of slots. */
static void drop_host(GPtrArray *logins, const char *host)
{
    g_autofree char *name = g_regex_escape_string(host, -1);
    g_autofree char *pattern = g_strconcat("^(@[^/]+/)?([0-9]+/)?", name, "$", NULL);
    for (guint i = logins->len; i-- > 0;) {
        if (g_regex_match_simple(pattern, logins->pdata[i], G_REGEX_RAW, 0))
            g_ptr_array_remove_index(logins, i);
    }
}

/* Names and drops each host that cannot run auditai. Returns how many were tried, or 0 if none
 * can: a dead host that is listed in a file cannot be dropped, and costs each job one try. */
static int probe_hosts(GPtrArray *logins)
{
    enum { HOST = 1, EXIT_CODE = 6, SIGNAL, COLUMNS }; /* of parallel's job log */
    g_autoptr(GStrvBuilder) words = parallel_on(logins);
    g_strv_builder_add_many(words, "--nonall", "--jobs=0", "--timeout=60", "--joblog=-",
                            "auditai --version", NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *log = NULL;
    g_autoptr(GError) error = NULL;
    /* It stays in our process group, where ssh may ask at the terminal. */
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &log, NULL, NULL, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);

    int tried = 0, alive = 0;
    g_auto(GStrv) rows = g_strsplit(log, "\n", 0);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, "\t", 0);
        if (g_strv_length(cells) < COLUMNS || !g_ascii_isdigit(**row))
            continue;
        tried++;
        if (g_str_equal(cells[EXIT_CODE], "0") && g_str_equal(cells[SIGNAL], "0")) {
            alive++;
        } else {
            complain("leaving out %s, which cannot be reached or cannot run auditai", cells[HOST]);
            drop_host(logins, cells[HOST]);
        }
    }
    return alive ? tried : 0;
}

/* Writes a line for each job into the file that becomes stdin: the job itself if it has to travel,
 * and else its path. Returns the length of the longest. */
static size_t queue_jobs(const char *folder, char **paths, bool travels)
{
    g_autofree char *queue = g_build_filename(folder, "queue", NULL);
    FILE *file = fopen(queue, "we");
    size_t longest = 0;
    for (; file && *paths; paths++) {
        g_autofree char *job = NULL;
        g_autoptr(GError) error = NULL;
        if (travels && !g_file_get_contents(*paths, &job, NULL, &error))
            die(EXIT_INCOMPLETE, "%s", error->message);
        const char *line = job ? job : *paths;
        fprintf(file, "%s\n", line);
        longest = MAX(longest, strlen(line));
    }
    if (!file || (ferror(file) | fclose(file)) || !freopen(queue, "r", stdin))
        die(EXIT_INCOMPLETE, "cannot write %s: %s", queue, g_strerror(errno));
    return longest;
}

void dispatch_jobs(const struct dispatch *dispatch, char **paths)
{
    if (!*paths)
        return;
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* with the batch killed, the results would go nowhere */
    g_autofree char *workers = g_build_filename(dispatch->folder, "workers", NULL);
    g_mkdir_with_parents(workers, 0700);
    g_setenv("AUDITAI_WORKERS", workers, TRUE);
    g_setenv("TMPDIR", dispatch->folder, TRUE);
    g_setenv("PARALLEL_SHELL", "/bin/sh", TRUE);

    g_autoptr(GPtrArray) logins = split_logins(dispatch->logins);
    bool travels = logins->len > 0;
    int hosts = travels ? probe_hosts(logins) : 1;
    if (!hosts)
        return;
    size_t longest = queue_jobs(dispatch->folder, paths, travels);

    g_autoptr(GStrvBuilder) words = parallel_on(logins);
    if (dispatch->slots)
        g_strv_builder_add_many(words, "--jobs", dispatch->slots, NULL);
    if (travels) {
        /* A job goes to its host on stdin, and to each other host if that one dies. */
        g_autofree char *block = g_strdup_printf("--block=%zu", longest + MEGABYTE);
        g_autofree char *retries = g_strdup_printf("--retries=%d", hosts + 1);
        g_strv_builder_add_many(words, "--pipe", "-N1", block, retries, "exec auditai batch-job -",
                                NULL);
    } else {
        g_strv_builder_add(words, "exec batch-job {}");
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    dprintf(STDOUT_FILENO, "jobs %u\n", g_strv_length(paths));
    execvp(argv[0], argv);
    die(EXIT_INCOMPLETE, "cannot run GNU parallel: %s", g_strerror(errno));
}
