#include "analysis/standards/interfaces.h"

#include "sys/cache.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/paths.h"

#include <string.h>

enum { ROLES, FUNCTION, PROTOCOL, SOURCE, CELLS };

struct table {
    GHashTable *named[ROLE_COUNT];   /* name -> a list of struct meaning */
    GPtrArray *prefixed[ROLE_COUNT]; /* the few that no hash can find */
    GHashTable *selectors;
    GChecksum *digest;
    unsigned rows;
};

static GPtrArray *rows_named(GHashTable *named, const char *name)
{
    if (!g_hash_table_contains(named, name))
        g_hash_table_insert(named, (char *)name, g_ptr_array_new());
    return g_hash_table_lookup(named, name);
}

static void add_meaning(struct table *table, const struct meaning *parsed)
{
    struct meaning *meaning = g_memdup2(parsed, sizeof *parsed);

    meaning->rank = table->rows++;
    for (enum role role = 0; role < ROLE_COUNT; role++)
        if (meaning->roles[role])
            g_ptr_array_add(meaning->is_prefix ? table->prefixed[role]
                                               : rows_named(table->named[role], meaning->name),
                            meaning);
    if (meaning->selector && !g_hash_table_contains(table->selectors, meaning->selector))
        g_hash_table_insert(table->selectors, (char *)meaning->selector, (char *)meaning->name);
}

/* A spreadsheet puts quotes round a cell that has a comma. */
static char *unquoted(char *cell)
{
    size_t length = strlen(g_strstrip(cell));

    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return g_strstrip(cell + 1);
}

static bool add_row(struct table *table, char *row, GError **error)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    struct meaning meaning;

    while (row) {
        char *cell = unquoted(strsep(&row, "\t"));
        if (*cell == '#')
            break;
        if (*cell)
            g_ptr_array_add(cells, cell);
    }
    if (cells->len == 0)
        return true;
    if (cells->len != CELLS)
        return fail(error,
                    "a row has four cells with tabs between them (roles, function, protocol and "
                    "source), but this one has %u",
                    cells->len);
    if (!meaning_parse(cells->pdata[ROLES], cells->pdata[FUNCTION], &meaning, error))
        return false;
    add_meaning(table, &meaning);
    key_add(table->digest, cells->pdata[ROLES]);
    key_add(table->digest, cells->pdata[FUNCTION]);
    return true;
}

static void add_file(struct table *table, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file_read(path, MEGABYTE, &error);

    if (!text)
        die(EXIT_UNUSABLE, "%s", error->message);
    if (strlen(text->str) != text->len)
        die(EXIT_UNUSABLE, "%s: not plain text; save it as UTF-8", path);
    g_string_replace(text, "\r\n", "\n", 0);

    char *rest = text->str + (g_str_has_prefix(text->str, "\xEF\xBB\xBF") ? 3 : 0);
    for (int line = 1; rest; line++)
        if (!add_row(table, strsep(&rest, "\r\n"), &error))
            die(EXIT_UNUSABLE, "%s:%d: %s; see auditai-interfaces(5)", path, line, error->message);
}

/* The user's file adds to ours. If it replaced ours, a file of three rows would blind the rules. */
static void *load(void *unused G_GNUC_UNUSED)
{
    g_autofree char *first = data_path("interfaces.tsv");
    g_autofree char *shipped = product_path("lib/data/interfaces.tsv");
    struct table *table = g_new0(struct table, 1);

    for (enum role role = 0; role < ROLE_COUNT; role++) {
        table->named[role] = g_hash_table_new(g_str_hash, g_str_equal);
        table->prefixed[role] = g_ptr_array_new();
    }
    table->selectors = g_hash_table_new(g_str_hash, g_str_equal);
    table->digest = key_new("interfaces");
    add_file(table, first);
    if (!g_str_equal(first, shipped))
        add_file(table, shipped);
    g_checksum_get_string(table->digest); /* closes it, so that later calls only read */
    return table;
}

static const struct table *table(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load, NULL);
}

static const struct meaning *first_passing(const GPtrArray *rows, const char *name,
                                           meaning_test *test, const void *context)
{
    if (rows)
        FOR_EACH (const struct meaning, row, rows)
            if (g_str_has_prefix(name, row->name) && (!test || test(row, context)))
                return row;
    return NULL;
}

static const struct meaning *earlier(const struct meaning *one, const struct meaning *other)
{
    return !one || (other && other->rank < one->rank) ? other : one;
}

static const struct meaning *first_with_role(const char *name, enum role role, meaning_test *test,
                                             const void *context)
{
    const GPtrArray *named = g_hash_table_lookup(table()->named[role], name);

    return earlier(first_passing(named, name, test, context),
                   first_passing(table()->prefixed[role], name, test, context));
}

const struct meaning *meaning_find(const char *name, enum role role, meaning_test *test,
                                   const void *context)
{
    const struct meaning *found = first_with_role(name, role, test, context);

    return found && earlier(found, first_with_role(name, ROLE_NOTHING, test, context)) == found
               ? found
               : NULL;
}

bool name_has_role(const char *name, enum role role)
{
    return first_with_role(name, role, NULL, NULL) != NULL;
}

bool name_is_standard(const char *name)
{
    for (enum role role = ROLE_NOTHING + 1; role < G_N_ELEMENTS(table()->named); role++)
        if (g_hash_table_contains(table()->named[role], name))
            return true;
    return false;
}

GHashTable *interface_selectors(void)
{
    return table()->selectors;
}

const char *interfaces_digest(void)
{
    return g_checksum_get_string(table()->digest);
}
