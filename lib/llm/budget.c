/* The ledger holds one number: the dollars spent or set aside. What a killed process set aside
 * stays there, since its request may be billed all the same. */
#include "llm/budget.h"

#include "sys/cleanup.h"
#include "sys/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Two bytes serve as locks. One guards the number; every open reservation shares the other. */
enum { BYTE_GUARD, BYTE_IN_FLIGHT };

enum { NUMBER_WIDTH = 32, PAUSE_MICROSECONDS = 20000 };

static struct flock lock(int ledger, int command, short type, off_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(ledger, command, &range) < 0 && errno == EINTR)
        continue;
    return range;
}

static double read_total(int ledger)
{
    char text[NUMBER_WIDTH + 1] = {0};
    return pread(ledger, text, NUMBER_WIDTH, 0) > 0 ? g_ascii_strtod(text, NULL) : 0;
}

static bool write_total(int ledger, double total)
{
    char text[NUMBER_WIDTH + 1];
    g_snprintf(text, sizeof text, "%-*.12f\n", NUMBER_WIDTH - 1, total);
    return pwrite(ledger, text, NUMBER_WIDTH, 0) == NUMBER_WIDTH;
}

/* Returns with the guard held, and gives the dollars that are left. */
static double await_turn(const struct budget *budget, int ledger, double most)
{
    for (;;) {
        lock(ledger, F_OFD_SETLKW, F_WRLCK, BYTE_GUARD);
        double left = budget->dollars - read_total(ledger);
        bool alone = lock(ledger, F_OFD_GETLK, F_WRLCK, BYTE_IN_FLIGHT).l_type == F_UNLCK;
        if (left >= most || alone || cleanup_deferred_signal())
            return left;
        lock(ledger, F_OFD_SETLK, F_UNLCK, BYTE_GUARD);
        g_usleep(PAUSE_MICROSECONDS);
    }
}

bool budget_reserve(const struct budget *budget, double least, double most,
                    struct reservation *reservation, GError **error)
{
    *reservation = (struct reservation){.ledger = -1, .dollars = most};
    if (!budget->ledger)
        return true;

    int ledger = open(budget->ledger, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (ledger < 0)
        return fail(error, "cannot open the ledger %s: %s", budget->ledger, g_strerror(errno));

    double left = await_turn(budget, ledger, most);
    reservation->dollars = MIN(left, most);
    if (cleanup_deferred_signal()) {
        fail(error, "interrupted");
    } else if (left < least || budget->dollars == 0) {
        fail(error, "stopped to stay within --max-cost $%g", budget->dollars);
    } else if (!write_total(ledger, read_total(ledger) + reservation->dollars)) {
        fail(error, "cannot write the ledger %s: %s", budget->ledger, g_strerror(errno));
    } else {
        lock(ledger, F_OFD_SETLK, F_RDLCK, BYTE_IN_FLIGHT);
        lock(ledger, F_OFD_SETLK, F_UNLCK, BYTE_GUARD);
        reservation->ledger = ledger;
        return true;
    }
    close(ledger);
    return false;
}

void budget_settle(struct reservation *reservation, double spent)
{
    int ledger = reservation->ledger;
    if (ledger < 0)
        return;

    lock(ledger, F_OFD_SETLKW, F_WRLCK, BYTE_GUARD);
    write_total(ledger, read_total(ledger) - reservation->dollars + spent);
    close(ledger);
    reservation->ledger = -1;
}
