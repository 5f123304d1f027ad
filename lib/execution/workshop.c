#include "execution/workshop.h"

#include "execution/progress.h"
#include "solidity/path.h"
#include "sys/error.h"
#include "sys/options.h"

enum { DEFAULT_EFFORT = 1000000 };

static guint64 number_of(const char *text, const char *option, const char *variable, guint64 least,
                         guint64 most, guint64 otherwise)
{
    guint64 number = otherwise;

    text = text ? text : setting(variable);
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        die(EXIT_UNUSABLE,
            "--%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
            ", not '%s'",
            option, least, most, text);
    return number;
}

struct run_settings run_settings_read(char *const texts[3])
{
    const struct run_settings settings = {
        number_of(texts[0], "effort", "AUDITAI_EFFORT", 1, 999999999, DEFAULT_EFFORT),
        (guint32)number_of(texts[1], "seed", "AUDITAI_SEED", 0, 999999999, 0),
        texts[2] ? texts[2] : setting("AUDITAI_SETUP"),
    };

    if (settings.set_up && !g_file_test(settings.set_up, G_FILE_TEST_IS_REGULAR))
        die(EXIT_UNUSABLE, "--setup takes a Solidity file, and '%s' is none", settings.set_up);
    return settings;
}

void workshop_note(struct workshop *workshop, const char *problem)
{
    if (!workshop->problem)
        workshop->problem = g_strdup(problem);
}

static struct target *with_set_up(const struct target *target, const char *set_up)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    const struct choices choices = {.remappings = target->user_remappings,
                                    .solc = target->solc,
                                    .evm_version = target->evm_version};

    FOR_EACH (const struct source, source, target->sources)
        if (source->audited)
            g_ptr_array_add(files, source->path);
    g_ptr_array_add(files, (char *)set_up);
    return target_of_files(target->name, files, &choices);
}

static struct source *source_at(const struct target *target, const char *path)
{
    g_autofree char *wanted = path_real(path);

    FOR_EACH (struct source, source, target->sources) {
        g_autofree char *real = path_real(source->path);

        if (g_strcmp0(real, wanted) == 0)
            return source;
    }
    return NULL;
}

struct workshop *workshop_open(const struct target *target, const struct run_settings *settings)
{
    struct workshop *workshop = g_new0(struct workshop, 1);
    g_autoptr(GError) error = NULL;

    if (!evm_load(&error)) {
        workshop->codebases = g_ptr_array_new();
        workshop_note(workshop, error->message);
        return workshop;
    }
    progress_show("compiling to bytecode", -1);
    workshop->own_target =
        settings->set_up && !target->problem ? with_set_up(target, settings->set_up) : NULL;
    workshop->target = workshop->own_target ? workshop->own_target : target;
    workshop->build = compile_target(workshop->target);
    workshop->protocol = protocol_new(workshop->target, workshop->build);
    workshop_note(workshop, workshop->build->problem);

    const struct source *set_up =
        workshop->own_target ? source_at(workshop->target, settings->set_up) : NULL;
    bool has_set_up = false;
    workshop->codebases =
        codebases_compile(workshop->target, workshop->build, workshop->protocol, set_up);
    FOR_EACH (const struct codebase, codebase, workshop->codebases) {
        workshop_note(workshop, codebase->problem);
        has_set_up |= codebase->set_up != NULL;
    }
    if (workshop->own_target && !has_set_up) {
        workshop_note(
            workshop,
            "the file of --setup has no contract SetUp that compiles with the audited code");
        g_ptr_array_set_size(workshop->codebases, 0);
    }
    progress_hide();
    return workshop;
}

void workshop_free(struct workshop *workshop)
{
    g_ptr_array_unref(workshop->codebases);
    g_clear_pointer(&workshop->protocol, protocol_free);
    build_free(workshop->build);
    g_clear_pointer(&workshop->own_target, target_free);
    g_free(workshop->problem);
    g_free(workshop);
}
