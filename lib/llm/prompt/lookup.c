#include "llm/prompt/lookup.h"

#include "analysis/ast/words.h"
#include "llm/abridge.h"
#include "llm/prompt/prompt.h"
#include "sys/list.h"

enum {
    MOST_REQUESTS = 24, /* that are answered */
    MOST_CHECKED = 200, /* for whether their code is shown all the same */
    MOST_NAMED = 16,
    NAME_CHARACTERS = 80,
    SENTENCE_TOKENS = 60,
};

/* "Vault.withdraw(uint256)" has the owner "Vault" and the name "withdraw". */
struct subject {
    char *owner; /* or NULL */
    char *name;
};

static void keep_owners(GPtrArray *found, const GPtrArray *owned)
{
    if (owned->len) {
        g_ptr_array_set_size(found, 0);
        g_ptr_array_extend(found, (GPtrArray *)owned, NULL, NULL);
    }
}

static bool declares(const struct piece *piece, const struct subject *subject)
{
    if (piece->function)
        return g_str_equal(piece->function->name, subject->name) && piece_has_body(piece);
    return subject->owner && piece->contract &&
           g_str_equal(piece->contract->name, subject->owner) &&
           g_ptr_array_find(piece->names, g_intern_string(subject->name), NULL);
}

/* A model names a function by the interface or the heir through which it saw it. So the owner
 * decides only if it has the function itself. */
static void find_source(const struct pieces *pieces, const struct subject *subject,
                        GPtrArray *found)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new();

    FOR_EACH (struct piece, piece, pieces->all) {
        const char *owner = piece->contract ? piece->contract->name : "";

        if (declares(piece, subject) || (!subject->owner && g_str_equal(owner, subject->name))) {
            g_ptr_array_add(found, piece);
            if (g_strcmp0(owner, subject->owner) == 0)
                g_ptr_array_add(owned, piece);
        }
    }
    keep_owners(found, owned);
}

/* Where the code does not compile, any function that uses the name may be meant. */
static bool may_use(const struct piece *piece, const struct subject *subject)
{
    return !piece->is_linked && piece->source->audited && piece_has_body(piece) &&
           g_ptr_array_find(piece->names, g_intern_string(subject->name), NULL);
}

static bool find_callers(const struct pieces *pieces, const struct subject *subject,
                         GPtrArray *found)
{
    g_autoptr(GPtrArray) callees = g_ptr_array_new();

    find_source(pieces, subject, callees);
    FOR_EACH (const struct piece, callee, callees)
        g_ptr_array_extend(found, callee->callers, NULL, NULL);
    FOR_EACH (struct piece, piece, pieces->all)
        if (may_use(piece, subject) && !g_ptr_array_find(callees, piece, NULL))
            g_ptr_array_add(found, piece);
    return callees->len > 0;
}

static bool find_writers(const struct pieces *pieces, const struct subject *subject,
                         GPtrArray *found)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new();
    bool exists = false;

    FOR_EACH (const struct variable, variable, pieces->variables) {
        g_autofree char *words = g_strdelimit(g_strdup(variable->name), ".[]", ' ');
        char *path = strchr(words, ' ');

        *path++ = '\0';
        if (!word_among(subject->name, path))
            continue;
        exists = true;
        g_ptr_array_extend(found, variable->writers, NULL, NULL);
        if (g_strcmp0(words, subject->owner) == 0)
            g_ptr_array_extend(owned, variable->writers, NULL, NULL);
    }
    keep_owners(found, owned);
    FOR_EACH (struct piece, piece, pieces->all)
        if (piece->mutators && may_use(piece, subject))
            g_ptr_array_add(found, piece);
    return exists || found->len;
}

/* False if the project has no such thing. */
static bool find(const struct pieces *pieces, const char *kind, const char *words, GPtrArray *found)
{
    g_autofree char *path = g_strstrip(g_strndup(words, strcspn(words, "([")));
    char *first_dot = strchr(path, '.'), *last_dot = strrchr(path, '.');
    struct subject subject = {first_dot ? path : NULL, last_dot ? last_dot + 1 : path};

    if (first_dot)
        *first_dot = '\0';
    if (!*subject.name)
        return false;
    if (g_str_equal(kind, "callers"))
        return find_callers(pieces, &subject, found);
    if (g_str_equal(kind, "writers"))
        return find_writers(pieces, &subject, found);
    if (g_str_equal(kind, "source"))
        find_source(pieces, &subject, found);
    return found->len > 0;
}

static bool is_request(const cJSON *member)
{
    return cJSON_IsString(member) && member->string;
}

static void answer(GString *text, struct excerpt *excerpt, const struct pieces *pieces,
                   const cJSON *request)
{
    g_autofree char *kind = abridge(request->string, NAME_CHARACTERS);
    g_autofree char *words = abridge(request->valuestring, NAME_CHARACTERS);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool exists = find(pieces, kind, words, found), all_fit = true;

    g_string_append_printf(text, "%s of %s:", kind, words);
    FOR_EACH (const struct piece, piece, found) {
        char *name = piece_name(piece);

        all_fit &= excerpt_take_context(excerpt, piece);
        if (g_hash_table_add(named, name) && g_hash_table_size(named) <= MOST_NAMED)
            g_string_append_printf(text, " %s", name);
    }
    g_string_append(text, !exists       ? " the project has no such thing\n"
                          : !found->len ? " there are none\n"
                          : all_fit     ? "\n"
                                        : " (there is no room to show all of them)\n");
}

static bool is_met(const cJSON *request, const struct pieces *pieces, const struct excerpt *shown,
                   const struct excerpt *added)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    find(pieces, request->string, request->valuestring, found);
    FOR_EACH (const struct piece, piece, found)
        if (!g_hash_table_contains(shown->taken, piece) &&
            !g_hash_table_contains(added->taken, piece))
            return false;
    return true;
}

char *lookup_answer(const struct listing *listing, const struct part *part, const cJSON *requests,
                    int room, GHashTable *met)
{
    int count = MIN(cJSON_GetArraySize(requests), MIN(MOST_REQUESTS, room / 2 / SENTENCE_TOKENS));
    g_autoptr(Excerpt) excerpt = excerpt_new(room - count * SENTENCE_TOKENS);
    g_autoptr(GString) text = g_string_new(NULL);

    FOR_EACH (struct piece, piece, listing->pieces->all)
        if (piece->header != piece && g_hash_table_contains(part->shown->taken, piece))
            g_hash_table_add(excerpt->taken, piece);
    for (int i = 0; i < count; i++) {
        const cJSON *request = cJSON_GetArrayItem(requests, i)->child;

        if (is_request(request))
            answer(text, excerpt, listing->pieces, request);
    }
    if (count < cJSON_GetArraySize(requests))
        g_string_append_printf(text, "Only the first %d requests are answered.\n", count);
    for (int i = 0; met && i < MIN(cJSON_GetArraySize(requests), MOST_CHECKED); i++) {
        const cJSON *request = cJSON_GetArrayItem(requests, i)->child;

        if (is_request(request) && is_met(request, listing->pieces, part->shown, excerpt))
            g_hash_table_add(met, request->valuestring);
    }

    g_autofree char *code = excerpt_print(excerpt);
    return prompt_fence("REQUESTED", g_string_append(text, code)->str);
}
