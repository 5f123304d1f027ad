/* report: present a stream to a person or a program, and decide the exit code. */
#include "decisions/own_findings.h"
#include "decisions/recall.h"
#include "report/baseline/baseline.h"
#include "report/output.h"
#include "report/subject/revision.h"
#include "report/wording.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *format_name, *output, *fail_on, *min_impact, *min_confidence, *baseline_path;
static char *decisions_path, **findings_paths, *title;
static gboolean no_ignore, still_open, all, check;

static const GOptionEntry options[] = {
    {"format", 0, 0, OPTION_TEXT, &format_name, FORMAT_NAMES, "NAME"},
    {"output", 'o', 0, OPTION_TEXT, &output, "Write to FILE, whose ending implies a format",
     "FILE"},
    {"fail-on", 0, 0, OPTION_TEXT, &fail_on, "Exit 1 if a finding reaches this impact", "IMPACT"},
    {"min-impact", 0, 0, OPTION_TEXT, &min_impact, "Fold findings of less impact", "IMPACT"},
    {"min-confidence", 0, 0, OPTION_TEXT, &min_confidence, "Fold findings of less confidence",
     "0..1"},
    {"baseline", 0, 0, OPTION_TEXT, &baseline_path, "Fold the findings of an earlier stream",
     "FILE"},
    {"still-open", 0, 0, G_OPTION_ARG_NONE, &still_open, "In text, list what the baseline had too"},
    {"decisions", 0, 0, OPTION_TEXT, &decisions_path, "Honour the verdicts of auditai decide",
     "FILE"},
    {"findings", 0, 0, OPTION_TEXT_LIST, &findings_paths, "Add your own, in Markdown", "PATH"},
    {"title", 0, 0, OPTION_TEXT, &title, "The project's name in the report", "NAME"},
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

/* A pipe can be read only once, and the real run will need it. */
static bool must_wait(const char *path)
{
    return check && g_file_test(path, G_FILE_TEST_EXISTS) &&
           !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
}

static struct baseline *baseline_option(void)
{
    g_autoptr(GError) error = NULL;

    if (!baseline_path || must_wait(baseline_path))
        return NULL;
    struct baseline *baseline = baseline_read(baseline_path, &error);
    if (!baseline)
        die(EXIT_UNUSABLE, "%s", error->message);
    return baseline;
}

static GPtrArray *decisions_option(void)
{
    g_autoptr(GError) error = NULL;

    if (!decisions_path || must_wait(decisions_path))
        return NULL;
    GPtrArray *decisions = decisions_read(decisions_path, &error);
    if (!decisions)
        die(EXIT_UNUSABLE, "%s", error->message);
    return decisions;
}

static enum format format_option(void)
{
    enum format format = format_name ? format_named(format_name) : format_of_path(output);

    if (format == FORMAT_UNKNOWN && format_name)
        die(EXIT_UNUSABLE, "--format takes " FORMAT_NAMES ", not '%s'", format_name);
    if (format == FORMAT_UNKNOWN)
        die(EXIT_UNUSABLE,
            "cannot write %s in that format; write .html and print it to PDF from a browser, or "
            "write .md or .csv",
            output);
    return format;
}

static void check_files(void)
{
    g_autoptr(GError) error = NULL;

    if (!output_check(output, &error) || !output_spares(output, decisions_path, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    for (char **path = findings_paths; path && *path; path++) {
        if (access(*path, R_OK) != 0)
            die(EXIT_UNUSABLE, "cannot read the findings in %s: %s", *path, g_strerror(errno));
        if (!output_spares(output, *path, &error))
            die(EXIT_UNUSABLE, "%s", error->message);
    }
}

/* They take the place of those that an earlier report put into the stream. */
static void add_own_findings(GPtrArray *records)
{
    g_autoptr(GError) error = NULL;

    for (unsigned i = records->len; i-- > 0;) {
        if (record_kind(records->pdata[i]) == KIND_FINDING &&
            json_is(records->pdata[i], "family", OWN_FAMILY))
            g_ptr_array_remove_index(records, i);
    }
    for (char **path = findings_paths; *path; path++) {
        GPtrArray *findings = own_findings_read(*path, records, &error);

        if (!findings)
            die(EXIT_UNUSABLE, "%s", error->message);
        g_ptr_array_extend_and_steal(records, findings);
    }
}

/* So that `auditai decide` needs only an id. */
static void remember_findings(const struct report *report)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();

    FOR_EACH (const struct entry, entry, report->entries) {
        if (entry->source || entry->is_own)
            g_ptr_array_add(findings, entry->record);
    }
    recall_remember(findings);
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
    g_autoptr(GPtrArray) failures = say_failures(report);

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
    g_autoptr(GPtrArray) decisions = decisions_option();
    enum format format = format_option();
    struct criteria criteria = {
        .fail_on = impact_option("--fail-on", fail_on),
        .min_impact = impact_option("--min-impact", min_impact),
        .min_confidence = min_confidence ? confidence_option(min_confidence) : 0,
        .baseline = baseline,
        .disregard_comments = no_ignore,
        .unfold = all,
        .lists_still_open = still_open,
        .is_for_others = format_is_for_others(format),
        .title = title,
    };

    if (g_strcmp0(output, "-") == 0)
        g_clear_pointer(&output, g_free);
    check_files();
    if (check)
        return EXIT_COMPLETE;

    g_autoptr(GPtrArray) records = read_streams(paths);
    if (findings_paths)
        add_own_findings(records);
    if (baseline)
        baseline_add_fixed(baseline, records);
    if (decisions)
        decisions_replace(records, g_steal_pointer(&decisions));
    if (format != FORMAT_TEXT)
        revision_stamp(records);
    g_autoptr(Report) report = report_new(records, &criteria);
    g_autoptr(GString) rendered = render(report, format, output_screen(output));

    if (!output_write(output, rendered, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
    remember_findings(report);
    if (output || format != FORMAT_TEXT)
        explain_exit_code(report);
    return stream_close() == EXIT_UNUSABLE ? EXIT_UNUSABLE : (int)report_exit_code(report);
}
