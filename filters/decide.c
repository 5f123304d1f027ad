/* decide: record an auditor's verdict on a finding. */
#include "decisions/decision.h"
#include "decisions/ledger.h"
#include "decisions/recall.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static char *path, *impact, *note, *audit, *import;

static const GOptionEntry options[] = {
    {"decisions", 0, 0, OPTION_TEXT, &path, "The file to keep it in", "FILE"},
    {"impact", 0, 0, OPTION_TEXT, &impact, "Take this impact in place of the engines'", "IMPACT"},
    {"note", 0, 0, OPTION_TEXT, &note, "Your reason", "TEXT"},
    {"audit", 0, 0, OPTION_TEXT, &audit, "Look for the finding in this saved stream", "FILE"},
    {"import", 0, 0, OPTION_TEXT, &import, "Add the decisions that a page saved", "FILE"},
    {0},
};

static enum judgement check_verdict(char **words)
{
    if (g_strv_length(words) != 2)
        die(EXIT_UNUSABLE, "takes the id of a finding and a verdict; see auditai decide --help");
    if (!g_regex_match_simple("^(?![CHMLI]-[0-9]+$)[[:graph:]]+\\z", words[0], G_REGEX_RAW, 0))
        die(EXIT_UNUSABLE, "'%s' is no id; reports give each finding's under \"Id\"", words[0]);
    if (impact && impact_named(impact) == IMPACT_UNKNOWN)
        die(EXIT_UNUSABLE, "--impact takes critical, high, medium, low or informational, not '%s'",
            impact);
    enum judgement judgement = judgement_named(g_strdelimit(words[1], "- ", '_'));
    if (judgement == UNDECIDED)
        die(EXIT_UNUSABLE, "the verdict is confirmed, false_positive or accepted, not '%s'",
            words[1]);
    return judgement;
}

static cJSON *recall(const char *id)
{
    if (!audit) {
        cJSON *found = recall_from_project(id);
        return found ? found : recall_from_reports(id);
    }
    int fd = open(audit, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        die(EXIT_UNUSABLE, "cannot read %s: %s", audit, g_strerror(errno));
    g_autoptr(GPtrArray) records = stream_read_all(fd, audit);
    cJSON *found = recall_from_stream(id, records);

    close(fd);
    if (!found)
        die(EXIT_UNUSABLE, "%s has no finding with the id %s", audit, id);
    return found;
}

static struct ledger *open_or_die(void)
{
    g_autoptr(GError) error = NULL;
    struct ledger *ledger = ledger_open(path, &error);

    if (!ledger)
        die(EXIT_UNUSABLE, "%s", error->message);
    return ledger;
}

static void save_or_die(struct ledger *ledger)
{
    g_autoptr(GError) error = NULL;

    if (!ledger_save(ledger, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
}

static void decide(const char *id, enum judgement judgement)
{
    g_autoptr(cJSON) found = recall(id);
    g_autoptr(Ledger) ledger = open_or_die();
    g_autoptr(cJSON) earlier = cJSON_Duplicate(ledger_find(ledger, id), true);
    cJSON *decision = decision_new(id, judgement, impact, note, found, earlier);
    g_autofree char *replaced =
        earlier && !decisions_agree(earlier, decision) ? json_print(earlier) : NULL;

    ledger_put(ledger, decision);
    save_or_die(ledger);
    if (replaced)
        complain("this replaces %s", replaced);
    if (!found)
        complain("recorded, but no finding %s is known here, so its code was not noted; check the "
                 "id, or give --audit FILE",
                 id);
}

static enum exit_code import_all(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) records = decisions_read(import, &error);
    enum exit_code code = EXIT_COMPLETE;

    if (!records)
        die(EXIT_UNUSABLE, "%s", error->message);
    g_autoptr(GHashTable) imported = decisions_by_id(records);
    g_autoptr(Ledger) ledger = open_or_die();

    FOR_EACH (const cJSON, decision, records) {
        const char *id = json_text(decision, "id");

        if (g_hash_table_lookup(imported, id) != decision || ledger_import(ledger, decision))
            continue;
        complain("%s is %s in %s, which stays, and differs in %s (%s)", id,
                 json_text(ledger_find(ledger, id), "verdict"), path, import,
                 json_text(decision, "verdict"));
        code = EXIT_INCOMPLETE;
    }
    save_or_die(ledger);
    return code;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **words = options_parse(argv, "ID confirmed|false_positive|accepted",
                                 "Records a verdict on a finding, which reports given --decisions "
                                 "then honour.",
                                 options);
    if (!path || !*path)
        die(EXIT_UNUSABLE, "name the file to keep decisions in, with --decisions FILE");
    if (import && (*words || impact || note || audit))
        die(EXIT_UNUSABLE, "--import takes no id, verdict, impact, note or audit");
    if (import)
        return import_all();
    enum judgement judgement = check_verdict(words);
    decide(words[0], judgement);
    return EXIT_COMPLETE;
}
