#include "report/subject/subject.h"

#include "report/words/phrase.h"
#include "solidity/path.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/text.h"

size_t shared_folders(const char *one, const char *other)
{
    size_t shared = 0;

    for (size_t i = 0; one[i] && one[i] == other[i]; i++)
        shared = one[i] == '/' ? i + 1 : shared;
    return shared;
}

static bool is_file(const char *target)
{
    return path_has_extension(target, ".sol") || path_has_extension(target, ".json");
}

/* The root of a bundle is in the cache, which tells a reader nothing. */
static char *folder_of(const struct coverage *coverage, const char *target)
{
    const char *root = json_string(coverage_target(coverage, target), "root");
    g_autofree char *parent = g_path_get_dirname(target);
    const char *folder = root && !path_has_extension(target, ".json") ? root
                         : is_file(target)                            ? parent
                                                                      : target;

    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", NULL);
}

static char *common_folder(const struct coverage *coverage)
{
    char *common = NULL;

    FOR_EACH (const char, target, coverage->targets) {
        g_autofree char *folder = folder_of(coverage, target);

        if (common)
            common[shared_folders(common, folder)] = '\0';
        else
            common = g_steal_pointer(&folder);
    }
    return common ? common : g_strdup("");
}

static char *name_of(const struct coverage *coverage, const char *folder)
{
    const char *only = coverage->targets->len == 1 ? coverage->targets->pdata[0] : "";
    g_autofree char *absolute = g_canonicalize_filename(*folder ? folder : ".", NULL);

    return text_one_line(path_name(is_file(only) ? only : absolute));
}

static char *commit_of(const struct coverage *coverage)
{
    g_autoptr(GHashTable) commits = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) words = g_string_new("");
    unsigned without = 0;
    int changed = 0;

    FOR_EACH (const char, target, coverage->targets) {
        const cJSON *record = coverage_target(coverage, target);
        const char *commit = json_string(record, "commit");

        if (commit && g_hash_table_add(commits, (char *)commit))
            phrase_add(words, ", ", "%s", commit);
        without += !commit;
        changed += cJSON_GetArraySize(json_get(record, "uncommitted"));
    }
    if (words->len > 0 && changed > 0)
        phrase_add(words, ", ", "with uncommitted changes in %d file%s", changed, plural(changed));
    if (words->len > 0 && without > 0)
        phrase_add(words, "; ", "none for %u target%s", without, plural(without));
    return phrase_of(words);
}

/* SOURCE_DATE_EPOCH is the usual way to ask for output that can be made again. */
static char *today(void)
{
    double seconds = setting_number("SOURCE_DATE_EPOCH", -1);
    g_autoptr(GDateTime) date = seconds < 0
                                    ? g_date_time_new_now_local()
                                    : g_date_time_new_from_unix_utc((gint64)MIN(seconds, 1e11));

    return g_date_time_format(date, "%F");
}

static char *extent_of(const struct coverage *coverage)
{
    unsigned targets = coverage->targets->len;
    int files = 0;

    FOR_EACH (const char, target, coverage->targets)
        files += cJSON_GetArraySize(json_get(coverage_target(coverage, target), "files"));
    if (files == 0)
        return NULL;
    return targets > 1 ? g_strdup_printf("%d file%s in %u targets", files, plural(files), targets)
                       : g_strdup_printf("%d file%s", files, plural(files));
}

struct subject *subject_new(const struct coverage *coverage, const char *title)
{
    char *folder = common_folder(coverage);
    struct subject subject = {title && *title ? text_one_line(title) : name_of(coverage, folder),
                              commit_of(coverage), today(), extent_of(coverage), folder};

    return g_memdup2(&subject, sizeof subject);
}

void subject_free(struct subject *subject)
{
    g_free(subject->name);
    g_free(subject->commit);
    g_free(subject->date);
    g_free(subject->extent);
    g_free(subject->folder);
    g_free(subject);
}
