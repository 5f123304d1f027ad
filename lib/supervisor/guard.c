#include "supervisor/guard.h"

#include "stream/stream.h"
#include "supervisor/lookup.h"
#include "supervisor/stage_options.h"
#include "sys/cleanup.h"
#include "sys/process.h"

struct census {
    size_t records, statuses, failures, bad_lines;
};

static struct census take_census(const GString *stream)
{
    struct census census = {0};
    for (const char *line = stream->str, *end = line + stream->len, *next; line < end;
         line = next) {
        const char *newline = memchr(line, '\n', end - line);
        next = newline ? newline + 1 : end;
        g_autoptr(cJSON) record = record_parse(line, next - line, NULL);
        bool is_status = record && record_kind(record) == KIND_STATUS;
        census.records += record != NULL;
        census.statuses += is_status;
        census.failures += is_status && status_is_failure(record);
        census.bad_lines += !record && !line_is_blank(line, next - line);
    }
    return census;
}

/* Why the stage's output cannot stand in for its input, or NULL. */
static const char *find_fault(const char *stage, const GString *input,
                              const struct outcome *outcome)
{
    if (!outcome->failure && lookup_is_built_in(stage))
        return NULL;
    struct census before = take_census(input), after = take_census(outcome->output);
    bool whole = after.records && !after.bad_lines && (after.statuses || !before.statuses);
    bool admitted = (outcome->code == EXIT_UNUSABLE || outcome->code == EXIT_INCOMPLETE) &&
                    after.failures > before.failures;
    if (outcome->failure)
        return whole && admitted ? NULL : outcome->failure;
    if (after.bad_lines > before.bad_lines)
        return "printed a line that is no record";
    return whole || after.bad_lines ? NULL : "did not pass the stream on";
}

static void write_lines(const GString *lines)
{
    stream_write_bytes(lines->str, lines->len);
    if (lines->len && lines->str[lines->len - 1] != '\n')
        stream_write_bytes("\n", 1);
}

static enum exit_code bypass(const char *stage, const GString *input, const char *fault)
{
    g_autofree char *name = g_path_get_basename(stage);
    g_autofree char *reason = g_strconcat(name, " ", fault, NULL);
    write_lines(input);
    stream_conclude(stage_failure_new(NO_TARGET, name, reason));
    return stream_close();
}

enum exit_code guard_stage(char **argv, const GString *input, bool finishes)
{
    if (stage_is_skipped(argv[0])) {
        write_lines(input);
        return stream_close();
    }
    if (cleanup_deferred_signal() && !finishes)
        return bypass(argv[0], input, "was interrupted");

    g_autoptr(Outcome) outcome = process_run(&(struct command){
        .argv = (const char *const *)argv,
        .input = input->str,
        .input_length = input->len,
        .shares_stderr = true,
        .time_limit = lookup_time_limit(argv[0]),
        .grace = finishes ? 5 : 0,
    });
    const char *fault = find_fault(argv[0], input, outcome);
    if (fault)
        return bypass(argv[0], input, fault);
    write_lines(outcome->output);
    stream_close();
    return outcome->code;
}
