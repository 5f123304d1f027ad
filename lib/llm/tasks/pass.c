#include "llm/tasks/pass.h"

#include "llm/prompt/prompt.h"
#include "llm/tasks/engine.h"
#include "llm/tasks/leads.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

/* With --deep, so many classes share a request. Thirteen requests on each unit would cost more than
 * all else together. */
enum { USUAL_CLASSES_AT_ONCE = 6, DEEP_CLASSES_AT_ONCE = 4 };

struct brief {
    char *name;
    char *task;
    bool is_class;  /* the name is the one type that it asks about */
    bool has_leads; /* it is given those of the rules */
};

struct pass {
    GPtrArray *briefs;
    GPtrArray *classes; /* all that its briefs ask about; NULL for a pass without classes */
};

static void brief_free(void *item)
{
    struct brief *brief = item;
    g_free(brief->name);
    g_free(brief->task);
    g_free(brief);
}

static void add_brief(GPtrArray *briefs, struct brief brief)
{
    g_ptr_array_add(briefs, g_memdup2(&brief, sizeof brief));
}

static void ask(struct inquiry *inquiry, const struct part *part, const char *where)
{
    const struct pass *pass = ((const struct examination *)inquiry->data)->engine->data;

    FOR_EACH (const struct brief, brief, pass->briefs) {
        g_autofree char *label = g_strconcat(brief->name, where, NULL);
        g_autofree char *leads = brief->has_leads ? leads_in(inquiry, part) : g_strdup("");
        g_autofree char *task = g_strconcat(leads, brief->task, NULL);
        GPtrArray *subjects = inquiry_ask(inquiry, part, task, label);

        if (brief->is_class)
            g_ptr_array_add(subjects, brief->name);
    }
}

void pass_run(const char *family, const char *prompt, struct spending *spending, char **paths)
{
    g_autoptr(GPtrArray) briefs = g_ptr_array_new_with_free_func(brief_free);
    bool has_leads = setting_is_on("AUDITAI_DEEP") && g_str_equal(family, "ba");

    add_brief(briefs, (struct brief){g_strdup_printf("the %s pass", prompt),
                                     prompt_read(prompt, "types", "findings", NULL),
                                     .has_leads = has_leads});
    llm_engine_run(&(struct llm_engine){family, &(struct pass){briefs}, ask}, spending, paths);
}

static bool has_name(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

/* The classes that the list names, by their own name or another spelling. */
static GPtrArray *chosen_classes(const char *types, GPtrArray *known)
{
    GPtrArray *chosen = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(*types ? types : ",", ",", 0);

    for (char **name = names; *name; name++) {
        g_autofree char *spelled = taxonomy_type_spelled(g_strstrip(*name));
        const char *class = has_name(known, *name) ? *name : spelled;

        if (!has_name(known, class)) {
            g_ptr_array_add(known, NULL);
            die(EXIT_UNUSABLE, "--types: no class is named '%s'; there are %s", *name,
                g_strjoinv(", ", (char **)known->pdata));
        }
        if (!has_name(chosen, class))
            g_ptr_array_add(chosen, g_strdup(class));
    }
    return chosen;
}

static void add_class(GPtrArray *briefs, const char *class)
{
    g_autofree char *file = g_strconcat("classes/", class, NULL);
    g_autofree char *text = prompt_read("targeted", file, "findings", NULL);
    GString *task = g_string_new(text);

    g_string_replace(task, "{class}", class, 0);
    add_brief(briefs, (struct brief){g_strdup(class), g_string_free(task, false), true});
}

/* These findings keep the type that the model gives them, since a cause may have several. */
static void add_bundles(GPtrArray *briefs, const char *folder, char **classes, guint count,
                        guint at_once)
{
    g_autofree char *opening = prompt_read("several", NULL);
    g_autofree char *form = prompt_read("types", "findings", NULL);

    for (guint first = 0; first < count; first += at_once) {
        GString *name = g_string_new(NULL), *task = g_string_new(opening);

        for (guint i = first; i < MIN(first + at_once, count); i++) {
            g_autofree char *file = g_build_filename(folder, classes[i], NULL);
            g_autofree char *text = prompt_read(file, NULL);

            g_string_append_printf(name, "%s%s", i > first ? " and " : "", classes[i]);
            g_string_append_printf(task, "\n## %s\n\n%s", classes[i], text);
        }
        g_string_append_printf(task, "\n%s", form);
        add_brief(briefs, (struct brief){g_string_free(name, false), g_string_free(task, false)});
    }
}

/* `types` promises that no other type can be found, which holds only for a prompt of one class. */
static void list_classes(cJSON *status, const struct llm_engine *engine,
                         const struct inquiry *inquiry G_GNUC_UNUSED)
{
    const struct pass *pass = engine->data;
    bool is_narrow = true;

    FOR_EACH (const struct brief, brief, pass->briefs)
        is_narrow &= brief->is_class;

    cJSON *types = json_set(status, is_narrow ? "types" : "classes", cJSON_CreateArray());
    FOR_EACH (const char, class, pass->classes)
        json_append_string(types, class);
}

void pass_run_targeted(const char *types, struct spending *spending, char **paths)
{
    g_autoptr(GPtrArray) usual = prompt_classes("classes"), deep = prompt_classes("deep");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    g_autoptr(GPtrArray) briefs = g_ptr_array_new_with_free_func(brief_free);
    bool asks_all = !types && setting_is_on("AUDITAI_DEEP");

    g_ptr_array_extend(known, usual, NULL, NULL);
    FOR_EACH (char, class, deep)
        if (!has_name(usual, class))
            g_ptr_array_add(known, class);

    g_autoptr(GPtrArray) classes =
        types ? chosen_classes(types, known) : g_ptr_array_ref(asks_all ? known : usual);
    if (asks_all) {
        add_bundles(briefs, "classes", (char **)known->pdata, usual->len, USUAL_CLASSES_AT_ONCE);
        add_bundles(briefs, "deep", (char **)known->pdata + usual->len, known->len - usual->len,
                    DEEP_CLASSES_AT_ONCE);
    } else {
        FOR_EACH (char, class, classes)
            if (has_name(usual, class))
                add_class(briefs, class);
            else
                add_bundles(briefs, "deep", &class, 1, 1);
    }
    llm_engine_run(
        &(struct llm_engine){"ta", &(struct pass){briefs, classes}, ask, .conclude = list_classes},
        spending, paths);
}
