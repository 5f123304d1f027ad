#include "llm/tasks/invariants.h"

#include "llm/abridge.h"
#include "llm/prompt/lookup.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/tasks/engine.h"
#include "sys/list.h"

enum { MOST_INVARIANTS = 16, STATEMENT_CHARACTERS = 400 };

static void ask_what_holds(struct inquiry *inquiry, const struct part *part, const char *where)
{
    g_autofree char *task = prompt_read("invariants", NULL);
    g_autofree char *label = g_strconcat("the invariants", where, NULL);

    inquiry_ask_for(inquiry, SHAPE_INVARIANTS, part, task, label);
}

static int count_of(const cJSON *invariants)
{
    return MIN(cJSON_GetArraySize(invariants), MOST_INVARIANTS);
}

static char *statement_of(const cJSON *invariants, int index)
{
    return abridge(reply_text(cJSON_GetArrayItem(invariants, index), "statement"),
                   STATEMENT_CHARACTERS);
}

static char *print_invariants(const cJSON *invariants)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (int i = 0; i < count_of(invariants); i++) {
        g_autofree char *statement = statement_of(invariants, i);

        g_string_append_printf(text, "%d. %s\n", i + 1, statement);
    }
    return prompt_fence("INVARIANTS", text->str);
}

/* Requests for the writers of all the state that the invariants name. */
static cJSON *writers_wanted(const cJSON *invariants)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    cJSON *requests = cJSON_CreateArray();
    const cJSON *name = NULL;

    for (int i = 0; i < count_of(invariants); i++)
        cJSON_ArrayForEach (name, reply_field(cJSON_GetArrayItem(invariants, i), "state"))
            if (cJSON_IsString(name) && g_hash_table_add(wanted, name->valuestring)) {
                cJSON *request = cJSON_CreateObject();

                json_set_string(request, "writers", name->valuestring);
                cJSON_AddItemToArray(requests, request);
            }
    return requests;
}

/* Notes in each invariant whether the check shows every writer of its state. */
static void note_reach(cJSON *invariants, GHashTable *met)
{
    const cJSON *name = NULL;

    for (int i = 0; i < count_of(invariants); i++) {
        cJSON *invariant = cJSON_GetArrayItem(invariants, i);
        bool is_whole = true;

        cJSON_ArrayForEach (name, reply_field(invariant, "state"))
            is_whole &= !cJSON_IsString(name) || g_hash_table_contains(met, name->valuestring);
        json_set_bool(invariant, "writers_shown", is_whole);
    }
}

/* A dry run has no invariants, and counts the second request all the same. */
static void ask_what_breaks(struct inquiry *inquiry, const struct question *question,
                            const struct part *part)
{
    if (question->shape != SHAPE_INVARIANTS ||
        (!count_of(question->answer) && !(question->failure && chat_is_dry_run(inquiry->chat))))
        return;

    g_autofree char *invariants = print_invariants(question->answer);
    g_autofree char *brief = prompt_read("violations", "types", "findings", NULL);
    g_autoptr(cJSON) requests = writers_wanted(question->answer);
    int room = (inquiry->task_room - tokens_in(invariants) - tokens_in(brief)) / 2;
    g_autoptr(GHashTable) met = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *writers = lookup_answer(inquiry->listing, part, requests, room, met);
    g_autofree char *task = g_strconcat(invariants, writers, "\n", brief, NULL);
    g_autofree char *label = g_strconcat("the check of ", question->label, NULL);

    note_reach(question->answer, met);
    inquiry_ask(inquiry, part, task, label);
}

/* One bug may break several: the field may be 2, [2, 5] or "2 and 5". */
static bool breaks(const cJSON *finding, int number)
{
    const cJSON *named = reply_field(finding, "invariant invariants");
    g_autofree char *text = named ? json_print(named) : g_strdup("");
    g_autofree char *pattern = g_strdup_printf("(?<!\\d)%d(?!\\d)", number);

    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static const char *outcome_of(const struct inquiry *inquiry, const struct question *stated,
                              int number)
{
    const cJSON *invariant = cJSON_GetArrayItem(stated->answer, number - 1);
    bool is_checked = cJSON_IsTrue(json_get(invariant, "writers_shown"));
    const cJSON *finding = NULL;

    FOR_EACH (const struct question, question, inquiry->questions) {
        if (question->shape != SHAPE_FINDINGS || question->listing != stated->listing)
            continue;
        cJSON_ArrayForEach (finding, question->answer)
            if (breaks(finding, number))
                return "broken";
        is_checked &= !question->failure;
    }
    return is_checked ? "unbroken" : "unchecked";
}

static void list_invariants(cJSON *status, const struct llm_engine *engine G_GNUC_UNUSED,
                            const struct inquiry *inquiry)
{
    if (!inquiry)
        return;

    cJSON *list = json_set(status, "invariants", cJSON_CreateArray());
    FOR_EACH (const struct question, question, inquiry->questions)
        for (int i = 0; question->shape == SHAPE_INVARIANTS && i < count_of(question->answer);
             i++) {
            g_autofree char *statement = statement_of(question->answer, i);
            cJSON *invariant = cJSON_CreateObject();

            json_set_string(invariant, "statement", statement);
            json_set_string(invariant, "outcome", outcome_of(inquiry, question, i + 1));
            cJSON_AddItemToArray(list, invariant);
        }
}

void invariants_run(struct spending *spending, char **paths)
{
    static const struct llm_engine engine = {"invariants", NULL, ask_what_holds, ask_what_breaks,
                                             list_invariants};

    llm_engine_run(&engine, spending, paths);
}
