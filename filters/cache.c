/* cache: show the size of the cache, or clear it. */
#include "sys/cache.h"
#include "stream/stream.h"
#include "sys/file.h"
#include "sys/options.h"
#include "sys/paths.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **operands = options_parse(argv, "[size|path|clear]",
                                    "Show the cache's size or folder, or empty it.", NULL);
    const char *action = operands[0] ? operands[0] : "size";
    g_autofree char *folder = cache_path("");

    if (operands[0] && operands[1]) {
        die(EXIT_UNUSABLE, "takes one action: size, path or clear");
    } else if (g_str_equal(action, "size")) {
        printf("%.1f of %.0f MiB in %s\n", (double)cache_size() / (double)MEGABYTE,
               (double)cache_limit() / (double)MEGABYTE, folder);
    } else if (g_str_equal(action, "path")) {
        puts(folder);
    } else if (g_str_equal(action, "clear")) {
        cache_clear();
        if (cache_size())
            die(EXIT_INCOMPLETE, "some of %s could not be removed", folder);
    } else {
        die(EXIT_UNUSABLE, "'%s' is not an action; choose size, path or clear", action);
    }
    return stream_close();
}
