#include "consensus/identity.h"

#include "solidity/path.h"
#include "solidity/stable_path.h"
#include "solidity/target.h"
#include "sys/list.h"
#include "sys/text.h"

/* Outside functions, the place of a finding is a line, or its part from one declaration on. */
struct piece {
    size_t start;
    char *name;
};

/* A file as one target sees it. These last until the process ends, like the cached sources. */
struct file {
    char *target, *spelling;
    char *path;
    char *name_in_project;
    const struct source *source;
    GArray *pieces, *lines; /* of struct piece, made on first need */
};

static guint file_hash(const void *file)
{
    const struct file *a = file;
    return g_str_hash(a->target) * 31 + g_str_hash(a->spelling);
}

static gboolean file_equal(const void *left, const void *right)
{
    const struct file *a = left, *b = right;
    return g_str_equal(a->spelling, b->spelling) && g_str_equal(a->target, b->target);
}

static struct file *file_of(const char *target, const char *spelling)
{
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(file_hash, file_equal);
    struct file *file =
        g_hash_table_lookup(known, &(struct file){(char *)target, (char *)spelling});
    if (file)
        return file;

    file = g_new(struct file, 1);
    *file = (struct file){
        .target = g_strdup(target),
        .spelling = g_strdup(spelling),
        .path = g_canonicalize_filename(spelling, NULL),
        .name_in_project = project_relative_path(target, spelling),
        .source = source_cached(spelling),
    };
    g_hash_table_add(known, file);
    return file;
}

/* Cuts the text at each line, and with `by_declaration` between declarations that share one. */
static GArray *cut_pieces(const struct source *source, bool by_declaration)
{
    GArray *pieces = g_array_new(false, false, sizeof(struct piece));
    const GArray *declarations = source->declaration_start;
    guint next = by_declaration ? 0 : declarations->len;
    for (int line = 1; line <= source_line_count(source); line++) {
        struct piece piece = {source_offset_at(source, line, 1)};
        g_array_append_val(pieces, piece);
        for (guint first = next; next < declarations->len; next++) {
            piece.start = g_array_index(declarations, size_t, next);
            if (source_line_at(source, piece.start) > line)
                break;
            if (next > first)
                g_array_append_val(pieces, piece);
        }
    }
    return pieces;
}

/* A piece is named by its contract, its words, and how many pieces of that name come before it. */
static GArray *name_pieces(const struct source *source, bool by_declaration)
{
    GArray *pieces = cut_pieces(source, by_declaration);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < pieces->len; i++) {
        struct piece *piece = &g_array_index(pieces, struct piece, i);
        size_t end = i + 1 < pieces->len ? piece[1].start : source->length;
        int line = source_line_at(source, piece->start);
        const struct span *contract = piece->start == source_offset_at(source, line, 1)
                                          ? source_contract_at(source, line)
                                          : source_contract_around(source, piece->start);
        g_autofree char *text = g_strndup(source->text + piece->start, end - piece->start);
        g_autofree char *words = text_one_line(text);
        char *name = g_strconcat(contract ? contract->name : "", " ", words, NULL);
        int before = GPOINTER_TO_INT(g_hash_table_lookup(seen, name));
        piece->name = g_strdup_printf("%d %s", before, name);
        g_hash_table_insert(seen, name, GINT_TO_POINTER(before + 1));
    }
    return pieces;
}

static const char *piece_name(struct file *file, size_t offset, bool by_declaration)
{
    GArray **pieces = by_declaration ? &file->pieces : &file->lines;
    if (!*pieces)
        *pieces = name_pieces(file->source, by_declaration);
    guint low = 0, high = (*pieces)->len - 1;
    while (low < high) {
        guint middle = high - (high - low) / 2;
        if (g_array_index(*pieces, struct piece, middle).start <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return g_array_index(*pieces, struct piece, low).name;
}

/* Where a finding lies, and the strings that its id takes from there. */
struct place {
    const struct span *contract, *function;
    const char *scope, *name;
    const char *member; /* a third, for what a contract has without any code for it in the file */
};

static struct place place_in_function(const struct span *function)
{
    return (struct place){function->contract, function,
                          function->contract ? function->contract->name : NULL,
                          function->signature};
}

static struct place place_of_line(struct file *file, int line, bool by_declaration)
{
    const struct span *function = source_function_at(file->source, line);
    if (function)
        return place_in_function(function);
    return (struct place){
        source_contract_at(file->source, line),
        .name = piece_name(file, source_offset_at(file->source, line, 1), by_declaration)};
}

/* Without a column, the names that an engine gives may tell apart the functions of a line. */
static const struct span *function_named(const struct source *source, const struct location *at)
{
    const struct span *first = source_function_at(source, at->line), *namesake = NULL;
    if (!first || first->end_line > at->line || !at->function)
        return NULL;
    FOR_EACH (const struct span, function, source->functions) {
        if (function->line > at->line)
            break;
        if (function->end_line < at->line || !g_str_equal(function->name, at->function))
            continue;
        if (function->contract && g_strcmp0(function->contract->name, at->contract) == 0)
            return function;
        namesake = namesake ? namesake : function;
    }
    return namesake;
}

static struct place place_of(struct file *file, const struct location *at)
{
    const struct source *source = file->source;
    if (at->column < 1) {
        const struct span *named = function_named(source, at);
        return named ? place_in_function(named) : place_of_line(file, at->line, true);
    }
    size_t offset = source_offset_at(source, at->line, at->column);
    offset += strspn(source->text + offset, " \t");
    const struct span *function = source_function_around(source, offset);
    if (function)
        return place_in_function(function);
    return (struct place){source_contract_around(source, offset),
                          .name = piece_name(file, offset, true)};
}

static void make_id(char id[ID_LENGTH + 1], const char *type, const char *path, struct place place)
{
    const char *parts[] = {type, path, place.scope ? place.scope : "", place.name};
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_checksum_update(hash, (const guchar *)parts[i], (gssize)strlen(parts[i]) + 1);
    if (place.member)
        g_checksum_update(hash, (const guchar *)place.member, -1);
    g_strlcpy(id, g_checksum_get_string(hash), ID_LENGTH + 1);
}

static const char *member_of(const cJSON *finding)
{
    return json_string(json_get(finding, "location"), "member");
}

/* With no source to look at, the finding's own word is all there is. */
static void identify_unseen(struct identity *identity, const struct file *file,
                            const cJSON *finding)
{
    if (finding_is_merged(finding)) {
        g_strlcpy(identity->id, json_text(finding, "id"), sizeof identity->id);
        return;
    }
    struct location location = finding_location(finding);
    g_autofree char *line = g_strdup_printf("%d", location.line);
    struct place place = {.name = line};
    if (location.function && *location.function)
        place = (struct place){.scope = location.contract, .name = location.function};
    place.member = member_of(finding);
    make_id(identity->id, identity->type, file->name_in_project, place);
}

static bool has_line(const struct file *file, int line)
{
    return file->source && line >= 1 && line <= source_line_count(file->source);
}

struct identity finding_identity(const cJSON *finding)
{
    struct location at = finding_location(finding);
    struct file *file = file_of(json_text(finding, "target"), at.file);
    struct identity identity = {file->target, file->path,
                                g_intern_string(json_text(finding, "type"))};
    if (json_is(finding, "family", OWN_FAMILY) && json_string(finding, "id")) {
        g_strlcpy(identity.id, json_text(finding, "id"), sizeof identity.id);
        identity.line = at.line;
        return identity;
    }
    if (!has_line(file, at.line)) {
        identify_unseen(&identity, file, finding);
        return identity;
    }

    struct place place = place_of(file, &at);
    place.member = member_of(finding);
    identity.contract = place.contract;
    identity.function = place.function;
    identity.line = place.function ? place.function->line : at.line;
    make_id(identity.id, identity.type, file->name_in_project, place);
    return identity;
}

char *finding_id(const cJSON *finding)
{
    struct identity identity = finding_identity(finding);
    return g_strdup(identity.id);
}

static void add_ids(GPtrArray *ids, const char *type, const struct file *file, struct place place)
{
    g_autofree char *real = path_real(file->path);
    char id[ID_LENGTH + 1];
    make_id(id, type, file->name_in_project, place);
    g_ptr_array_add(ids, g_strdup(id));
    for (const char *slash = real; slash && (slash = strchr(slash, '/')); slash++) {
        make_id(id, type, slash + 1, place);
        g_ptr_array_add(ids, g_strdup(id));
    }
}

GPtrArray *finding_earlier_ids(const cJSON *finding, bool by_line)
{
    GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);
    struct identity identity = finding_identity(finding);
    struct location at = finding_location(finding);
    struct file *file = file_of(identity.target, at.file);
    const char *id = json_string(finding, "id");

    g_ptr_array_add(ids, g_strdup(id ? id : identity.id));
    /* If the source has changed since the audit, the line is now someone else's. */
    if (!has_line(file, at.line) || !g_str_equal(ids->pdata[0], identity.id) ||
        json_is(finding, "family", OWN_FAMILY))
        return ids;
    struct place place = by_line ? place_of_line(file, at.line, false) : place_of(file, &at);
    struct place of_member = place;
    of_member.member = member_of(finding);
    if (of_member.member)
        add_ids(ids, identity.type, file, of_member);
    add_ids(ids, identity.type, file, place);
    return ids;
}

char *finding_id_where_defined(const cJSON *finding)
{
    const cJSON *defined = json_get(json_get(finding, "location"), "defined");
    if (!json_string(defined, "file"))
        return NULL;
    g_autoptr(cJSON) there = cJSON_CreateObject();
    json_set_string(there, "target", json_text(finding, "target"));
    json_set_string(there, "type", json_text(finding, "type"));
    json_set(there, "location", cJSON_Duplicate(defined, true));
    return finding_id(there);
}

bool finding_is_merged(const cJSON *finding)
{
    return json_string(finding, "id") && cJSON_IsArray(json_get(finding, "families")) &&
           cJSON_IsArray(json_get(finding, "sources")) &&
           cJSON_IsObject(json_get(finding, "sources")->child);
}
