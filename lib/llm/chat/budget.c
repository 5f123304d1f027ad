/* The ledger is a file of three numbers. What a killed process set aside stays there, since its
 * request may be billed all the same. */
#include "llm/chat/budget.h"

#include "sys/cleanup.h"
#include "sys/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Two bytes serve as locks. One guards the numbers; every open reservation shares the other. */
enum { BYTE_GUARD, BYTE_IN_FLIGHT };

enum {
    NUMBER_WIDTH = 32,
    PAUSE_MICROSECONDS = 20000,

    /* Requests to a server that is untried, or has passed an allowance, go side by side only while
     * the limit would bear this many times what they set aside. */
    CAUTION = 50,
};

#define ROUNDING 1e-9 /* of a dollar */

struct accounts {
    double total;   /* the dollars spent or set aside */
    double markup;  /* the highest ratio of a bill to our prices, at least 1; 0 before any bill */
    double overrun; /* the dearest request that passed its allowance, or 0 */
};

static struct flock lock(int ledger, int command, short type, off_t byte)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    while (fcntl(ledger, command, &range) < 0 && errno == EINTR)
        continue;
    return range;
}

static double read_number(int ledger, off_t line)
{
    char text[NUMBER_WIDTH + 1] = {0};
    return pread(ledger, text, NUMBER_WIDTH, line * NUMBER_WIDTH) > 0 ? g_ascii_strtod(text, NULL)
                                                                      : 0;
}

static bool write_number(int ledger, off_t line, double number)
{
    char text[NUMBER_WIDTH + 1];
    g_snprintf(text, sizeof text, "%-*.12f\n", NUMBER_WIDTH - 1, number);
    return pwrite(ledger, text, NUMBER_WIDTH, line * NUMBER_WIDTH) == NUMBER_WIDTH;
}

/* Takes the guard, which the caller gives up. */
static struct accounts read_accounts(int ledger)
{
    lock(ledger, F_OFD_SETLKW, F_WRLCK, BYTE_GUARD);
    return (struct accounts){read_number(ledger, 0), read_number(ledger, 1),
                             read_number(ledger, 2)};
}

static bool write_accounts(int ledger, const struct accounts *accounts)
{
    return write_number(ledger, 0, accounts->total) && write_number(ledger, 1, accounts->markup) &&
           write_number(ledger, 2, accounts->overrun);
}

/* Before the first bill, room is left for a gateway's fee, such as OpenRouter's 5%. */
static double markup_of(const struct accounts *accounts)
{
    return accounts->markup > 0 ? accounts->markup : 1.05;
}

/* What this server may charge for a request with that allowance. */
static double worst_bill(const struct accounts *accounts, double allowance)
{
    return MAX(allowance * markup_of(accounts), accounts->overrun);
}

/* Returns with the guard held. */
static struct accounts await_turn(const struct budget *budget, int ledger, double most)
{
    for (;;) {
        struct accounts accounts = read_accounts(ledger);
        bool trusted = accounts.markup > 0 && accounts.overrun == 0;
        double needed = (accounts.total + worst_bill(&accounts, most)) * (trusted ? 1 : CAUTION);
        bool alone = lock(ledger, F_OFD_GETLK, F_WRLCK, BYTE_IN_FLIGHT).l_type == F_UNLCK;

        if (needed <= budget->dollars || alone || cleanup_deferred_signal())
            return accounts;
        lock(ledger, F_OFD_SETLK, F_UNLCK, BYTE_GUARD);
        g_usleep(PAUSE_MICROSECONDS);
    }
}

bool budget_reserve(const struct budget *budget, double least, double most,
                    struct reservation *reservation, GError **error)
{
    *reservation = (struct reservation){.ledger = -1, .allowance = most};
    if (!budget->ledger)
        return true;

    int ledger = open(budget->ledger, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (ledger < 0)
        return fail(error, "cannot open the ledger %s: %s", budget->ledger, g_strerror(errno));

    struct accounts accounts = await_turn(budget, ledger, most);
    double left = budget->dollars - accounts.total;
    reservation->allowance = MIN(left / markup_of(&accounts), most);
    reservation->dollars = worst_bill(&accounts, reservation->allowance);
    accounts.total += reservation->dollars;
    if (cleanup_deferred_signal()) {
        fail(error, "interrupted");
    } else if (left < worst_bill(&accounts, least) || budget->dollars == 0) {
        fail(error, "stopped to stay within --max-cost $%g", budget->dollars);
    } else if (!write_accounts(ledger, &accounts)) {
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

void budget_settle(struct reservation *reservation, double spent, double expected)
{
    int ledger = reservation->ledger;
    if (ledger < 0)
        return;

    struct accounts accounts = read_accounts(ledger);
    accounts.total += spent - reservation->dollars;
    if (expected > 0)
        accounts.markup = MAX(accounts.markup, MAX(spent / expected, 1));
    if (spent > reservation->allowance * markup_of(&accounts) + ROUNDING)
        accounts.overrun = MAX(accounts.overrun, spent);
    write_accounts(ledger, &accounts);
    close(ledger);
    reservation->ledger = -1;

    if (spent > reservation->dollars + ROUNDING)
        complain("a request cost $%g, though --max-cost had set aside $%g: the server ignores the "
                 "limit on the reply, or charges more than AUDITAI_PRICES",
                 spent, reservation->dollars);
}
