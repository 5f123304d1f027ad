/* run-review: report the access that a change has widened, and the storage that it has moved. */
#include "review/change.h"
#include "review/earlier.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static GPtrArray *read_earlier_records(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        die(EXIT_UNUSABLE, "cannot read %s: %s", path, g_strerror(errno));
    GPtrArray *records = stream_read_all(fd, path);
    close(fd);
    return records;
}

static void review_since(const struct target *later, const GPtrArray *records)
{
    g_autoptr(GPtrArray) findings = records_new();
    const cJSON *then = NULL;

    FOR_EACH (const cJSON, record, records)
        if (json_is(record, "later", later->name))
            then = record;

    g_autoptr(Target) earlier = then ? target_from_record(then) : NULL;
    cJSON *status = review_change(earlier, later, json_text(then, "since"), findings);
    earlier_respell(then, status);
    if (json_get(then, "usage"))
        json_set(status, "usage", cJSON_Duplicate(json_get(then, "usage"), true));
    stream_write_all(findings);
    stream_conclude(status);
}

static void review_paths(char **paths)
{
    g_autoptr(Target) earlier = target_resolve(paths[0], &(struct choices){0});
    g_autoptr(Target) later = target_resolve(paths[1], &(struct choices){0});
    g_autoptr(GPtrArray) findings = records_new();

    if (earlier->problem || later->problem)
        die(EXIT_UNUSABLE, "%s", earlier->problem ? earlier->problem : later->problem);

    cJSON *status = review_change(earlier, later, paths[0], findings);
    json_remove(status, "votes"); /* no other engine has run */
    stream_write_all(findings);
    stream_conclude(status);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **paths = options_parse(
        argv, "EARLIER LATER",
        "Report the access that a change has widened, and the storage that it has moved.", NULL);

    if (g_strv_length(paths) == 2) {
        review_paths(paths);
    } else if (!*paths && setting(EARLIER_TARGETS)) {
        g_autoptr(GPtrArray) records = read_earlier_records(setting(EARLIER_TARGETS));
        g_autoptr(GPtrArray) targets = targets_for_engine(NULL);

        FOR_EACH (const struct target, target, targets)
            review_since(target, records);
    } else {
        die(EXIT_UNUSABLE, "name two versions of a file or folder; for a git revision, use "
                           "auditai detect --since");
    }
    return stream_close();
}
