#include "execution/machine/failure.h"

#include "compile/compile.h"
#include "sys/text.h"

enum { SELECTOR_ERROR = 0x08c379a0, SELECTOR_PANIC = 0x4e487b71, LONGEST_QUOTE = 100 };

unsigned panic_code(const struct trace *trace)
{
    bool panics = trace->end == EVM_REVERTED && abi_selector_in(trace->output) == SELECTOR_PANIC &&
                  trace->output.size == SELECTOR_BYTES + WORD_BYTES;

    return panics ? trace->output.data[trace->output.size - 1] : 0;
}

char *revert_reason(const struct trace *trace)
{
    size_t start = SELECTOR_BYTES + 2 * WORD_BYTES;

    if (abi_selector_in(trace->output) != SELECTOR_ERROR || trace->output.size <= start)
        return NULL;

    g_autofree char *raw = g_strndup((const char *)trace->output.data + start,
                                     MIN(trace->output.size - start, LONGEST_QUOTE));
    return text_one_line(raw);
}

char *describe_failure(const struct trace *trace, const struct function *function)
{
    const struct site *site = trace->failure;
    g_autofree char *reason = revert_reason(trace);
    GString *text =
        g_string_new(function->kind == FUNCTION_CONSTRUCTOR ? "its constructor" : function->name);

    g_string_append(text, trace->end == EVM_EXHAUSTED ? " runs out of gas" : " reverts");
    if (reason)
        g_string_append_printf(text, " with \"%s\"", reason);
    if (site) {
        g_autofree char *line = source_line(site->source, site->line);
        g_autofree char *plain = g_strstrip(text_one_line(line));
        g_autofree char *quote =
            g_utf8_substring(plain, 0, MIN(g_utf8_strlen(plain, -1), LONGEST_QUOTE));

        g_string_append_printf(text, " at %s:%d, `%s`", source_label(site->source), site->line,
                               quote);
    }
    return g_string_free(text, false);
}
