#include "solidity/scope/scope_file.h"

#include "solidity/path.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/text.h"

enum pattern {
    MARKS,
    COMMENT,
    OUT_OF_SCOPE,
    SCOPE_HEADING,
    RULE,
    CAPTION,
    CELL,
    ASIDE,
    LINK,
    DECORATION,
    ESCAPE,
    ADDRESS,
    SOLIDITY_FILE,
    PATTERN_COUNT,
};

static const char *const PATTERNS[] = {
    /* The branches of a tree, a bullet or a number, and a check box. */
    [MARKS] = "^(?:[\\s│├└─┣┗┃━]|[|#`+\\\\]--+\\s|\\|(?=\\s[\\s|]*+[|#`+\\\\]--+\\s))*+"
              "(?:(?:[-*+•]|\\d+[.)])\\s++)?(?:\\[[ x]\\]\\s++)?",
    [COMMENT] = "(?:^|\\s)(?:#|//|<!--|```|~~~).*",
    [OUT_OF_SCOPE] = "^\\W*+(?:(?:files|contracts) )?(?:out.of|not.in).scope\\W*$",
    [SCOPE_HEADING] = "^\\W*+(?:[a-z]+[ -]){0,3}scope(?: files| contracts)?\\W*$",
    [RULE] = "^\\s*+[][]\\s*$|^[\\s|:+]*+[-=_]{2}[-=_\\s|:+]*$",
    /* What introduces a list, heads a column or sums it up. */
    [CAPTION] = ":\\W*$|^\\W*+(?:totals?\\b[^/]*$|(?:files?|contracts?|path|name|type)\\W*?[|\\t,;]"
                "[^/]*$|\\d+ director)",
    [CELL] = "(?:\\[[^][]*+\\]\\([^()]*+\\)|\\{[^{}]*+\\}|[^|\\t,;])++",
    [ASIDE] = "^\\[?@|^n/a$|^[\\d/ ]+$",
    [LINK] = "\\[([^][]*+)\\]\\(<?([^()>\\s]*+)[^()]*+\\)",
    [DECORATION] = "[`\"'“”<>\\x{200b}\\x{feff}]|^\\[(?=\")|(?<=\")\\]$|^\\s+|\\s+$|^\\*\\*(?=\\w.*"
                   "\\*\\*$)|(?<=[\\w`)]|^\\w/)\\*\\*$",
    [ESCAPE] = "\\\\(?=[_*\\[\\]])",
    [ADDRESS] = "^https?://.*?/(?:blob|tree|raw)/[^/]++/",
    [SOLIDITY_FILE] = "(?<!\\S)\\S+?\\.sol\\b",
};

static const GRegex *regex(enum pattern pattern)
{
    static GRegex *compiled[PATTERN_COUNT];
    if (!compiled[pattern])
        compiled[pattern] = g_regex_new(PATTERNS[pattern], G_REGEX_CASELESS, 0, NULL);
    return compiled[pattern];
}

static bool matches(enum pattern pattern, const char *text)
{
    return g_regex_match(regex(pattern), text, 0, NULL);
}

static char *without(enum pattern pattern, const char *text)
{
    char *rest = g_regex_replace_literal(regex(pattern), text, -1, 0, "", 0, NULL);
    return rest ? rest : g_strdup(text);
}

/* One group of each match. */
static GPtrArray *find_all(enum pattern pattern, int group, const char *text)
{
    GPtrArray *found = paths_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex(pattern), text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_strstrip(g_match_info_fetch(match, group)));
    return found;
}

/* A backslash is Markdown's escape in a path that has slashes, and else Windows' separator. */
static char *plain_path(const char *words)
{
    g_autofree char *bare = without(DECORATION, words);
    g_autofree char *unescaped = strchr(bare, '/') ? without(ESCAPE, bare) : g_strdup(bare);
    return g_strdelimit(g_strstrip(without(ADDRESS, unescaped)), "\\", '/');
}

/* A folder of a tree or of a nested list. */
struct branch {
    long indent;
    struct scope_entry *entry;
};

struct parser {
    struct scope_file *file;
    GArray *branches;    /* of struct branch: those around the line, the outermost first */
    GHashTable *parents; /* the entries that only hold others */
    int line;
    bool is_out_of_scope, excludes;
    const char *folder; /* the path of the innermost branch, or NULL */
};

static void entry_free(void *data)
{
    struct scope_entry *entry = data;
    g_ptr_array_unref(entry->readings);
    g_free(entry);
}

static struct scope_entry *add_entry(struct parser *parser)
{
    struct scope_entry *entry = g_new(struct scope_entry, 1);
    *entry = (struct scope_entry){parser->line, paths_new(), parser->excludes};
    g_ptr_array_add(parser->file->entries, entry);
    return entry;
}

/* What follows the name of a file, such as #L10, :Vault or a remark, is dropped. */
static void add_reading(const struct parser *parser, struct scope_entry *entry, const char *words)
{
    g_autofree char *path = plain_path(words);
    g_autoptr(GPtrArray) files = find_all(SOLIDITY_FILE, 0, path);
    char *end = files->len ? strstr(path, files->pdata[0]) + strlen(files->pdata[0]) : NULL;
    if (end && !strchr("/,}", *end ? *end : ' '))
        *end = '\0';
    if (parser->folder && strlen(parser->folder) < PATH_MAX)
        g_ptr_array_add(entry->readings, g_build_filename(parser->folder, path, NULL));
    if (!parser->folder || strchr(path, '/') || !entry->readings->len)
        g_ptr_array_add(entry->readings, g_strdup(path));
    if (strchr(path, ' ') && (files->len || strcspn(path, "/") < strcspn(path, " ")))
        g_ptr_array_add(entry->readings, files->len ? g_strdup(files->pdata[0])
                                                    : g_strndup(path, strcspn(path, " ")));
}

static void add_cell(struct parser *parser, const char *cell)
{
    g_autoptr(GPtrArray) texts = find_all(LINK, 1, cell), addresses = find_all(LINK, 2, cell);
    g_autoptr(GPtrArray) files = find_all(SOLIDITY_FILE, 0, cell);
    for (guint i = 0; i < texts->len; i++) {
        struct scope_entry *entry = add_entry(parser);
        g_autofree char *address = g_uri_unescape_string(addresses->pdata[i], NULL);
        bool is_path = strchr(texts->pdata[i], '/');
        if (is_path)
            add_reading(parser, entry, texts->pdata[i]);
        if (address && *address && g_utf8_validate(address, -1, NULL))
            add_reading(parser, entry, address);
        if (!is_path)
            add_reading(parser, entry, texts->pdata[i]);
    }
    if (!texts->len && files->len > 1) {
        FOR_EACH (const char, file, files)
            add_reading(parser, add_entry(parser), file);
    } else if (!texts->len) {
        add_reading(parser, add_entry(parser), cell);
    }
}

/* The first cell that looks like a path, or else the first word: later cells list what the file
 * imports. A file's bare name gives way to its path. */
static const char *path_cell(const GPtrArray *cells)
{
    const char *name = NULL, *word = NULL;
    FOR_EACH (const char, cell, cells) {
        g_autofree char *path = plain_path(cell);
        g_autofree char *bare = name ? plain_path(name) : NULL;
        if (strchr(path, '/') && (!bare || g_str_has_suffix(path, bare)) && !matches(ASIDE, path))
            return cell;
        if (!name && matches(SOLIDITY_FILE, cell) && !matches(ASIDE, path))
            name = cell;
        if (!word && strpbrk(cell, G_CSET_a_2_z G_CSET_A_2_Z))
            word = cell;
    }
    return name ? name : word;
}

static void add_cells(struct parser *parser, const char *text)
{
    g_autoptr(GPtrArray) cells = find_all(CELL, 0, text);
    const char *chosen = path_cell(cells);
    bool is_table = strchr(text, '|') || strchr(text, '\t');
    FOR_EACH (const char, cell, cells) {
        if (cell == chosen || (!is_table && matches(SOLIDITY_FILE, cell)))
            add_cell(parser, cell);
    }
    if (!chosen && !is_table)
        add_cell(parser, text);
}

/* Indentation alone may be a stray space, so it puts only a bare name into the folder above. */
static void enter_branch(struct parser *parser, long indent, bool may_nest)
{
    GArray *branches = parser->branches;
    while (
        branches->len &&
        (!may_nest || g_array_index(branches, struct branch, branches->len - 1).indent >= indent))
        g_array_set_size(branches, branches->len - 1);
    struct scope_entry *parent =
        branches->len ? g_array_index(branches, struct branch, branches->len - 1).entry : NULL;
    parser->folder = parent ? parent->readings->pdata[0] : NULL;
    if (parent)
        g_hash_table_add(parser->parents, parent);
}

static void read_line(struct parser *parser, const char *line, const char *next)
{
    g_autofree char *unmarked = without(MARKS, line);
    g_autofree char *marks = g_strndup(line, strlen(line) - strlen(unmarked));
    g_autofree char *text = g_strstrip(without(COMMENT, unmarked));
    if (matches(SCOPE_HEADING, line) && !strchr(line, '/')) {
        parser->is_out_of_scope = matches(OUT_OF_SCOPE, line);
        return;
    }
    bool has_file = matches(SOLIDITY_FILE, text);
    bool is_header = next && strchr(next, '|') && matches(RULE, next);
    if (!has_file && (!*text || is_header || matches(RULE, text) || matches(CAPTION, text)))
        return;

    struct branch branch = {g_utf8_strlen(marks, -1)};
    enter_branch(parser, branch.indent, *g_strstrip(marks) || (has_file && !strchr(text, '/')));
    parser->excludes = parser->is_out_of_scope || *text == '!';
    GPtrArray *entries = parser->file->entries;
    guint before = entries->len;
    add_cells(parser, text + (*text == '!'));
    if (entries->len == before + 1 && !has_file && !strchr(text, '*')) {
        branch.entry = entries->pdata[before];
        g_array_append_val(parser->branches, branch);
    }
}

struct scope_file *scope_file_parse(const char *path, const char *bytes, size_t length,
                                    GError **error)
{
    g_autofree char *text = text_decode(bytes, length);
    if (!text) {
        fail(error, "%s is not text; save it as UTF-8", path);
        return NULL;
    }
    g_autoptr(ScopeFile) file = g_new(struct scope_file, 1);
    *file = (struct scope_file){g_strdup(path), g_ptr_array_new_with_free_func(entry_free)};
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(struct branch));
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autofree char **lines = text_cut_lines(text);
    struct parser parser = {file, branches, parents};
    for (char **line = lines; *line && file->entries->len <= SCOPE_ENTRY_LIMIT; line++) {
        parser.line++;
        if (strlen(*line) > SCOPE_LINE_LIMIT) {
            fail(error, "%s:%d is longer than the limit of %d bytes", path, parser.line,
                 SCOPE_LINE_LIMIT);
            return NULL;
        }
        read_line(&parser, *line, line[1]);
    }
    if (file->entries->len > SCOPE_ENTRY_LIMIT) {
        fail(error, "%s lists more than the limit of %d paths", path, SCOPE_ENTRY_LIMIT);
        return NULL;
    }
    for (guint i = file->entries->len; i-- > 0;) {
        if (g_hash_table_contains(parents, file->entries->pdata[i]))
            g_ptr_array_remove_index(file->entries, i);
    }
    FOR_EACH (const struct scope_entry, entry, file->entries) {
        if (!entry->excludes)
            return g_steal_pointer(&file);
    }
    fail(error, "%s lists nothing to audit; write a path or a glob on each line", path);
    return NULL;
}

struct scope_file *scope_file_read(const char *path, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, SCOPE_FILE_LIMIT, error);
    return bytes ? scope_file_parse(path, bytes->str, bytes->len, error) : NULL;
}

void scope_file_free(struct scope_file *file)
{
    g_free(file->path);
    g_ptr_array_unref(file->entries);
    g_free(file);
}

char *scope_file_tell_unmatched(const struct scope_file *file)
{
    g_autoptr(GString) list = g_string_new(NULL);
    FOR_EACH (const struct scope_entry, entry, file->entries) {
        const char *path = entry->readings->pdata[0];
        if (entry->has_matched)
            continue;
        complain("%s:%d: %s matches no Solidity file to audit", file->path, entry->line, path);
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", path);
    }
    return list->len ? g_strdup_printf("lines of %s that match no file: %s", file->path, list->str)
                     : NULL;
}
