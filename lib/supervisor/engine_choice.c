#include "supervisor/engine_choice.h"

#include "consensus/family.h"
#include "sys/arguments.h"
#include "sys/error.h"
#include "sys/options.h"

#include <errno.h>

static char **wanted_families(const struct command_line *line)
{
    g_autofree char *chosen = line->families->len ? g_strjoinv(",", (char **)line->families->pdata)
                                                  : g_strdup("slither,aderyn,rules,mimo,ba,ta,rag");
    g_autofree char *all =
        g_strconcat(chosen, line->multi_expert ? ",triager" : "",
                    setting_is_on("AUDITAI_DEEP") && !line->families->len ? ",invariants" : "",
                    line->proves && !line->families->len ? ",fuzz" : "",
                    setting("AUDITAI_KNOWLEDGE") ? ",rag" : "", NULL);
    return g_strsplit_set(all, ", ", 0);
}

static const char *engine_of(const char *name)
{
    for (const struct family *family = families; family->name; family++) {
        if (g_str_equal(family->name, name))
            return family->engine;
    }
    die(EXIT_UNUSABLE, "'%s' is no engine; see auditai %s --help", name,
        program_invocation_short_name);
}

static bool suits_strategy(const char *family, const char *strategy)
{
    bool is_strategy = g_str_equal(family, "ba") || g_str_equal(family, "ta");
    return !is_strategy || g_str_equal(strategy, "all") || g_str_equal(strategy, family);
}

GPtrArray *choose_engines(const struct command_line *line)
{
    g_auto(GStrv) wanted = wanted_families(line);
    /* The triager's engine brings both experts. Without it, each runs alone. */
    bool triages = g_strv_contains((const char *const *)wanted, "triager");
    GPtrArray *engines = arguments_new(NULL);
    for (char **family = wanted; *family; family++) {
        if (!**family || g_str_equal(*family, "none") || !suits_strategy(*family, line->strategy))
            continue;
        const char *engine = engine_of(*family);
        if (g_str_has_prefix(*family, "expert") && !triages)
            engine = g_str_equal(*family, "expert1") ? "llm-expert 1" : "llm-expert 2";
        arguments_add(engines, engine);
    }
    arguments_add_all(engines, line->own_engines);
    if (!engines->len)
        die(EXIT_UNUSABLE, "these options leave no engine to run");
    return engines;
}
