#include "execution/code/artifact.h"

#include "execution/code/annotate.h"
#include "execution/code/meaning.h"

#include <stdlib.h>
#include <string.h>

enum { ADDRESS_BYTES = ADDRESS_BITS / 8 };

static void link_libraries(GByteArray *bytes, const cJSON *references, GHashTable *libraries)
{
    const cJSON *file = NULL, *library = NULL, *place = NULL;

    cJSON_ArrayForEach (file, references)
        cJSON_ArrayForEach (library, file) {
            g_autofree char *name = g_strconcat(file->string, ":", library->string, NULL);
            uint8_t word[WORD_BYTES];

            word_write(word_of(GPOINTER_TO_UINT(g_hash_table_lookup(libraries, name))), word);
            cJSON_ArrayForEach (place, library) {
                size_t start = (unsigned)json_int(place, "start");

                if (start + ADDRESS_BYTES <= bytes->len)
                    memcpy(bytes->data + start, word + WORD_BYTES - ADDRESS_BYTES, ADDRESS_BYTES);
            }
        }
}

static bool begins_contract(const char *text)
{
    return g_str_has_prefix(text, "contract ") || g_str_has_prefix(text, "abstract ") ||
           g_str_has_prefix(text, "library ");
}

/* A source map has "start:length:file:..." for each instruction, with a semicolon between them. An
 * empty field repeats the one before. */
static void map_sites(struct code *code, const char *map, GHashTable *sources)
{
    enum { START, LENGTH, FILE_ID, FIELDS };
    long fields[FIELDS] = {0};

    for (size_t pc = 0; pc < code->bytes->len && *map; pc++) {
        for (int field = 0; *map && *map != ';'; field++) {
            if (field < FIELDS && *map != ':')
                fields[field] = strtol(map, NULL, 10);
            map += strcspn(map, ":;");
            map += *map == ':';
        }
        map += *map == ';';

        const struct source *source =
            g_hash_table_lookup(sources, GINT_TO_POINTER(fields[FILE_ID]));
        if (source && (size_t)fields[START] < source->length)
            code->sites[pc] =
                (struct site){source, source_line_at(source, (size_t)fields[START]),
                              (unsigned)fields[START], (unsigned)fields[LENGTH],
                              .is_vague = begins_contract(source->text + fields[START])};

        uint8_t opcode = code->bytes->data[pc];
        if (opcode >= OPCODE_PUSH1 && opcode <= OPCODE_PUSH32)
            pc += opcode - OPCODE_PUSH1 + 1;
    }
}

static struct code read_code(const struct artifact *artifact, const cJSON *compiled,
                             const struct linkage *linkage)
{
    struct code code = {artifact, g_byte_array_new()};

    for (const char *hex = json_text(compiled, "object"); hex[0] && hex[1]; hex += 2) {
        uint8_t byte = (uint8_t)(g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]));
        g_byte_array_append(code.bytes, &byte, 1);
    }
    link_libraries(code.bytes, json_get(compiled, "linkReferences"), linkage->libraries);
    code.sites = g_new0(struct site, code.bytes->len);
    map_sites(&code, json_text(compiled, "sourceMap"), linkage->sources);
    return code;
}

static void interpret_names(const struct abi_type *type)
{
    ((struct abi_type *)type)->meaning = (int)meaning_of(type->name);
    if (type->kind == ABI_ARRAY)
        interpret_names(type->element);
    if (type->kind == ABI_TUPLE)
        FOR_EACH (const struct abi_type, member, type->members)
            interpret_names(member);
}

static struct function *read_function(const struct artifact *artifact, const cJSON *item,
                                      enum function_kind kind, struct arena *arena)
{
    const struct abi_type *inputs = abi_tuple(arena, json_get(item, "inputs"));
    const struct abi_type *outputs = abi_tuple(arena, json_get(item, "outputs"));
    const char *name = json_text(item, kind == FUNCTION_NAMED ? "name" : "type");

    if (!inputs)
        return NULL;
    interpret_names(inputs);

    struct function *function = arena_alloc(arena, sizeof *function);
    *function = (struct function){
        .kind = kind,
        .artifact = artifact,
        .name = arena_printf(arena, "%s", *name ? name : "constructor"),
        .signature =
            kind == FUNCTION_NAMED ? arena_printf(arena, "%s%s", name, inputs->spelling) : "",
        .inputs = inputs,
        .outputs = outputs ? outputs : abi_tuple(arena, NULL),
        .is_payable = json_is(item, "stateMutability", "payable"),
        .is_view =
            json_is(item, "stateMutability", "view") || json_is(item, "stateMutability", "pure"),
        .constants = g_array_new(false, false, sizeof(Word)),
    };
    function->selector = abi_selector_of(function->signature);
    return function;
}

static void read_abi(struct artifact *artifact, const cJSON *abi, struct arena *arena)
{
    const cJSON *item = NULL, *constructor = NULL, *fallback = NULL;

    cJSON_ArrayForEach (item, abi) {
        if (json_is(item, "type", "constructor"))
            constructor = item;
        else if (json_is(item, "type", "receive") ||
                 (json_is(item, "type", "fallback") && !fallback))
            fallback = item;
    }
    artifact->constructor = read_function(artifact, constructor, FUNCTION_CONSTRUCTOR, arena);
    cJSON_ArrayForEach (item, abi) {
        enum function_kind kind = item == fallback ? FUNCTION_FALLBACK : FUNCTION_NAMED;
        bool is_callable = item == fallback || json_is(item, "type", "function");
        struct function *function = is_callable ? read_function(artifact, item, kind, arena) : NULL;

        if (!function)
            continue;
        g_ptr_array_add(artifact->functions, function);
        g_hash_table_insert(artifact->by_signature, (char *)function->signature, function);
    }
}

void artifact_read(struct artifact *artifact, const cJSON *compiled, const struct linkage *linkage,
                   struct arena *arena)
{
    const cJSON *evm = json_get(compiled, "evm");

    artifact->functions = arena_list(arena);
    artifact->by_signature = g_hash_table_new(g_str_hash, g_str_equal);
    artifact->creation = read_code(artifact, json_get(evm, "bytecode"), linkage);
    artifact->runtime = read_code(artifact, json_get(evm, "deployedBytecode"), linkage);
    read_abi(artifact, json_get(compiled, "abi"), arena);
    if (artifact->model)
        annotate_artifact(artifact, arena);
}

void artifact_clear(struct artifact *artifact)
{
    FOR_EACH (struct function, function, artifact->functions)
        g_array_unref(function->constants);
    if (artifact->constructor)
        g_array_unref(artifact->constructor->constants);
    g_hash_table_unref(artifact->by_signature);
    g_byte_array_unref(artifact->creation.bytes);
    g_byte_array_unref(artifact->runtime.bytes);
    g_free(artifact->creation.sites);
    g_free(artifact->runtime.sites);
}

const struct function *artifact_function(const struct artifact *artifact, const char *signature)
{
    return artifact ? g_hash_table_lookup(artifact->by_signature, signature) : NULL;
}

bool artifact_inherits(const struct artifact *artifact, const char *base)
{
    if (artifact->node)
        FOR_EACH (const struct node, contract, artifact->node->parameters)
            if (g_str_equal(contract->name, base))
                return true;
    return false;
}

bool artifact_is_erc20(const struct artifact *artifact)
{
    return artifact_function(artifact, "balanceOf(address)") &&
           artifact_function(artifact, "transfer(address,uint256)");
}
