#include "solidity/explorer/bundle.h"

#include "solidity/explorer/proxy.h"
#include "solidity/path.h"
#include "solidity/repair.h"
#include "solidity/scope/scope.h"
#include "stream/json.h"
#include "sys/error.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool is_bundle(const char *path)
{
    if (path_has_extension(path, ".json"))
        return g_file_test(path, G_FILE_TEST_IS_REGULAR);
    char start[512];
    int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    ssize_t length = read(fd, start, sizeof start);
    close(fd);
    g_autoptr(GString) text = repair_encoding(start, MAX(length, 0));
    char first = *g_strchug(text->str);
    return first == '{' || (first == '[' && *g_strchug(text->str + 1) == '{');
}

/* No name can lead out of the folder: it is made relative, and `..` becomes a plain name. */
static GString *confined(const char *name)
{
    g_auto(GStrv) parts = g_strsplit_set(name, "/\\", 0);
    GString *path = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (**part && !g_str_equal(*part, "."))
            g_string_append_printf(path, "%s%s", path->len ? "/" : "",
                                   g_str_equal(*part, "..") ? "__" : *part);
    }
    return path;
}

static char *safe_path(const char *name)
{
    GString *path = confined(name);
    if (!g_str_has_suffix(path->str, ".sol"))
        g_string_append(path, path->len ? ".sol" : "Contract.sol");
    return g_string_free(path, false);
}

static bool add_file(struct bundle *bundle, const char *name, const char *text, GError **error)
{
    if (!text)
        return fail(error, "gives no content for the source \"%s\"", name);
    if (g_tree_nnodes(bundle->files) >= TARGET_FILE_LIMIT)
        return fail(error, "has more than the limit of %d Solidity files", TARGET_FILE_LIMIT);
    g_autofree char *path = safe_path(name);
    const char *other = g_tree_lookup(bundle->files, path);
    if (other && !g_str_equal(other, text))
        return fail(error, "has two different sources named \"%s\"", path);
    g_tree_replace(bundle->files, g_steal_pointer(&path), g_strdup(text));
    return true;
}

/* {"A.sol": {"content": "..."}} */
static bool add_files(struct bundle *bundle, const cJSON *sources, GError **error)
{
    const cJSON *source;
    cJSON_ArrayForEach (source, sources) {
        const char *text =
            cJSON_IsString(source) ? source->valuestring : json_string(source, "content");
        if (source->string && !add_file(bundle, source->string, text, error))
            return false;
    }
    return true;
}

static void keep_first(char **field, const char *value)
{
    if (!*field && value && *value)
        *field = g_strdup(value);
}

/* A target such as /home/me/lib/ or ../lib/ must lead to where those files are staged. */
static void add_remapping(struct bundle *bundle, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return;
    const char *target = equals + 1;
    g_autoptr(GString) path = confined(target);
    g_ptr_array_add(bundle->remappings,
                    g_strdup_printf("%.*s%s%s", (int)(target - text), text, path->str,
                                    path->len && g_str_has_suffix(target, "/") ? "/" : ""));
}

static void read_settings(struct bundle *bundle, const cJSON *settings)
{
    const cJSON *item;
    keep_first(&bundle->evm_version, json_string(settings, "evmVersion"));
    cJSON_ArrayForEach (item, json_get(settings, "compilationTarget"))
        keep_first(&bundle->contract, cJSON_GetStringValue(item));
    cJSON_ArrayForEach (item, json_get(settings, "remappings")) {
        if (cJSON_IsString(item))
            add_remapping(bundle, item->valuestring);
    }
}

/* What solc's input and its metadata have in common. */
static bool read_description(struct bundle *bundle, const cJSON *input, GError **error)
{
    const char *language = json_string(input, "language");
    if (language && g_ascii_strcasecmp(language, "Solidity") != 0)
        return fail(error, "holds %s, not Solidity", language);
    keep_first(&bundle->solc_version, json_string(json_get(input, "compiler"), "version"));
    read_settings(bundle, json_get(input, "settings"));
    return true;
}

/* Etherscan wraps standard JSON in a second pair of braces. */
static cJSON *parse_unwrapped(const char *text, GError **error)
{
    g_autofree char *json = g_strstrip(g_strdup(text));
    size_t wrap = g_str_has_prefix(json, "{{") && g_str_has_suffix(json, "}}");
    g_autoptr(GError) fault = NULL;
    cJSON *value = json_parse(json + wrap, strlen(json) - 2 * wrap, &fault);
    if (!value)
        fail(error, "is %s", fault->message);
    return value;
}

/* Standard JSON, or only its `sources`. */
static bool read_input(struct bundle *bundle, const cJSON *input, GError **error)
{
    const cJSON *sources = json_get(input, "sources");
    if (!sources && cJSON_IsObject(input) && json_string(input->child, "content"))
        sources = input;
    return read_description(bundle, input, error) && add_files(bundle, sources, error);
}

static bool fail_unverified(const struct bundle *bundle, GError **error)
{
    return fail(error, "has no source code: the contract is not verified%s%s",
                bundle->proxy ? ". It " : "", bundle->proxy ? bundle->proxy : "");
}

/* Blockscout's first API adds to this form. */
static bool read_etherscan(struct bundle *bundle, const cJSON *contract, GError **error)
{
    const char *code = json_text(contract, "SourceCode");
    if (*code == '\0')
        return fail_unverified(bundle, error);
    if (g_str_has_prefix(json_text(contract, "CompilerVersion"), "vyper"))
        return fail(error, "holds Vyper, not Solidity");
    keep_first(&bundle->contract, json_string(contract, "ContractName"));
    keep_first(&bundle->solc_version, json_string(contract, "CompilerVersion"));

    if (code[strspn(code, " \t\r\n")] == '{') {
        g_autoptr(cJSON) input = parse_unwrapped(code, error);
        if (!input || !read_input(bundle, input, error))
            return false;
    } else {
        const char *name = json_text(contract, "FileName");
        if (!add_file(bundle, *name ? name : json_text(contract, "ContractName"), code, error))
            return false;
    }
    read_settings(bundle, json_get(contract, "CompilerSettings"));
    keep_first(&bundle->evm_version, json_string(contract, "EVMVersion"));

    const cJSON *more;
    cJSON_ArrayForEach (more, json_get(contract, "AdditionalSources")) {
        if (!add_file(bundle, json_text(more, "Filename"), json_string(more, "SourceCode"), error))
            return false;
    }
    return true;
}

/* Blockscout's second API, /api/v2/smart-contracts/ADDRESS. */
static bool read_blockscout(struct bundle *bundle, const cJSON *contract, GError **error)
{
    const char *code = json_text(contract, "source_code"), *name = json_text(contract, "file_path");
    if (*code == '\0')
        return fail_unverified(bundle, error);
    if (cJSON_IsTrue(json_get(contract, "is_vyper_contract")))
        return fail(error, "holds Vyper, not Solidity");
    keep_first(&bundle->contract, json_string(contract, "name"));
    keep_first(&bundle->solc_version, json_string(contract, "compiler_version"));
    read_settings(bundle, json_get(contract, "compiler_settings"));
    keep_first(&bundle->evm_version, json_string(contract, "evm_version"));
    if (!read_description(bundle, contract, error) ||
        !add_file(bundle, name[strspn(name, ".")] ? name : json_text(contract, "name"), code,
                  error))
        return false;

    const cJSON *more;
    cJSON_ArrayForEach (more, json_get(contract, "additional_sources")) {
        if (!add_file(bundle, json_text(more, "file_path"), json_string(more, "source_code"),
                      error))
            return false;
    }
    return true;
}

/* Sourcify's first API lists {name, path, content}, with the compiler's metadata among them. */
static bool read_file_list(struct bundle *bundle, const cJSON *files, GError **error)
{
    const cJSON *file;
    cJSON_ArrayForEach (file, files) {
        const char *content = json_text(file, "content"), *name = json_text(file, "name");
        const char *sources = strstr(json_text(file, "path"), "/sources/");
        if (sources || path_has_extension(name, ".sol")) {
            if (!add_file(bundle, sources ? sources + strlen("/sources/") : name, content, error))
                return false;
        } else if (g_str_equal(name, "metadata.json")) {
            g_autoptr(cJSON) metadata = json_parse(content, strlen(content), NULL);
            if (!read_description(bundle, metadata, error))
                return false;
        }
    }
    return true;
}

static bool read_sourcify(struct bundle *bundle, const cJSON *reply, GError **error)
{
    const cJSON *compilation = json_get(reply, "compilation");
    const cJSON *input = json_get(reply, "stdJsonInput");
    keep_first(&bundle->contract, json_string(compilation, "name"));
    keep_first(&bundle->solc_version, json_string(compilation, "compilerVersion"));
    read_settings(bundle, json_get(compilation, "compilerSettings"));
    return read_description(bundle, compilation, error) &&
           read_description(bundle, json_get(reply, "metadata"), error) &&
           read_input(bundle, input ? input : reply, error);
}

static bool read_any(struct bundle *bundle, const cJSON *json, GError **error)
{
    const cJSON *result = json_get(json, "result");
    if (cJSON_IsString(result))
        return fail(error, "is an explorer's error: %.200s", result->valuestring);
    const cJSON *list = result ? result : json;
    const cJSON *first = cJSON_IsArray(list) ? list->child : list;
    bundle->proxy = proxy_describe(first);
    if (json_get(first, "SourceCode") || (result && json_get(first, "Address")))
        return read_etherscan(bundle, first, error);
    if (json_get(json, "source_code") || json_get(json, "deployed_bytecode"))
        return read_blockscout(bundle, json, error);
    if (cJSON_IsArray(json) || cJSON_IsArray(json_get(json, "files")))
        return read_file_list(bundle, cJSON_IsArray(json) ? json : json_get(json, "files"), error);
    if (json_get(json, "input")) {
        keep_first(&bundle->solc_version, json_string(json, "solcVersion"));
        return read_input(bundle, json_get(json, "input"), error);
    }
    /* Plain standard JSON is a Sourcify reply with nothing but sources and settings. */
    return read_sourcify(bundle, json, error);
}

/* As solc does, a reply may name the contract as "src/Vault.sol:Vault". */
static void drop_qualifier(char *contract)
{
    const char *colon = contract ? strrchr(contract, ':') : NULL;
    if (colon)
        memmove(contract, colon + 1, strlen(colon + 1) + 1);
}

static int by_path(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

struct bundle *bundle_parse(const char *text, GError **error)
{
    g_autoptr(Bundle) bundle = g_new0(struct bundle, 1);
    bundle->files = g_tree_new_full(by_path, NULL, g_free, g_free);
    bundle->remappings = paths_new();

    g_autoptr(cJSON) json = parse_unwrapped(text, error);
    if (!json || !read_any(bundle, json, error))
        return NULL;
    if (g_tree_nnodes(bundle->files) == 0) {
        fail(error, "is not Solidity, standard JSON input, or an explorer's reply with sources");
        return NULL;
    }
    drop_qualifier(bundle->contract);
    return g_steal_pointer(&bundle);
}

void bundle_free(struct bundle *bundle)
{
    if (!bundle)
        return;
    g_tree_unref(bundle->files);
    g_ptr_array_unref(bundle->remappings);
    g_free(bundle->contract);
    g_free(bundle->proxy);
    g_free(bundle->solc_version);
    g_free(bundle->evm_version);
    g_free(bundle);
}
