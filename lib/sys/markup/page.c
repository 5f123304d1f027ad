#include "sys/markup/page.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/paths.h"
#include "sys/text.h"

static void put_escaped(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);

    g_string_append(out, escaped);
}

void page_put(GString *out, const char *markup, ...)
{
    va_list arguments;

    va_start(arguments, markup);
    for (const char *at = markup; *at; at++) {
        if (*at != '%')
            g_string_append_c(out, *at);
        else if (*++at == 's')
            put_escaped(out, va_arg(arguments, const char *));
        else
            g_string_append_printf(out, "%d", va_arg(arguments, int));
    }
    va_end(arguments);
}

static GString *asset(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    g_autofree char *path = data_path(file);
    g_autoptr(GError) error = NULL;
    GString *text = file_read(path, MEGABYTE, &error);

    if (!text)
        die(EXIT_UNUSABLE, "%s", error->message);
    g_string_replace(text, "\r\n", "\n", 0); /* as a browser does before it checks the hash */
    return text;
}

static char *policy_hash(const GString *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize length = sizeof digest;

    g_checksum_update(checksum, (const guchar *)text->str, (gssize)text->len);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

void page_put_head(GString *out, const char *name, const char *lead, const char *subject)
{
    g_autoptr(GString) style = asset(name, ".css");
    g_autoptr(GString) script = asset(name, ".js");
    g_autofree char *style_hash = policy_hash(style);
    g_autofree char *script_hash = policy_hash(script);

    page_put(
        out,
        "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; base-uri 'none'; "
        "form-action 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'\">\n"
        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
        "<title>%s %s</title>\n",
        style_hash, script_hash, lead, subject);
    g_string_append_printf(out, "<style>%s</style>\n<script type=module>%s</script>\n", style->str,
                           script->str);
}
