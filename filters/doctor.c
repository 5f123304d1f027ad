/* doctor: says what is installed, what is missing, and how to get it. */
#include "engines/checkup.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/text.h"

#include <string.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static const char *const labels[] = {
        [HEALTH_GOOD] = "ok", [HEALTH_OPTIONAL] = "note", [HEALTH_BAD] = "MISSING"};
    bool healthy = true;

    options_parse(argv, NULL, "Says what AuditAI is missing, and how to get it.", NULL);

    g_autoptr(GPtrArray) diagnoses = checkup();
    FOR_EACH (const struct diagnosis, diagnosis, diagnoses) {
        g_autofree char *text = text_one_line(diagnosis->text);
        g_autofree char *line =
            g_strdup_printf("%-8s %-9s %s\n", labels[diagnosis->health], diagnosis->subject, text);

        stream_write_bytes(line, strlen(line));
        healthy &= diagnosis->health != HEALTH_BAD;
    }
    stream_flush();
    return healthy ? EXIT_COMPLETE : EXIT_INCOMPLETE;
}
