#include "supervisor/pipeline_input.h"

#include "stream/stream.h"
#include "supervisor/foreground.h"
#include "sys/arguments.h"
#include "sys/cleanup.h"
#include "sys/file.h"
#include "sys/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static GString *read_all(int fd, const char *name)
{
    g_autoptr(GError) error = NULL;
    GString *text = file_slurp(fd, 1024 * MEGABYTE, &error);
    if (!text)
        die(EXIT_UNUSABLE, "%s %s", name, error->message);
    return text;
}

static int read_records(const char *path)
{
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        die(EXIT_UNUSABLE, "%s cannot be read: %s", path, g_strerror(errno));
    g_autoptr(GString) records = read_all(fd, path);
    close(fd);
    return memory_file(records->str, records->len);
}

/* The paths are separated by NUL if there is one. Else they are lines, as any editor saves them. */
static void read_paths(GPtrArray *paths)
{
    g_autoptr(GString) text = read_all(STDIN_FILENO, "standard input");
    char *path = text->str, *end = text->str + text->len;
    if (strlen(path) == text->len) {
        path += g_str_has_prefix(path, "\xEF\xBB\xBF") ? 3 : 0;
        g_strdelimit(path, "\r\n", '\0');
    }
    for (; path < end; path += strlen(path) + 1) {
        if (*path)
            arguments_add(paths, path);
    }
    if (!paths->len)
        die(EXIT_UNUSABLE, "there are no paths to audit on standard input");
}

struct found_targets pipeline_read_input(struct command_line *line)
{
    bool has_paths = line->paths->len > 0;
    if (has_paths && line->records)
        die(EXIT_UNUSABLE, "give paths or --targets, not both");
    else if (line->records &&
             g_ptr_array_find_with_equal_func(line->for_targets, "--scope", g_str_equal, NULL))
        die(EXIT_UNUSABLE, "--scope needs a path; for records, give it to `auditai targets`");
    else if (line->records)
        return (struct found_targets){.records = read_records(line->records)};
    else if (!has_paths && line->pipeline != PIPELINE_BATCH)
        die(EXIT_UNUSABLE, "name a file or folder to audit");
    else if (!has_paths && isatty(STDIN_FILENO))
        die(EXIT_UNUSABLE, "name the paths to audit, or pipe them in");
    else if (!has_paths)
        read_paths(line->paths);
    return (struct found_targets){.records = -1};
}

/* Adds the paths from `next` on that fit on one command line. Returns the index of the rest. */
static guint add_paths(GPtrArray *words, const GPtrArray *paths, guint next)
{
    for (long room = sysconf(_SC_ARG_MAX) / 2; next < paths->len && room > 0; next++) {
        arguments_add(words, paths->pdata[next]);
        room -= (long)(strlen(paths->pdata[next]) + 1 + sizeof(char *));
    }
    return next;
}

static bool holds_a_target(int records)
{
    g_autoptr(Reader) reader = reader_new(records, "the output of targets");
    lseek(records, 0, SEEK_SET);
    bool found = false;
    for (cJSON *record; !found && (record = reader_next(reader)); cJSON_Delete(record))
        found = record_kind(record) == KIND_TARGET;
    return found;
}

struct found_targets pipeline_find_targets(const struct command_line *line)
{
    struct found_targets found = {.records = memory_file(NULL, 0)};
    int nothing = memory_file(NULL, 0);
    for (guint next = 0; next < line->paths->len && !cleanup_deferred_signal();) {
        g_autoptr(GPtrArray) words = arguments_new("guard", "--", "targets", NULL);
        arguments_add_all(words, line->for_targets);
        arguments_add(words, "--");
        next = add_paths(words, line->paths, next);
        int code = foreground_run(words, nothing, found.records);
        found.any_unusable |= code == EXIT_UNUSABLE;
        /* Were guard itself to die, no status would tell of the paths that it had. */
        if (code > EXIT_INCOMPLETE && !cleanup_deferred_signal())
            die(EXIT_INCOMPLETE, "guard died with code %d, so the audit is incomplete", code);
    }
    close(nothing);
    found.any_usable = !found.any_unusable || holds_a_target(found.records);
    lseek(found.records, 0, SEEK_SET);
    return found;
}
