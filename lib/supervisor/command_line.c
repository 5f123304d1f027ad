#include "supervisor/command_line.h"

#include "sys/arguments.h"
#include "sys/error.h"
#include "sys/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

enum {
    DETECT = PIPELINE_DETECT,
    BATCH = PIPELINE_BATCH,
    AUDITS = DETECT | BATCH,
    ALL = AUDITS | PIPELINE_MULTI_EXPERT,
};

/* Where an option goes as it is. What the pipeline itself needs is in note_option. */
enum route { KEPT, TO_TARGETS, TO_REPORT, TO_JOBS, TO_BATCH_RUN };

struct syntax {
    const char *pattern, *meaning;
};

#define DECIMAL "([0-9]+\\.?[0-9]*|\\.[0-9]+)"
static const struct syntax SECONDS = {DECIMAL, "a number of seconds"};
static const struct syntax DOLLARS = {"\\$?" DECIMAL, "a sum in dollars, such as 0.50"};
static const struct syntax COUNT = {"[1-9][0-9]{0,8}", "a whole number from 1 to 999999999"};
static const struct syntax NUMBER = {"[0-9]{1,9}", "a whole number from 0 to 999999999"};
static const struct syntax SLOTS = {"[1-9][0-9]*%?", "a number from 1"};
static const struct syntax COMMAND = {".*\\S.*", "a command"};
static const struct syntax PLACE = {".+", "a path"};
static const struct syntax HOSTS = {".*\\S.*", "a list of hosts"};
static const struct syntax REVISION = {"[^-\\s].*", "a git revision, such as main or HEAD~1"};
static const struct syntax STRATEGY = {"ba|ta|all", "ba, ta or all"};

static const struct known_option {
    unsigned pipelines;
    enum route route;
    const char *name;  /* NULL for a heading of the help */
    const char *value; /* NULL for a flag */
    const char *help;  /* NULL leaves it out of the help */
    char letter;
    const struct syntax *syntax;
    const char *variable; /* is set to the value, or to 1 */
} OPTIONS[] = {
    // clang-format off
    {BATCH, .help = "Batch"},
    {BATCH, TO_BATCH_RUN, "jobs", "NUMBER", "audits at a time on each host; by default, one per core", 'j', &SLOTS},
    {BATCH, KEPT, "resume", NULL, "leave out what an earlier run of this batch completed"},
    {BATCH, TO_BATCH_RUN, "sshlogin", "HOSTS", "run the jobs on these hosts (':' is this one); repeatable", 'S', &HOSTS},
    {BATCH, KEPT, "null", .letter = '0'}, /* NUL is recognised anyway */

    {AUDITS, .help = "Engines"},
    {AUDITS, TO_JOBS, "engines", "LIST", "only these: slither,aderyn,rules,fuzz,mimo,ba,ta,invariants,expert1,expert2,triager,rag"},
    {AUDITS, TO_JOBS, "engine", "COMMAND", "add your own engine; repeatable", 0, &COMMAND},
    {AUDITS, TO_JOBS, "multi-expert", NULL, "add both experts and the triager"},
    {AUDITS, KEPT, "deep", NULL, "check invariants and more classes, and let models ask for code", .variable = "AUDITAI_DEEP"},
    {ALL, KEPT, "no-docs", NULL, "do not show models the project's README and notes", .variable = "AUDITAI_NO_DOCS"},
    {AUDITS, TO_JOBS, "strategy", "ba|ta|all", "broad analysis, targeted analysis, or both (the default)", 0, &STRATEGY},
    {AUDITS, KEPT, "types", "LIST", "the classes for targeted analysis", .variable = "AUDITAI_TYPES"},
    {AUDITS, TO_JOBS, "knowledge", "FOLDER", "add your own Markdown reports; repeatable"},
    {AUDITS, TO_JOBS, "no-refute", NULL, "do not try to disprove findings by analysis"},
    {AUDITS, TO_JOBS, "no-verify", NULL, "do not have the model check findings"},
    {ALL, KEPT, "dry-run", NULL, "estimate tokens and cost, and send nothing", .variable = "AUDITAI_DRY_RUN"},
    {ALL, KEPT, "max-cost", "DOLLARS", "stop spending at this sum", 0, &DOLLARS, "AUDITAI_MAX_COST"},
    {AUDITS, KEPT, "timeout", "SECONDS", "for each tool and request; 600 by default", 0, &SECONDS, "AUDITAI_TIMEOUT"},
    {AUDITS, KEPT, "max-steps", "NUMBER", "the rules' limit on the steps in one function", 0, &COUNT, "AUDITAI_MAX_STEPS"},
    {AUDITS, KEPT, "accept-gaps", NULL, "name a function past that limit, but call the audit complete", .variable = "AUDITAI_ACCEPT_GAPS"},
    {AUDITS, KEPT, "no-cache", NULL, "use no earlier result, and keep none"},

    {AUDITS, .help = "Running the code"},
    {AUDITS, TO_JOBS, "prove", NULL, "run the contracts in memory, to reproduce findings and find more"},
    {AUDITS, KEPT, "tests", "FOLDER", "write a Foundry test there for each reproduced finding", 0, &PLACE, "AUDITAI_TESTS"},
    {DETECT, KEPT, "setup", "FILE", "deploy by the contract SetUp in this file", 0, &PLACE, "AUDITAI_SETUP"},
    {AUDITS, TO_JOBS, "effort", "NUMBER", "each search's budget, in calls; 1000000 by default", 0, &COUNT, "AUDITAI_EFFORT"},
    {AUDITS, TO_JOBS, "seed", "NUMBER", "of the search's random choices; 0 by default", 0, &NUMBER, "AUDITAI_SEED"},
    {AUDITS, TO_JOBS, "no-proposals", NULL, "do not ask the model for the calls that reproduce a finding", .variable = "AUDITAI_NO_PROPOSALS"},

    {AUDITS, .help = "Scope"},
    {AUDITS, TO_TARGETS, "scope", "FILE", "report only on the files that it lists, as a contest's scope.txt does"},
    {AUDITS, TO_TARGETS, "include", "GLOB", "audit these files too, such as tests or dependencies"},
    {AUDITS, TO_TARGETS, "exclude", "GLOB", "do not audit these files"},
    {AUDITS, TO_TARGETS, "remap", "PREFIX=FOLDER", "look there for the imports that begin with PREFIX"},
    {AUDITS, TO_TARGETS, "solc", "VERSION", "compile with this version or program"},
    {AUDITS, TO_TARGETS, "evm-version", "NAME", "compile for this version of the EVM, such as cancun"},
    {DETECT, KEPT, "since", "REVISION", "review the change from this git revision to the work tree", 0, &REVISION},
    {DETECT, KEPT, "targets", "FILE", "audit these target records instead of paths"},

    {AUDITS, .help = "Report"},
    {AUDITS, TO_REPORT, "format", "FORMAT", "text, ndjson, json, markdown, sarif, html, csv or summary"},
    {AUDITS, TO_REPORT, "output", "FILE", "write the report there", 'o'},
    {AUDITS, TO_REPORT, "fail-on", "IMPACT", "exit 1 if a finding has this impact or more"},
    {AUDITS, TO_REPORT, "baseline", "FILE", "show and gate on new findings only"},
    {AUDITS, TO_REPORT, "decisions", "FILE", "honour the verdicts that auditai decide wrote there"},
    {AUDITS, TO_REPORT, "findings", "PATH", "add your own findings, written in Markdown; repeatable"},
    {AUDITS, TO_REPORT, "title", "NAME", "the project's name in the report"},
    {AUDITS, TO_REPORT, "min-impact", "IMPACT", "fold the findings of less impact"},
    {AUDITS, TO_REPORT, "min-confidence", "NUMBER", "fold the findings of less confidence"},
    {AUDITS, TO_REPORT, "no-ignore", NULL, "disregard auditai-ignore comments"},
    {AUDITS, TO_REPORT, "all", NULL, "show every finding in full, folded ones too"},

    {ALL, KEPT, "help", .letter = 'h'},
    {ALL, KEPT, "version"},
    // clang-format on
};

static const struct synopsis {
    const char *name;
    enum pipeline pipeline;
    const char *operands, *summary;
} SYNOPSES[] = {
    {"detect", PIPELINE_DETECT, "PATH...",
     "Audit Solidity files, projects, standard JSON or saved explorer replies."},
    {"batch", PIPELINE_BATCH, "[PATH...]",
     "Audit each path as a job of its own, and write one report. Without PATH, the\n"
     "paths are read from standard input: one on each line, or separated by NUL."},
    {"multi-expert", PIPELINE_MULTI_EXPERT, "[PATH...]",
     "Have two LLM experts audit each target, and a triager challenge what they find."},
};

static void print_help(const struct synopsis *synopsis)
{
    printf("Usage: auditai %s [OPTION...] %s\n\n%s\n\n", synopsis->name, synopsis->operands,
           synopsis->summary);
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        const struct known_option *option = &OPTIONS[i];
        if (!option->help || !(option->pipelines & synopsis->pipeline))
            continue;
        if (!option->name) {
            puts(option->help);
            continue;
        }
        const char letter[] = {'-', option->letter, ',', ' ', '\0'};
        g_autofree char *form =
            g_strconcat(option->letter ? letter : "", "--", option->name, " ", option->value, NULL);
        printf("  %-25s%s\n", form, option->help);
    }
    printf("\nExit: 0 complete, %s2 unusable input, 3 incomplete.\nThe manual is auditai-%s(1).\n",
           synopsis->pipeline & AUDITS ? "1 a finding reaches --fail-on, " : "", synopsis->name);
}

/* A job of a batch inherits the variable, and is given the option as well. */
static void add_knowledge(const char *folder)
{
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        die(EXIT_UNUSABLE, "--knowledge takes a folder, and '%s' is none", folder);
    g_auto(GStrv) known = setting_list("AUDITAI_KNOWLEDGE");
    if (g_strv_contains((const char *const *)known, folder))
        return;
    g_autofree char *all =
        *known ? g_strconcat(setting("AUDITAI_KNOWLEDGE"), ":", folder, NULL) : g_strdup(folder);
    g_setenv("AUDITAI_KNOWLEDGE", all, TRUE);
}

static void note_option(struct command_line *line, const char *name, const char *value)
{
    line->multi_expert |= g_str_equal(name, "multi-expert");
    line->no_refute |= g_str_equal(name, "no-refute");
    line->proves |= g_str_equal(name, "prove");
    line->writes_tests |= g_str_equal(name, "tests");
    line->steers_search |= g_strv_contains((const char *[]){"setup", "effort", "seed", NULL}, name);
    line->no_verify |= g_str_equal(name, "no-verify");
    line->no_cache |= g_str_equal(name, "no-cache");
    line->has_baseline |= g_str_equal(name, "baseline");
    line->resumes |= g_str_equal(name, "resume");
    line->has_hosts |= g_str_equal(name, "sshlogin");
    if (g_str_equal(name, "engines"))
        arguments_add(line->families, value);
    else if (g_str_equal(name, "engine"))
        arguments_add(line->own_engines, value);
    else if (g_str_equal(name, "strategy"))
        line->strategy = value;
    else if (g_str_equal(name, "knowledge"))
        add_knowledge(value);
    else if (g_str_equal(name, "targets"))
        line->records = *value ? value : NULL;
    else if (g_str_equal(name, "since"))
        line->since = value;
    else if (g_str_equal(name, "output"))
        line->output = value;
}

static void check_syntax(const struct known_option *option, const char *value)
{
    g_autofree char *whole = g_strconcat("^(", option->syntax->pattern, ")\\z", NULL);
    if (!g_regex_match_simple(whole, value, G_REGEX_RAW | G_REGEX_DOTALL, 0))
        die(EXIT_UNUSABLE, "--%s takes %s, not '%s'", option->name, option->syntax->meaning, value);
}

static void take_option(struct command_line *line, const struct known_option *option,
                        const char *value)
{
    if (option->syntax)
        check_syntax(option, value);
    if (option->variable)
        g_setenv(option->variable, option->value ? value : "1", TRUE);
    note_option(line, option->name, value);

    GPtrArray *const routes[] = {[TO_TARGETS] = line->for_targets,
                                 [TO_REPORT] = line->for_report,
                                 [TO_JOBS] = line->for_jobs,
                                 [TO_BATCH_RUN] = line->for_batch_run};
    GPtrArray *words = routes[option->route];
    if (words)
        g_ptr_array_add(words, g_strconcat("--", option->name, NULL));
    if (words && option->value)
        arguments_add(words, value);
}

enum { OPERAND = 1, FIRST_LONG = 256 }; /* what getopt_long returns */

/* The next option, with its value in optarg; NULL at the end. Operands on the way are kept. */
static const struct known_option *next_option(struct command_line *line, int count, char **argv)
{
    struct option names[G_N_ELEMENTS(OPTIONS) + 1] = {0}, *name = names;
    g_autoptr(GString) letters = g_string_new("-:");
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        const struct known_option *option = &OPTIONS[i];
        if (!option->name || !(option->pipelines & line->pipeline))
            continue;
        *name++ = (struct option){option->name, option->value != NULL, NULL, FIRST_LONG + (int)i};
        if (option->letter)
            g_string_append_printf(letters, "%c%s", option->letter, option->value ? ":" : "");
    }

    int found, at;
    while (at = optind, (found = getopt_long(count, argv, letters->str, names, NULL)) == OPERAND)
        arguments_add(line->paths, optarg);
    if (found == '?' || found == ':')
        die(EXIT_UNUSABLE, "%s %s; see auditai %s --help", argv[at],
            found == ':' ? "lacks its value" : "is no option", argv[0]);
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        if (found == OPTIONS[i].letter || found == FIRST_LONG + (int)i)
            return &OPTIONS[i];
    }
    return NULL;
}

static const struct synopsis *synopsis_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SYNOPSES); i++) {
        if (g_str_equal(SYNOPSES[i].name, name))
            return &SYNOPSES[i];
    }
    die(EXIT_UNUSABLE, "'%s' is no pipeline; choose detect, batch or multi-expert", name);
}

struct command_line *command_line_read(char **argv)
{
    const struct synopsis *synopsis = synopsis_named(argv[0]);
    program_invocation_short_name = argv[0];
    struct command_line *line = g_new(struct command_line, 1);
    *line = (struct command_line){
        .pipeline = synopsis->pipeline,
        .paths = arguments_new(NULL),
        .for_targets = arguments_new(NULL),
        .for_report = arguments_new(NULL),
        .for_batch_run = arguments_new(NULL),
        .for_jobs = arguments_new(NULL),
        .families = arguments_new(NULL),
        .own_engines = arguments_new(NULL),
        .strategy = "all",
    };

    int count = (int)g_strv_length(argv);
    for (const struct known_option *option; (option = next_option(line, count, argv));) {
        if (g_str_equal(option->name, "version"))
            options_print_version();
        if (g_str_equal(option->name, "help")) {
            print_help(synopsis);
            exit(EXIT_COMPLETE);
        }
        take_option(line, option, optarg);
    }
    for (char **path = argv + optind; *path; path++)
        arguments_add(line->paths, *path);
    return line;
}

void command_line_free(struct command_line *line)
{
    g_ptr_array_unref(line->paths);
    g_ptr_array_unref(line->for_targets);
    g_ptr_array_unref(line->for_report);
    g_ptr_array_unref(line->for_batch_run);
    g_ptr_array_unref(line->for_jobs);
    g_ptr_array_unref(line->families);
    g_ptr_array_unref(line->own_engines);
    g_free(line);
}
