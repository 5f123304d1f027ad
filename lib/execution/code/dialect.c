#include "execution/code/dialect.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/paths.h"

static const struct rewrite {
    gint64 before;
    const char *pattern, *replacement;
} REWRITES[] = {
    {VERSION(0, 7, 0), "(constructor\\(.*\\)) \\{", "\\1 public {"},
    {VERSION(0, 6, 2), "new (\\w+)\\{value: ([^}]*)\\}", "(new \\1).value(\\2)"},
    {VERSION(0, 6, 2), "\\{value: ([^}]*)\\}", ".value(\\1)"},
    {VERSION(0, 6, 0), "(?m)^    fallback\\(\\) external", "    function() external"},
    {VERSION(0, 6, 0), "\\bpayable(\\((?:[^()]|(?1))*\\))", "address(uint160\\1)"},
    {VERSION(0, 5, 0), "\\(bool (\\w+), \\) =", "bool \\1 ="},
    {VERSION(0, 5, 0), "\\b(bytes|string) calldata\\b", "\\1"},
};

char *in_dialect(const char *text, gint64 version)
{
    char *result = g_strdup(text);

    for (size_t i = 0; i < G_N_ELEMENTS(REWRITES) && version < REWRITES[i].before; i++) {
        g_autoptr(GRegex) regex = g_regex_new(REWRITES[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *newer = result;

        result = g_regex_replace(regex, newer, -1, 0, REWRITES[i].replacement, 0, NULL);
    }
    return result;
}

char *mocks_text(gint64 version)
{
    g_autofree char *path = product_path("lib/data/Mocks.sol");
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file_read(path, MEGABYTE, &error);

    if (!text)
        die(EXIT_INCOMPLETE, "%s", error->message);
    return in_dialect(text->str, version);
}
