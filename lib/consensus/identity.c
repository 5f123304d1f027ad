#include "consensus/identity.h"

#include "solidity/target.h"
#include "sys/text.h"

/* A file as one target sees it. These last until the process ends, like the cached sources. */
struct file {
    char *target, *spelling;
    char *path;
    char *name_in_project;
    const struct source *source;
    char **line_names; /* made on first need */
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

/* A line is named by its contract, its words, and how many lines of that name come before it. */
static char **name_lines(const struct source *source)
{
    int count = source_line_count(source);
    char **names = g_new0(char *, (size_t)count + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int line = 1; line <= count; line++) {
        const struct span *contract = source_contract_at(source, line);
        g_autofree char *text = source_line(source, line);
        g_autofree char *words = text_one_line(text ? text : "");
        char *name = g_strconcat(contract ? contract->name : "", " ", words, NULL);
        int before = GPOINTER_TO_INT(g_hash_table_lookup(seen, name));
        names[line] = g_strdup_printf("%d %s", before, name);
        g_hash_table_insert(seen, name, GINT_TO_POINTER(before + 1));
    }
    return names;
}

static void set_id(struct identity *identity, const struct file *file, const char *contract,
                   const char *place)
{
    const char *parts[] = {identity->type, file->name_in_project, contract ? contract : "", place};
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_checksum_update(hash, (const guchar *)parts[i], (gssize)strlen(parts[i]) + 1);
    g_strlcpy(identity->id, g_checksum_get_string(hash), sizeof identity->id);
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
    if (location.function && *location.function)
        set_id(identity, file, location.contract, location.function);
    else
        set_id(identity, file, NULL, line);
}

struct identity finding_identity(const cJSON *finding)
{
    const cJSON *location = json_get(finding, "location");
    int line = json_int(location, "line");
    struct file *file = file_of(json_text(finding, "target"), json_text(location, "file"));
    struct identity identity = {file->target, file->path,
                                g_intern_string(json_text(finding, "type"))};
    if (!file->source || line < 1 || line > source_line_count(file->source)) {
        identify_unseen(&identity, file, finding);
        return identity;
    }

    const struct span *function = identity.function = source_function_at(file->source, line);
    identity.contract = function ? function->contract : source_contract_at(file->source, line);
    identity.line = function ? function->line : line;
    if (function) {
        set_id(&identity, file, function->contract ? function->contract->name : NULL,
               function->signature);
    } else {
        if (!file->line_names)
            file->line_names = name_lines(file->source);
        set_id(&identity, file, NULL, file->line_names[line]);
    }
    return identity;
}

char *finding_id(const cJSON *finding)
{
    struct identity identity = finding_identity(finding);
    return g_strdup(identity.id);
}

bool finding_is_merged(const cJSON *finding)
{
    return json_string(finding, "id") && cJSON_IsArray(json_get(finding, "families")) &&
           cJSON_IsArray(json_get(finding, "sources")) &&
           cJSON_IsObject(json_get(finding, "sources")->child);
}
