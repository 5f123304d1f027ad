/* A slot is a name in Linux's abstract socket namespace. Only one socket can bear a name, the
 * kernel frees it however its owner dies, and it needs no folder that all must agree on. */
#include "llm/http/slot.h"

#include "sys/options.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* The widest audit sends ten requests at once: two passes, six classes and two experts. */
enum { DEFAULT_SLOTS = 10, MOST_SLOTS = 256 };

int slot_count(void)
{
    double count = setting_number("AUDITAI_CONCURRENCY", DEFAULT_SLOTS);
    return (int)CLAMP(count, 1, MOST_SLOTS);
}

int slot_take(const char *host)
{
    int slot = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (slot < 0)
        return -1;

    for (int i = 0, count = slot_count(); i < count; i++) {
        struct sockaddr_un name = {.sun_family = AF_UNIX};
        g_snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "auditai/slot/%d/%s", i, host);
        if (bind(slot, (struct sockaddr *)&name, sizeof name) == 0)
            return slot;
    }
    int cause = errno;
    close(slot);
    errno = cause;
    return -1;
}
