#include "execution/code/codebase.h"

#include "analysis/ast/abi.h"
#include "analysis/program/unit.h"
#include "execution/code/dialect.h"
#include "solidity/config/evm.h"
#include "sys/error.h"

#include <string.h>

enum {
    FIRST_LIBRARY = 0x11b000,
    METADATA_BYTES = 43, /* solc ends all code with a hash of its source, within these */
};

static const char *const MOCK_NAMES[MOCK_COUNT] = {
    NULL,       "Stub",       "MockToken", "MockWeth", "MockVault", "MockNft", "MockFeed",
    "MockPool", "MockRouter", "MockProxy", "Attacker", "Destroyer", "Refuser",
};

Word library_address(unsigned position)
{
    return word_of(FIRST_LIBRARY + position);
}

static struct artifact *add_artifact(struct codebase *codebase, const char *name,
                                     const struct source *source, const struct node *node)
{
    struct artifact *artifact = arena_alloc(codebase->arena, sizeof *artifact);

    *artifact = (struct artifact){name, source, node, .index = codebase->artifacts->len};
    g_ptr_array_add(codebase->artifacts, artifact);
    return artifact;
}

static bool is_linked(const struct node *contract)
{
    FOR_EACH (const struct node, item, contract->items)
        if (item->kind == NODE_FUNCTION && item->traits & IS_EXPOSED)
            return contract->traits & IS_LIBRARY;
    return false;
}

static void note_silent_functions(struct codebase *codebase, const struct ast *ast,
                                  const struct node *contract)
{
    FOR_EACH (const struct node, item, contract->items) {
        bool is_silent = item->kind == NODE_FUNCTION && item->traits & IS_EXPOSED &&
                         !(item->traits & IS_VIEW) && !item->returns->len;
        g_autofree char *signature = is_silent ? abi_signature(ast, item) : NULL;

        if (signature)
            g_hash_table_add(codebase->silent, GUINT_TO_POINTER(abi_selector_of(signature)));
    }
}

static void add_contract(struct codebase *codebase, struct program *program,
                         const struct node *contract, const struct source *set_up)
{
    bool is_concrete = !(contract->traits & (IS_ABSTRACT | IS_INTERFACE | IS_LIBRARY));

    note_silent_functions(codebase, program->ast, contract);
    if (is_linked(contract)) {
        g_ptr_array_add(codebase->libraries,
                        add_artifact(codebase, contract->name, contract->source, contract));
    } else if (is_concrete && contract->source == set_up) {
        const struct artifact *artifact = add_artifact(codebase, contract->name, set_up, contract);

        if (g_str_equal(contract->name, "SetUp"))
            codebase->set_up = artifact;
    } else if (is_concrete && contract->source->audited &&
               contract_is_most_derived(program->ast, contract)) {
        struct artifact *artifact =
            add_artifact(codebase, contract->name, contract->source, contract);

        artifact->model = program_contract(program, contract);
        g_ptr_array_add(codebase->contracts, artifact);
    }
}

static void add_unit(struct codebase *codebase, const struct unit *unit, struct program *program,
                     const struct source *set_up)
{
    if (evm_rank(unit->evm_version) > evm_rank(codebase->evm_version))
        codebase->evm_version = unit->evm_version;
    FOR_EACH (struct node, file, program->ast->files) {
        if (g_ptr_array_find(codebase->sources, file->source, NULL))
            continue;
        g_ptr_array_add(codebase->sources, (void *)file->source);
        g_ptr_array_add(codebase->files, file);
        FOR_EACH (const struct node, item, file->items)
            if (item->kind == NODE_CONTRACT)
                add_contract(codebase, program, item, set_up);
    }
}

static void fill_linkage(const struct linkage *linkage, const struct codebase *codebase,
                         const GPtrArray *sources, const cJSON *output)
{
    unsigned position = 0;

    FOR_EACH (struct source, source, sources) {
        const cJSON *numbered = json_get(json_get(output, "sources"), source->name);

        if (numbered)
            g_hash_table_insert(linkage->sources, GINT_TO_POINTER(json_int(numbered, "id")),
                                source);
    }
    FOR_EACH (const struct artifact, library, codebase->libraries)
        g_hash_table_insert(linkage->libraries,
                            g_strconcat(library->source->name, ":", library->name, NULL),
                            GUINT_TO_POINTER(FIRST_LIBRARY + position++));
}

/* Compiles and reads those of the artifacts that lie in these sources. */
static bool compile_artifacts(struct codebase *codebase, const GPtrArray *sources,
                              enum optimization *used, GError **error)
{
    g_autoptr(cJSON) wanted = cJSON_CreateObject();
    g_autoptr(GPtrArray) artifacts = g_ptr_array_new();

    FOR_EACH (struct artifact, artifact, codebase->artifacts) {
        const char *file = artifact->source->name;

        if (!g_ptr_array_find((GPtrArray *)sources, artifact->source, NULL))
            continue;
        if (!json_get(wanted, file))
            cJSON_AddArrayToObject(wanted, file);
        json_append_string(json_get(wanted, file), artifact->name);
        g_ptr_array_add(artifacts, artifact);
    }

    const struct bytecode_request request = {codebase->solc, codebase->evm_version, sources,
                                             wanted};
    g_autoptr(cJSON) output = compile_bytecode(&request, used, error);
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const struct linkage linkage = {by_id, libraries};

    if (!output)
        return false;
    fill_linkage(&linkage, codebase, sources, output);
    FOR_EACH (struct artifact, artifact, artifacts) {
        const cJSON *file = json_get(json_get(output, "contracts"), artifact->source->name);

        artifact_read(artifact, json_get(file, artifact->name), &linkage, codebase->arena);
    }
    return true;
}

static bool compile_mocks(struct codebase *codebase, GError **error)
{
    g_autofree char *text = mocks_text(codebase->solc->version);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    enum optimization used;

    codebase->mock_source = source_from_text("Mocks.sol", text, strlen(text));
    codebase->mock_source->name = g_strdup("Mocks.sol");
    g_ptr_array_add(sources, codebase->mock_source);
    for (enum mock mock = MOCK_STUB; mock < MOCK_COUNT; mock++) {
        struct artifact *artifact =
            add_artifact(codebase, MOCK_NAMES[mock], codebase->mock_source, NULL);

        artifact->mock = mock;
        codebase->mocks[mock] = artifact;
    }
    return compile_artifacts(codebase, sources, &used, error);
}

static void compile_codebase(struct codebase *codebase)
{
    g_autoptr(GError) error = NULL;

    if (codebase->solc->version < OLDEST_RUNNABLE)
        fail(&error, "code is run from Solidity 0.4.22 on, and this needs %s",
             codebase->solc->name);
    else if (compile_artifacts(codebase, codebase->sources, &codebase->optimization, &error))
        compile_mocks(codebase, &error);
    codebase->problem = error ? g_strdup(error->message) : NULL;
    solc_release();
}

static void codebase_free(void *data)
{
    struct codebase *codebase = data;

    FOR_EACH (struct artifact, artifact, codebase->artifacts)
        if (artifact->functions)
            artifact_clear(artifact);
    g_clear_pointer(&codebase->mock_source, source_free);
    g_hash_table_unref(codebase->silent);
    g_free(codebase->problem);
    arena_free(codebase->arena);
}

static struct codebase *codebase_for(GPtrArray *codebases, const struct target *target,
                                     const struct solc *solc)
{
    FOR_EACH (struct codebase, codebase, codebases)
        if (codebase->solc == solc)
            return codebase;

    struct arena *arena = arena_new();
    struct codebase *codebase = arena_alloc(arena, sizeof *codebase);

    *codebase = (struct codebase){
        .target = target,
        .solc = solc,
        .sources = arena_list(arena),
        .files = arena_list(arena),
        .contracts = arena_list(arena),
        .libraries = arena_list(arena),
        .silent = g_hash_table_new(NULL, NULL),
        .artifacts = arena_list(arena),
        .arena = arena,
    };
    g_ptr_array_add(codebases, codebase);
    return codebase;
}

GPtrArray *codebases_compile(const struct target *target, const struct build *build,
                             struct protocol *protocol, const struct source *set_up)
{
    GPtrArray *codebases = g_ptr_array_new_with_free_func(codebase_free);

    FOR_EACH (const struct unit, unit, build->units) {
        struct program *program = protocol_program(protocol, unit, NULL);

        if (program)
            add_unit(codebase_for(codebases, target, unit->solc), unit, program, set_up);
    }
    for (guint i = codebases->len; i-- > 0;) {
        struct codebase *codebase = codebases->pdata[i];

        if (codebase->contracts->len > 0)
            compile_codebase(codebase);
        else
            g_ptr_array_remove_index(codebases, i);
    }
    return codebases;
}

const struct code *codebase_recognise(const struct codebase *codebase, struct bytes runtime)
{
    FOR_EACH (const struct artifact, artifact, codebase->artifacts) {
        const GByteArray *known = artifact->runtime.bytes;
        size_t tail = runtime.size - METADATA_BYTES;

        if (known->len == runtime.size && runtime.size >= METADATA_BYTES &&
            memcmp(known->data + tail, runtime.data + tail, METADATA_BYTES) == 0)
            return &artifact->runtime;
    }
    return NULL;
}
