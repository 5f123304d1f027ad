#include "decisions/ledger.h"

#include "decisions/decision.h"
#include "solidity/path.h"
#include "sys/error.h"
#include "sys/list.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct ledger {
    char *path; /* behind any link, which so keeps pointing at the decisions */
    int lock;
    struct stat status;
    GPtrArray *records;
};

/* Saving puts a new file in the place of the old, so the lock that we waited for may be on a file
 * that has gone. */
static bool take_lock(struct ledger *ledger, const char *path, GError **error)
{
    struct stat present;

    do {
        if (ledger->lock >= 0)
            close(ledger->lock);
        ledger->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
        if (ledger->lock < 0 || TEMP_FAILURE_RETRY(flock(ledger->lock, LOCK_EX)) != 0 ||
            fstat(ledger->lock, &ledger->status) != 0 || stat(path, &present) != 0)
            return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    } while (present.st_ino != ledger->status.st_ino);
    ledger->path = S_ISREG(present.st_mode) ? path_real(path) : NULL;
    return ledger->path || fail(error, "cannot write %s: it is not a regular file", path);
}

struct ledger *ledger_open(const char *path, GError **error)
{
    g_autoptr(Ledger) ledger = g_new0(struct ledger, 1);

    ledger->lock = -1;
    if (take_lock(ledger, path, error))
        ledger->records = decisions_read(path, error);
    return ledger->records ? g_steal_pointer(&ledger) : NULL;
}

static bool decides(const cJSON *record, const char *id)
{
    return record_is_decision(record) && json_is(record, "id", id);
}

const cJSON *ledger_find(const struct ledger *ledger, const char *id)
{
    const cJSON *last = NULL;

    FOR_EACH (const cJSON, record, ledger->records)
        last = decides(record, id) ? record : last;
    return last;
}

void ledger_put(struct ledger *ledger, cJSON *decision)
{
    for (unsigned i = ledger->records->len; i-- > 0;) {
        if (decides(ledger->records->pdata[i], json_text(decision, "id")))
            g_ptr_array_remove_index(ledger->records, i);
    }
    g_ptr_array_add(ledger->records, decision);
}

bool ledger_import(struct ledger *ledger, const cJSON *decision)
{
    const cJSON *held = ledger_find(ledger, json_text(decision, "id"));
    const cJSON *replaced = json_get(decision, "replaces");

    if (held && !(replaced && decisions_agree(held, replaced)))
        return decisions_agree(held, decision);
    cJSON *copy = cJSON_Duplicate(decision, true);
    json_remove(copy, "replaces");
    ledger_put(ledger, copy);
    return true;
}

bool ledger_save(struct ledger *ledger, GError **error)
{
    g_autoptr(GString) text = decisions_print(ledger->records);

    signal(SIGXFSZ, SIG_IGN); /* past a quota, fail rather than die and leave a temporary file */
    if (g_file_set_contents_full(ledger->path, text->str, (gssize)text->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                 (int)(ledger->status.st_mode & 0777), error))
        return true;
    g_prefix_error(error, "cannot write %s: ", ledger->path);
    return false;
}

void ledger_close(struct ledger *ledger)
{
    if (ledger->lock >= 0)
        close(ledger->lock);
    g_clear_pointer(&ledger->records, g_ptr_array_unref);
    g_free(ledger->path);
    g_free(ledger);
}
