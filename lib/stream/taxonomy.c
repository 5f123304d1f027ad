#include "stream/taxonomy.h"

#include "sys/error.h"
#include "sys/file.h"
#include "sys/paths.h"

struct taxonomy {
    GHashTable *types;     /* name -> struct bug_type */
    GHashTable *spellings; /* letters and digits only -> the name of a type */
    GHashTable *families;  /* name -> struct family */
    GHashTable *titles;    /* the name of a check -> its title */
    GString *text;         /* the file, cut into the strings that the tables point to */
};

struct family {
    GHashTable *checks; /* name -> struct check */
    GHashTable *types;  /* a set of names */
    const char *folder; /* of the files that explain its checks, among the data; or NULL */
    GOnce explained;
};

static GHashTable *table_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

/* "Re-entrancy" and "re_entrancy" are both "reentrancy". */
static char *squeezed(const char *words)
{
    GString *letters = g_string_new(NULL);
    for (const char *at = words; *at; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(letters, g_ascii_tolower(*at));
    }
    return g_string_free(letters, FALSE);
}

/* The first type to claim a spelling keeps it, unless the later claim is explicit. */
static void add_spelling(struct taxonomy *taxonomy, const char *words, const char *type,
                         bool explicit)
{
    g_autofree char *letters = words ? squeezed(words) : NULL;
    if (letters && (explicit || !g_hash_table_contains(taxonomy->spellings, letters)))
        g_hash_table_insert(taxonomy->spellings, g_steal_pointer(&letters), (char *)type);
}

static const char *optional(const char *cell)
{
    return cell && *cell && !g_str_equal(cell, "-") ? cell : NULL;
}

static void add_type(struct taxonomy *taxonomy, char **cell)
{
    struct bug_type type = {cell[1], optional(cell[2]), optional(cell[3]), cell[4], cell[5]};
    g_hash_table_insert(taxonomy->types, cell[1], g_memdup2(&type, sizeof type));
    add_spelling(taxonomy, type.name, type.name, true);
    add_spelling(taxonomy, type.title, type.name, false);
    add_spelling(taxonomy, type.swc, type.name, false);
}

static struct family *ensure_family(struct taxonomy *taxonomy, const char *name)
{
    struct family *family = g_hash_table_lookup(taxonomy->families, name);
    if (!family) {
        family = g_new0(struct family, 1);
        family->checks = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
        family->types = table_new();
        g_hash_table_insert(taxonomy->families, (char *)name, family);
    }
    return family;
}

static struct check *add_check(struct family *family, const char *name, struct check check)
{
    struct check *kept = g_memdup2(&check, sizeof check);
    g_hash_table_insert(family->checks, (char *)name, kept);
    g_hash_table_add(family->types, (char *)check.type);
    return kept;
}

static void add_title(struct taxonomy *taxonomy, char *title, char *checks)
{
    while (checks)
        g_hash_table_insert(taxonomy->titles, strsep(&checks, " "), title);
}

static bool add_row(struct taxonomy *taxonomy, char *row)
{
    char *cell[6] = {NULL};
    size_t count = 0;
    while (row && count < G_N_ELEMENTS(cell))
        cell[count++] = strsep(&row, "\t");

    if (count == 6 && g_str_equal(cell[0], "type"))
        add_type(taxonomy, cell);
    else if (count >= 5 && g_str_equal(cell[0], "check") && impact_named(cell[4]) >= 0)
        add_check(ensure_family(taxonomy, cell[1]), cell[2],
                  (struct check){cell[3], impact_named(cell[4]), optional(cell[5])});
    else if (count == 3 && g_str_equal(cell[0], "title"))
        add_title(taxonomy, cell[1], cell[2]);
    else if (count == 3 && g_str_equal(cell[0], "spelling"))
        add_spelling(taxonomy, cell[1], cell[2], true);
    else
        return false;
    return true;
}

static void *load(void *unused G_GNUC_UNUSED)
{
    g_autofree char *path = data_path("taxonomy.tsv");
    g_autoptr(GError) error = NULL;
    struct taxonomy *taxonomy = g_new(struct taxonomy, 1);
    *taxonomy = (struct taxonomy){
        .types = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .families = table_new(),
        .titles = table_new(),
        .text = file_read(path, 16 * MEGABYTE, &error),
    };
    if (!taxonomy->text)
        die(EXIT_UNUSABLE, "%s", error->message);

    ensure_family(taxonomy, EXPLAINED_FAMILY)->folder = "checks";
    ensure_family(taxonomy, "fuzz")->folder = "checks/fuzz";

    char *rest = taxonomy->text->str;
    if (g_str_has_prefix(rest, "\xEF\xBB\xBF"))
        rest += 3;
    for (int line = 1; rest; line++) {
        char *row = g_strstrip(strsep(&rest, "\n"));
        if (*row && *row != '#' && !add_row(taxonomy, row))
            die(EXIT_UNUSABLE,
                "%s:%d: not a type, check, title or spelling row of tab-separated UTF-8", path,
                line);
    }
    return taxonomy;
}

static const struct taxonomy *taxonomy(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load, NULL);
}

/* The file is kept whole, since the tables point into it. */
struct check_file {
    struct explanation explanation;
    char *check;
    GString *text;
};

static void add_explained_check(struct family *family, const char *file_name)
{
    g_autofree char *relative = g_build_filename(family->folder, file_name, NULL);
    g_autofree char *path = data_path(relative);
    g_autoptr(GError) error = NULL;
    struct check_file *file = g_new(struct check_file, 1);
    struct explanation *explanation = &file->explanation;

    file->check = g_strndup(file_name, strlen(file_name) - strlen(".md"));
    file->text = file_read(path, MEGABYTE, &error);
    if (!file->text)
        die(EXIT_UNUSABLE, "%s", error->message);
    if (!explanation_parse(file->text, explanation, &error))
        die(EXIT_UNUSABLE, "%s: %s", path, error->message);

    /* A row in the user's taxonomy.tsv stands as it is. */
    struct check *check = g_hash_table_lookup(family->checks, file->check);
    if (!check)
        check = add_check(
            family, file->check,
            (struct check){explanation->type, impact_named(explanation->impact), explanation->fix});
    check->explanation = explanation;
}

static void *load_explanations(void *data)
{
    struct family *family = data;
    g_autofree char *relative = g_build_filename("lib/data", family->folder, NULL);
    g_autofree char *path = product_path(relative);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) folder = g_dir_open(path, 0, &error);
    if (!folder)
        die(EXIT_UNUSABLE, "%s", error->message);

    for (const char *name; (name = g_dir_read_name(folder));) {
        if (*name != '.' && g_str_has_suffix(name, ".md"))
            add_explained_check(family, name);
    }
    return family;
}

/* The explanations are many files, so only a filter that asks about their family reads them. */
static const struct family *family_named(const char *name)
{
    struct family *family = name ? g_hash_table_lookup(taxonomy()->families, name) : NULL;
    return family && family->folder ? g_once(&family->explained, load_explanations, family)
                                    : family;
}

const struct bug_type *taxonomy_type(const char *name)
{
    return name ? g_hash_table_lookup(taxonomy()->types, name) : NULL;
}

const struct check *taxonomy_check(const char *family, const char *name)
{
    const struct family *known = family_named(family);
    return known && name ? g_hash_table_lookup(known->checks, name) : NULL;
}

const char *taxonomy_title(const char *family, const char *name)
{
    return taxonomy_check(family, name) ? g_hash_table_lookup(taxonomy()->titles, name) : NULL;
}

bool taxonomy_family_detects(const char *family, const char *type)
{
    const struct family *known = family_named(family);
    return !known || g_hash_table_contains(known->types, type);
}

static GPtrArray *sorted_names(GHashTable *table)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(table), (GCompareFunc)strcmp);
    for (const GList *key = keys; key; key = key->next)
        g_ptr_array_add(names, key->data);
    return names;
}

GPtrArray *taxonomy_types(void)
{
    return sorted_names(taxonomy()->types);
}

GPtrArray *taxonomy_families(void)
{
    return sorted_names(taxonomy()->families);
}

GPtrArray *taxonomy_checks(const char *family)
{
    const struct family *known = family_named(family);
    return known ? sorted_names(known->checks) : g_ptr_array_new();
}

static char *snake_case(const char *words)
{
    GString *name = g_string_new(NULL);
    for (const char *at = words; *at; at++) {
        if (!g_ascii_isalnum(*at))
            continue;
        if (name->len && !g_ascii_isalnum(at[-1]))
            g_string_append_c(name, '_');
        g_string_append_c(name, g_ascii_tolower(*at));
    }
    return g_string_free(name->len ? name : g_string_append(name, "other"), FALSE);
}

char *taxonomy_type_spelled(const char *words)
{
    /* "Reentrancy (SWC-107)" and "Access control: missing owner check" name the type first. */
    g_autofree char *head = g_strndup(words, strcspn(words, "(:,"));
    const char *candidates[] = {words, head};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autofree char *letters = squeezed(candidates[i]);
        const char *type = g_hash_table_lookup(taxonomy()->spellings, letters);
        if (type)
            return g_strdup(type);
    }
    return snake_case(words);
}

enum impact taxonomy_impact_spelled(const char *words)
{
    static const char *const beginnings[][6] = {
        [IMPACT_INFORMATIONAL] = {"info", "note", "none", "gas", "optimi", "noncritical"},
        [IMPACT_LOW] = {"low", "minor"},
        [IMPACT_MEDIUM] = {"med", "moderate", "warning"},
        [IMPACT_HIGH] = {"high", "major", "severe"},
        [IMPACT_CRITICAL] = {"crit", "blocker", "veryhigh"},
    };
    g_autofree char *letters = squeezed(words ? words : "");
    for (enum impact impact = IMPACT_INFORMATIONAL; impact <= IMPACT_CRITICAL; impact++) {
        for (size_t i = 0; i < G_N_ELEMENTS(beginnings[0]) && beginnings[impact][i]; i++) {
            if (g_str_has_prefix(letters, beginnings[impact][i]))
                return impact;
        }
    }
    return IMPACT_UNKNOWN;
}
