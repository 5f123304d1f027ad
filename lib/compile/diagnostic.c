#include "compile/diagnostic.h"

#include "compile/compile.h"
#include "sys/text.h"

#include <stdlib.h>
#include <string.h>

enum { STAGE = 1 << 28 }; /* more than any line number */

struct error {
    char *file, *message;
    int line;
};

static struct error read_formatted(const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(.*?):(\\d+):\\d+: [A-Za-z ]*: (.*)", text, 0, 0);

    if (g_strv_length(parts) < 4)
        return (struct error){NULL, g_strndup(text, strcspn(text, "\n"))};
    return (struct error){g_strdup(parts[1]), g_strdup(parts[3]), (int)strtol(parts[2], NULL, 10)};
}

static int progress(const char *type, int line)
{
    if (g_str_equal(type, "ParserError"))
        return STAGE + CLAMP(line, 0, STAGE - 1);
    if (g_str_equal(type, "SyntaxError") || g_str_equal(type, "DocstringParsingError"))
        return 2 * STAGE;
    return 3 * STAGE;
}

static struct diagnostic *diagnostic_new(const cJSON *json, const struct target *target,
                                         const struct solc *solc)
{
    struct diagnostic *diagnostic = g_new0(struct diagnostic, 1);
    const cJSON *location = json_get(json, "sourceLocation");
    const char *type = json_string(json, "type") ? json_text(json, "type") : "Error";
    struct error error = read_formatted(json_text(json, "formattedMessage"));
    const char *file = location ? json_text(location, "file") : error.file;
    const struct source *source = file ? target_source_named(target, file) : NULL;
    g_autofree char *message =
        text_one_line(json_string(json, "message") ? json_text(json, "message") : error.message);

    /* We name the version ourselves, and its remark on nightly builds only misleads. */
    char *aside = strstr(message, " (current compiler is ");
    if (aside)
        *aside = '\0';
    if (source && location)
        error.line =
            source_line_at(source, CLAMP(json_int(location, "start"), 0, (int)source->length));

    g_autofree char *place =
        source ? g_strdup_printf("%s:%d: ", source_label(source), error.line) : NULL;
    *diagnostic = (struct diagnostic){
        .source = source,
        .text =
            g_strdup_printf("%s%s: %s (solc %s)", place ? place : "", type, message, solc->name),
        .progress = source ? progress(type, error.line) : 0,
        .is_grammar = g_str_equal(type, "ParserError") && g_str_has_prefix(message, "Expected"),
    };
    g_free(error.file);
    g_free(error.message);
    return diagnostic;
}

static void diagnostic_free(struct diagnostic *diagnostic)
{
    g_free(diagnostic->text);
    g_free(diagnostic);
}

/* Old compilers go on to generate code, where "stack too deep" does not spoil the finished AST. */
static bool is_about_bytecode(const cJSON *error)
{
    return json_is(error, "type", "CompilerError") ||
           json_is(error, "type", "UnimplementedFeatureError");
}

GPtrArray *diagnostics_read(const cJSON *output, const struct target *target,
                            const struct solc *solc)
{
    GPtrArray *diagnostics = g_ptr_array_new_with_free_func((GDestroyNotify)diagnostic_free);
    const cJSON *errors = json_get(output, "errors"), *error;
    const cJSON *sources = json_get(output, "sources");
    bool has_tree = sources && json_get(sources->child, "ast");

    cJSON_ArrayForEach (error, errors)
        if (json_is(error, "severity", "error") && !(has_tree && is_about_bytecode(error)))
            g_ptr_array_add(diagnostics, diagnostic_new(error, target, solc));
    return diagnostics;
}
