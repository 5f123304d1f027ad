#include "report/output.h"

#include "solidity/path.h"
#include "stream/stream.h"
#include "sys/file.h"
#include "sys/options.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NARROWEST = 40, USUAL = 80, WIDEST = 110 };

static bool cannot_write(const char *path, GError **error)
{
    return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

/* A link keeps pointing at the report. */
static char *behind_links(const char *path)
{
    char *real_path = realpath(path, NULL);

    return real_path ? real_path : g_strdup(path);
}

/* Not a device or a pipe, nor a file that the shell has opened for us. */
static bool is_replaceable(const char *path, const struct stat *status)
{
    return S_ISREG(status->st_mode) && !g_str_has_prefix(path, "/dev/std") &&
           !g_str_has_prefix(path, "/dev/fd/");
}

/* Its name ends as that of a stream does, so the two are easily mixed up. */
static bool holds_decisions(const char *path)
{
    g_autoptr(GString) text = file_read(path, MEGABYTE, NULL);
    g_autoptr(GPtrArray) records = text ? decisions_parse(path, text->str, text->len, NULL) : NULL;

    return records && records->len > 0 && record_is_decision(records->pdata[0]);
}

bool output_check(const char *path, GError **error)
{
    struct stat status;

    if (!path)
        return true;
    if (!*path)
        return fail(error, "the name of the output file is empty");
    if (path_has_extension(path, ".sol"))
        return fail(error, "will not write the report over Solidity: %s", path);
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return fail(error, "cannot write %s: it is a folder", path);
        if (access(path, W_OK) != 0)
            return cannot_write(path, error);
        if (!is_replaceable(path, &status))
            return true;
        if (holds_decisions(path))
            return fail(error, "will not write the report over decisions: %s", path);
    } else if (errno != ENOENT) {
        return cannot_write(path, error);
    }
    g_autofree char *file = behind_links(path);
    g_autofree char *folder = g_path_get_dirname(file);
    return access(folder, W_OK | X_OK) == 0 || cannot_write(path, error);
}

/* There it would replace a finding, or be read as findings the next time. */
static bool is_markdown_in(const char *path, const char *folder)
{
    g_autofree char *real_folder = path_real(folder), *file = behind_links(path);
    g_autofree char *place = path_place(file);

    return real_folder && place && path_within(place, real_folder) &&
           (path_has_extension(place, ".md") || path_has_extension(place, ".markdown"));
}

bool output_spares(const char *path, const char *work, GError **error)
{
    struct stat report, other;

    if (path && work && g_file_test(work, G_FILE_TEST_IS_DIR) && is_markdown_in(path, work))
        return fail(error, "will not write the report among your findings in %s: %s", work, path);
    if (!path || !work || stat(path, &report) != 0 || stat(work, &other) != 0 ||
        !S_ISREG(report.st_mode) || report.st_dev != other.st_dev || report.st_ino != other.st_ino)
        return true;
    return fail(error, "will not write the report over your own work: %s", path);
}

static bool write_in_place(const char *path, const GString *report, GError **error)
{
    FILE *file = fopen(path, "ae");

    if (!file)
        return cannot_write(path, error);
    bool written = fwrite(report->str, 1, report->len, file) == report->len;
    return (fclose(file) == 0 && written) || cannot_write(path, error);
}

bool output_write(const char *path, const GString *report, GError **error)
{
    struct stat status;

    signal(SIGXFSZ, SIG_IGN); /* past a quota, fail rather than die and leave a temporary file */
    if (!path) {
        stream_write_bytes(report->str, report->len);
        stream_flush();
        return true;
    }
    bool exists = stat(path, &status) == 0;
    if (exists && !is_replaceable(path, &status))
        return write_in_place(path, report, error);

    g_autofree char *file = behind_links(path);
    if (g_file_set_contents_full(file, report->str, (gssize)report->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT,
                                 exists ? (int)(status.st_mode & 0777) : 0666, error))
        return true;
    g_prefix_error(error, "cannot write %s: ", path);
    return false;
}

struct screen output_screen(const char *path)
{
    struct winsize size = {0};

    if (path || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return (struct screen){0};
    return (struct screen){
        .colour = !setting("NO_COLOR") && g_strcmp0(setting("TERM"), "dumb") != 0,
        .columns = size.ws_col ? CLAMP(size.ws_col, NARROWEST, WIDEST) : USUAL,
    };
}
