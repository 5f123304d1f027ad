#include "llm/tasks/pass.h"

#include "llm/http/slot.h"
#include "llm/prompt/prompt.h"
#include "llm/reply/model_finding.h"
#include "llm/tasks/inquiry.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <unistd.h>

struct brief {
    char *name;
    char *task;
    bool is_class; /* the name is the one type that it asks about */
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

static void plan(struct inquiry *inquiry)
{
    const GPtrArray *briefs = inquiry->data, *parts = inquiry->listing->parts;
    g_autofree char *too_large = inquiry_too_large(inquiry);

    FOR_EACH (const struct part, part, parts) {
        FOR_EACH (struct brief, brief, briefs) {
            g_autofree char *label = parts->len > 1
                                         ? g_strdup_printf("%s on %s", brief->name, part->extent)
                                         : g_strdup(brief->name);
            g_ptr_array_add(inquiry_ask(inquiry, part, brief->task, label), brief);
        }
    }
    FOR_EACH (const struct piece, piece, inquiry->listing->oversized) {
        g_autofree char *label =
            g_strdup_printf("%s at %s:%d", piece->function ? piece->function->name : "the code",
                            piece->source->path, piece->line);
        inquiry_forgo(inquiry, too_large, label);
    }
    FOR_EACH (const struct source, source, inquiry->target->sources)
        if (source->problem)
            inquiry_forgo(inquiry, source->problem, source->path);
}

static void write_findings(const struct inquiry *inquiry, const char *family)
{
    g_autoptr(GPtrArray) findings = records_new();

    FOR_EACH (const struct question, question, inquiry->questions) {
        guint earlier = findings->len;
        const cJSON *claim;

        cJSON_ArrayForEach (claim, question->answer) {
            const struct brief *brief = question->subjects->pdata[0];
            cJSON *finding = model_finding_record(claim, inquiry->target, family,
                                                  brief->is_class ? brief->name : NULL);
            if (finding)
                findings_add_new(findings, earlier, finding);
        }
    }
    stream_write_all(findings);
}

static void conclude(cJSON *status, const GPtrArray *briefs)
{
    FOR_EACH (const struct brief, brief, briefs) {
        if (!brief->is_class)
            continue;
        cJSON *types = json_get(status, "types");
        json_append_string(types ? types : json_set(status, "types", cJSON_CreateArray()),
                           brief->name);
    }
    stream_conclude(status);
}

static void audit(struct chat *chat, const char *family, GPtrArray *briefs, char **paths)
{
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);
    g_autoptr(GPtrArray) inquiries = g_ptr_array_new_with_free_func((GDestroyNotify)inquiry_free);

    FOR_EACH (const struct target, target, targets) {
        if (target->problem)
            conclude(status_new(target->name, family, STATE_FAILED, target->problem), briefs);
        else if (!chat)
            conclude(status_new(target->name, family, STATE_SKIPPED, NO_ENDPOINT), briefs);
        else
            g_ptr_array_add(inquiries, inquiry_start((struct inquiry){chat, target, SHAPE_FINDINGS,
                                                                      plan, briefs}));
    }
    FOR_EACH (struct inquiry, inquiry, inquiries) {
        inquiry_finish(inquiry);
        write_findings(inquiry, family);
        conclude(inquiry_status(inquiry, family), briefs);
    }
}

/* Every default run without an endpoint comes this way, so it opens no source. */
static void skip_targets_on_stdin(const char *family, const GPtrArray *briefs)
{
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);

    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET)
            conclude(status_new(json_text(record, "target"), family, STATE_SKIPPED, NO_ENDPOINT),
                     briefs);
        else if (record_kind(record) == KIND_STATUS && status_is_failure(record))
            stream_write(record);
    }
}

static void run(const char *family, GPtrArray *briefs, struct spending *spending, char **paths)
{
    g_autoptr(Chat) chat = chat_open(spending, slot_count());

    if (!chat && !*paths && !isatty(STDIN_FILENO))
        skip_targets_on_stdin(family, briefs);
    else
        audit(chat, family, briefs, paths);
}

void pass_run(const char *family, const char *prompt, struct spending *spending, char **paths)
{
    g_autoptr(GPtrArray) briefs = g_ptr_array_new_with_free_func(brief_free);

    add_brief(briefs, (struct brief){g_strdup_printf("the %s pass", prompt),
                                     prompt_read(prompt, "types", "findings", NULL)});
    run(family, briefs, spending, paths);
}

/* The classes that the list names, by their own name or another spelling. */
static GPtrArray *chosen_classes(const char *types)
{
    g_autoptr(GPtrArray) known = prompt_classes();
    if (!types)
        return g_steal_pointer(&known);

    GPtrArray *chosen = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) names = g_strsplit(*types ? types : ",", ",", 0);
    for (char **name = names; *name; name++) {
        g_autofree char *spelled = taxonomy_type_spelled(g_strstrip(*name));
        guint index;

        if (!g_ptr_array_find_with_equal_func(known, *name, g_str_equal, &index) &&
            !g_ptr_array_find_with_equal_func(known, spelled, g_str_equal, &index)) {
            g_ptr_array_add(known, NULL);
            die(EXIT_UNUSABLE, "--types: no class is named '%s'; there are %s", *name,
                g_strjoinv(", ", (char **)known->pdata));
        }
        if (!g_ptr_array_find_with_equal_func(chosen, known->pdata[index], g_str_equal, NULL))
            g_ptr_array_add(chosen, g_strdup(known->pdata[index]));
    }
    return chosen;
}

void pass_run_targeted(const char *types, struct spending *spending, char **paths)
{
    g_autoptr(GPtrArray) classes = chosen_classes(types);
    g_autoptr(GPtrArray) briefs = g_ptr_array_new_with_free_func(brief_free);

    FOR_EACH (const char, class, classes) {
        g_autofree char *file = g_strconcat("classes/", class, NULL);
        g_autofree char *text = prompt_read("targeted", file, "findings", NULL);
        GString *task = g_string_new(text);

        g_string_replace(task, "{class}", class, 0);
        add_brief(briefs, (struct brief){g_strdup(class), g_string_free(task, false), true});
    }
    run("ta", briefs, spending, paths);
}
