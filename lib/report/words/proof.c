#include "report/words/proof.h"

#include "report/words/phrase.h"
#include "solidity/path.h"
#include "sys/list.h"
#include "sys/text.h"

#define HOW_TO_RUN                                                                                 \
    "`auditai detect --prove --tests FOLDER` writes this test with all that it needs, and "        \
    "`forge test --root FOLDER` runs it."

static void add_strings(GString *words, const char *separator, const cJSON *array)
{
    const cJSON *item;

    cJSON_ArrayForEach (item, array) {
        if (cJSON_IsString(item))
            phrase_add(words, separator, "%s", item->valuestring);
    }
}

/* In the largest unit that tells it exactly. */
static void add_wait(GString *words, double seconds)
{
    static const struct {
        const char *name;
        guint64 seconds;
    } units[] = {{"day", 86400}, {"hour", 3600}, {"minute", 60}, {"second", 1}}, *unit;
    guint64 whole = (guint64)MIN(seconds, 1e18);

    for (unit = units; whole % unit->seconds != 0;)
        unit++;
    whole /= unit->seconds;
    phrase_add(words, " ", "after %" G_GUINT64_FORMAT " %s%s,", whole, unit->name,
               plural((double)whole));
}

static char *say_call(const cJSON *call)
{
    const char *function = json_text(call, "function"), *value = json_text(call, "value");
    double wait = cJSON_GetNumberValue(json_get(call, "wait"));
    g_autoptr(GString) words = g_string_new("");
    g_autoptr(GString) arguments = g_string_new("");

    if (wait >= 1)
        add_wait(words, wait);
    if (cJSON_IsTrue(json_get(call, "reentrant")))
        phrase_add(words, " ", "from inside that call,");
    add_strings(arguments, ", ", json_get(call, "arguments"));
    phrase_add(words, " ", "%s calls `%s", json_text(call, "from"), json_text(call, "to"));
    if (*function)
        phrase_add(words, ".", "%.*s(%s)", (int)strcspn(function, "("), function, arguments->str);
    g_string_append_c(words, '`');
    if (*value && !g_str_equal(value, "0"))
        phrase_add(words, " ", "with %s", value);
    return phrase_of(words);
}

static struct balance *balance_new(const cJSON *record)
{
    struct balance balance = {
        text_one_line(json_text(record, "account")),
        text_one_line(json_text(record, "asset")),
        text_one_line(json_text(record, "before")),
        text_one_line(json_text(record, "after")),
    };

    return g_memdup2(&balance, sizeof balance);
}

static void balance_free(void *data)
{
    struct balance *balance = data;

    g_free(balance->account);
    g_free(balance->asset);
    g_free(balance->before);
    g_free(balance->after);
    g_free(balance);
}

static char *say_harm(const char *harm)
{
    g_autofree char *line = text_one_line(harm);

    return g_strconcat("Running the code showed the harm", *line ? ": " : "", line,
                       g_str_has_suffix(line, ".") ? "" : ".", NULL);
}

/* A client gets the test's text, but not the folder that it was written in. */
static const char *say_how_to_run(const char *source)
{
    if (!*source)
        return NULL;
    return strstr(source, "from \"./Mocks")
               ? "The mocks that it imports come with AuditAI. " HOW_TO_RUN
               : HOW_TO_RUN;
}

struct reproduction *reproduction_of(const struct entry *entry)
{
    const cJSON *proof = entry->reproduction, *item;

    if (!proof)
        return NULL;
    const char *test = json_text(proof, "test"), *source = json_text(proof, "test_source");
    g_autoptr(GString) assumes = g_string_new("");

    /* Where the auditor's machine kept the test is nothing to a client. */
    if (*entry->home && g_path_is_absolute(test))
        test = path_name(test);
    add_strings(assumes, "; ", json_get(proof, "assumes"));
    struct reproduction reproduction = {
        .harm = say_harm(json_text(proof, "harm")),
        .calls = g_ptr_array_new_with_free_func(g_free),
        .balances = g_ptr_array_new_with_free_func(balance_free),
        .assumes = phrase_of(assumes),
        .test = *test ? text_one_line(test) : NULL,
        .test_source = *source ? g_strchomp(text_printable(source)) : NULL,
        .how_to_run = say_how_to_run(source),
    };
    cJSON_ArrayForEach (item, json_get(proof, "calls"))
        g_ptr_array_add(reproduction.calls, say_call(item));
    cJSON_ArrayForEach (item, json_get(proof, "balances"))
        g_ptr_array_add(reproduction.balances, balance_new(item));
    return g_memdup2(&reproduction, sizeof reproduction);
}

void reproduction_free(struct reproduction *reproduction)
{
    g_free(reproduction->harm);
    g_ptr_array_unref(reproduction->calls);
    g_ptr_array_unref(reproduction->balances);
    g_free(reproduction->assumes);
    g_free(reproduction->test);
    g_free(reproduction->test_source);
    g_free(reproduction);
}

char *say_balance(const struct balance *balance)
{
    return g_strdup_printf("%s: from %s to %s (%s)", balance->account, balance->before,
                           balance->after, balance->asset);
}

char *say_attempt(const struct entry *entry)
{
    const cJSON *proof = json_get(entry->record, "proof");
    bool was_tried = json_is(proof, "state", "not_reproduced");
    const char *reason = json_text(proof, "reason");

    if (entry->reproduction || !(was_tried || json_is(proof, "state", "not_run")))
        return NULL;
    g_autoptr(GString) words = g_string_new(was_tried ? "Not reproduced" : "Not run");

    if (*reason || was_tried)
        phrase_add(words, ": ", "%s", *reason ? reason : "a limited search saw no harm");
    g_string_append(words, g_str_has_suffix(words->str, ".") ? "" : ".");
    phrase_add(words, " ", "The bug may still be real.");
    return phrase_of(words);
}

char *say_proof(const struct entry *entry)
{
    g_autoptr(Reproduction) reproduction = reproduction_of(entry);
    unsigned number = 0;

    if (!reproduction)
        return say_attempt(entry);
    GString *words = g_string_new(reproduction->harm);

    FOR_EACH (const char, call, reproduction->calls)
        phrase_add(words, "\n", "%u. %s", ++number, call);
    FOR_EACH (const struct balance, balance, reproduction->balances) {
        g_autofree char *change = say_balance(balance);

        phrase_add(words, "\n", "Balance of %s", change);
    }
    if (reproduction->assumes)
        phrase_add(words, "\n", "Assumes: %s", reproduction->assumes);
    if (reproduction->test)
        phrase_add(words, "\n", "Test: %s", reproduction->test);
    return g_string_free(words, false);
}
