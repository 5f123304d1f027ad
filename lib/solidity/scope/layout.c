#include "solidity/scope/layout.h"

#include "solidity/config/glob.h"
#include "solidity/path.h"
#include "sys/file.h"
#include "sys/list.h"

#include <string.h>

#define IS_AMONG(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

static bool is_test_folder_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return IS_AMONG(lower, "test", "tests", "mock", "mocks", "echidna", "certora");
}

static bool is_test_folder(const struct entry *entry)
{
    const struct manifest *manifest = entry->project->manifest;
    if (paths_have(manifest->source_folders, entry->path))
        return false;
    return is_test_folder_name(entry->name) || paths_have(manifest->test_folders, entry->path) ||
           (entry->parent == entry->project && IS_AMONG(entry->name, "script", "scripts"));
}

static bool is_test_file(const struct entry *entry)
{
    return path_has_extension(entry->name, ".t.sol") || path_has_extension(entry->name, ".s.sol") ||
           (g_str_equal(entry->name, "Migrations.sol") &&
            folder_has(entry->project->path, "migrations"));
}

/* Without Foundry, lib/ may as well hold the project's own libraries. */
static bool is_package_in_lib(const struct entry *entry)
{
    return entry->parent->parent == entry->project &&
           g_str_equal(path_name(entry->parent->path), "lib") &&
           (folder_is_marked(entry->path) || folder_has(entry->path, "src") ||
            folder_has(entry->path, "contracts"));
}

static bool is_dependency_folder(const struct entry *entry)
{
    const struct folder *project = entry->project;
    if (g_str_equal(entry->name, "node_modules") || is_package_in_lib(entry) ||
        paths_have(project->manifest->library_folders, entry->path))
        return true;
    /* In sources from an explorer, packages lie at the top under their npm names. */
    return entry->parent == project && !folder_holds_packages(project) &&
           (*entry->name == '@' || IS_AMONG(entry->name, "deps", "dependencies"));
}

static bool is_generated_folder(const struct entry *entry)
{
    return entry->parent == entry->project && entry->project->manifest->files->len > 0 &&
           IS_AMONG(entry->name, "out", "cache", "artifacts", "build", "broadcast", "typechain",
                    "typechain-types", "crytic-export");
}

/* What --tests has written: its mocks are no part of the next audit. */
static bool holds_proofs(const struct entry *entry)
{
    g_autofree char *path = path_join(entry->path, "foundry.toml");
    g_autoptr(GString) text =
        folder_has(entry->path, "foundry.toml") ? file_read(path, MEGABYTE, NULL) : NULL;

    return text && g_str_has_prefix(text->str, "# Written by AuditAI,");
}

static bool is_stray(const struct entry *entry)
{
    bool has_sources = false;
    FOR_EACH (const char, folder, entry->project->manifest->source_folders) {
        g_autofree char *real =
            path_within(entry->path, folder) ? g_strdup(folder) : path_real(folder);
        if (real && path_within(entry->path, real))
            return false;
        has_sources |= real && path_within(real, entry->project->path);
    }
    return has_sources;
}

static bool is_skipped(const struct entry *entry)
{
    FOR_EACH (const char, glob, entry->project->manifest->skipped_paths) {
        if (glob_covers(glob, entry->path))
            return true;
    }
    FOR_EACH (const char, part, entry->project->manifest->skipped_names) {
        if (*part && strstr(entry->name, part))
            return true;
    }
    return false;
}

enum role role_of_folder(const struct entry *entry)
{
    if (*entry->name == '.' || is_generated_folder(entry) || holds_proofs(entry))
        return ROLE_CLUTTER;
    if (is_dependency_folder(entry))
        return ROLE_DEPENDENCY;
    return is_test_folder(entry) ? ROLE_TEST : ROLE_OWN;
}

enum role role_of_file(const struct entry *entry)
{
    if (is_test_file(entry))
        return ROLE_TEST;
    return is_stray(entry) || is_skipped(entry) ? ROLE_STRAY : ROLE_OWN;
}
