/* report: present a stream to a person or a program, and decide the exit code. */
#include "report/baseline/baseline.h"
#include "report/output.h"
#include "report/wording.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *format_name, *output, *fail_on, *min_impact, *min_confidence, *baseline_path;
static gboolean no_ignore, all, check;

static const GOptionEntry options[] = {
    {"format", 0, 0, OPTION_TEXT, &format_name, "text, ndjson, json, markdown, sarif or html",
     "NAME"},
    {"output", 'o', 0, OPTION_TEXT, &output, "Write to FILE, whose ending implies a format",
     "FILE"},
    {"fail-on", 0, 0, OPTION_TEXT, &fail_on, "Exit 1 if a finding reaches this impact", "IMPACT"},
    {"min-impact", 0, 0, OPTION_TEXT, &min_impact, "Fold findings of less impact", "IMPACT"},
    {"min-confidence", 0, 0, OPTION_TEXT, &min_confidence, "Fold findings of less confidence",
     "0..1"},
    {"baseline", 0, 0, OPTION_TEXT, &baseline_path, "Fold the findings of an earlier stream",
     "FILE"},
    {"no-ignore", 0, 0, G_OPTION_ARG_NONE, &no_ignore, "Disregard auditai-ignore comments"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Show every finding in full, folded ones too"},
    {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Only check the options and the files they name"},
    {0},
};

static enum impact impact_option(const char *option, const char *name)
{
    if (name && impact_named(name) == IMPACT_UNKNOWN)
        die(EXIT_UNUSABLE, "%s takes critical, high, medium, low or informational, not '%s'",
            option, name);
    return name ? impact_named(name) : IMPACT_UNKNOWN;
}

static double confidence_option(const char *text)
{
    char *end;
    double confidence = g_ascii_strtod(text, &end);

    if (end == text || *end || !(confidence >= 0 && confidence <= 1))
        die(EXIT_UNUSABLE, "--min-confidence takes a number from 0 to 1, not '%s'", text);
    return confidence;
}

static struct baseline *baseline_option(void)
{
    g_autoptr(GError) error = NULL;

    /* A pipe can be read only once, and the real run will need it. */
    if (!baseline_path ||
        (check && g_file_test(baseline_path, G_FILE_TEST_EXISTS) &&
         !g_file_test(baseline_path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)))
        return NULL;
    struct baseline *baseline = baseline_read(baseline_path, &error);
    if (!baseline)
        die(EXIT_UNUSABLE, "%s", error->message);
    return baseline;
}

static GPtrArray *read_streams(char **paths)
{
    if (!*paths)
        return stream_read_all(STDIN_FILENO, NULL);

    GPtrArray *records = records_new();
    for (; *paths; paths++) {
        int fd = g_str_equal(*paths, "-") ? dup(STDIN_FILENO) : open(*paths, O_RDONLY | O_CLOEXEC);

        if (fd < 0)
            die(EXIT_UNUSABLE, "cannot read %s: %s", *paths, g_strerror(errno));
        GPtrArray *stream = stream_read_all(fd, *paths);
        if (stream->len == 0)
            g_ptr_array_add(stream, stage_failure_new(*paths, "report", "the stream is empty"));
        g_ptr_array_extend_and_steal(records, stream);
        close(fd);
    }
    return records;
}

/* When the text is not on the screen, this is all that tells why the exit code is not 0. */
static void explain_exit_code(const struct report *report)
{
    g_autofree char *gate = say_gate(report);
    g_autoptr(GPtrArray) failures = say_failures(report->coverage);

    FOR_EACH (const char, failure, failures) {
        g_auto(GStrv) lines = g_strsplit(failure, "\n", -1);

        for (char **line = lines; *line; line++)
            complain("%s%s", line == lines ? "the audit is incomplete: " : "", *line);
    }
    if (gate)
        complain("%s", gate);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **paths = options_parse(argv, "[FILE...]",
                                 "Presents the findings of a stream, and gates on them.", options);
    json_never_free();
    g_autoptr(GError) error = NULL;
    g_autoptr(Baseline) baseline = baseline_option();
    struct criteria criteria = {
        .fail_on = impact_option("--fail-on", fail_on),
        .min_impact = impact_option("--min-impact", min_impact),
        .min_confidence = min_confidence ? confidence_option(min_confidence) : 0,
        .baseline = baseline,
        .disregard_comments = no_ignore,
        .unfold = all,
    };
    enum format format = format_name ? format_named(format_name) : format_of_path(output);

    if (format == FORMAT_UNKNOWN)
        die(EXIT_UNUSABLE, "--format takes text, ndjson, json, markdown, sarif or html, not '%s'",
            format_name);
    if (g_strcmp0(output, "-") == 0)
        g_clear_pointer(&output, g_free);
    if (!output_check(output, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (check)
        return EXIT_COMPLETE;

    g_autoptr(GPtrArray) records = read_streams(paths);
    if (baseline)
        baseline_add_fixed(baseline, records);
    g_autoptr(Report) report = report_new(records, &criteria);
    g_autoptr(GString) rendered = render(report, format, output_screen(output));

    if (!output_write(output, rendered, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
    if (output || format != FORMAT_TEXT)
        explain_exit_code(report);
    return stream_close() == EXIT_UNUSABLE ? EXIT_UNUSABLE : (int)report_exit_code(report);
}
