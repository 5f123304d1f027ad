/* Any syntax tree, through the model, the facts, the rules and the refuter. An input is a line with
 * the compiler's version, a line with its output, and then the source A.sol. */
#include "analysis/ast/read.h"
#include "analysis/program/facts.h"

#include "analysis/program/unit.h"
#include "analysis/refute/provers.h"
#include "analysis/rules/rule.h"

#include <stdint.h>
#include <string.h>

/* The replaying build has no libFuzzer. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static void check_printable(const cJSON *record)
{
    g_autofree char *line = json_print(record);

    g_assert_null(strchr(line, '\n'));
}

static void state_facts(struct program *program)
{
    g_autoptr(GPtrArray) nodes = contracts_to_audit(program->ast);

    FOR_EACH (const struct node, node, nodes)
        contract_facts(program_contract(program, node), "A.sol", check_printable);
}

static bool claim_everything(const struct node *place, void *claims)
{
    for (const struct prover *prover = provers; prover->type && place->kind != NODE_FILE;
         prover++) {
        g_autofree char *check = g_strndup(prover->checks, strcspn(prover->checks, " "));
        struct claim claim = {prover->type, "slither", g_intern_string(check), "", place};

        g_ptr_array_add(claims, g_memdup2(&claim, sizeof claim));
        claim.family = "mine";
        if (prover->unless && proof_method_for(&claim))
            g_ptr_array_add(claims, g_memdup2(&claim, sizeof claim));
    }
    return place->kind == NODE_FILE || place->kind == NODE_CONTRACT;
}

static void analyse(struct program *program)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(cJSON) cut = cJSON_CreateArray();
    g_autoptr(cJSON) findings = audit_program(program, cut);

    check_printable(findings);
    state_facts(program);
    node_walk(program->ast->files->pdata[0], claim_everything, claims);

    g_autoptr(cJSON) verdicts = refute_claims(program, claims);
    g_assert_cmpint(cJSON_GetArraySize(verdicts), ==, claims->len);
}

static char **split_input(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);

    return g_strsplit(size ? text : "", "\n", 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(GStrv) parts = split_input(data, size);

    if (g_strv_length(parts) < 3)
        return 0;

    g_autoptr(Source) source = source_from_text("A.sol", parts[2], strlen(parts[2]));
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    source->name = g_strdup("A.sol");
    source->audited = true;
    g_ptr_array_add(sources, source);

    struct ast *ast = ast_read(parts[1], strlen(parts[1]), sources, parts[0], NULL);
    g_autoptr(Program) program = ast ? program_new(ast) : NULL;
    if (program)
        analyse(program);
    return 0;
}

static void list_values(cJSON *parent, GPtrArray *values, GPtrArray *parents)
{
    for (cJSON *value = parent->child; value; value = value->next) {
        g_ptr_array_add(values, value);
        g_ptr_array_add(parents, parent);
        list_values(value, values, parents);
    }
}

/* Replaces one value by a copy of another, mostly one of the same field. */
static void graft(cJSON *tree, GRand *random)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) parents = g_ptr_array_new();

    list_values(tree, values, parents);
    if (!values->len)
        return;

    unsigned position = g_rand_int(random) % values->len;
    cJSON *old = values->pdata[position], *donor = NULL;
    for (int tries = g_rand_int_range(random, 1, 400); tries > 0; tries--) {
        donor = values->pdata[g_rand_int(random) % values->len];
        if (donor->type == old->type &&
            (cJSON_IsObject(old) || !g_strcmp0(donor->string, old->string)))
            break;
    }

    cJSON *copy = g_rand_int(random) % 16 ? cJSON_Duplicate(donor, true) : cJSON_CreateNull();
    g_autofree char *field = g_strdup(old->string);
    if (field)
        cJSON_ReplaceItemInObjectCaseSensitive(parents->pdata[position], field, copy);
    else if (g_rand_boolean(random))
        cJSON_ReplaceItemViaPointer(parents->pdata[position], old, copy);
    else
        cJSON_AddItemToArray(parents->pdata[position], copy);
}

/* A change of bytes seldom leaves JSON whole, so most changes are grafts within the tree. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    g_auto(GStrv) parts = split_input(data, size);
    g_autoptr(cJSON) tree = seed % 4 && g_strv_length(parts) == 3 ? cJSON_Parse(parts[1]) : NULL;
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);

    if (!tree)
        return LLVMFuzzerMutate(data, size, room);
    graft(tree, random);

    g_autofree char *line = json_print(tree);
    g_autofree char *changed = g_strjoin("\n", parts[0], line, parts[2], NULL);
    return strlen(changed) < room ? g_strlcpy((char *)data, changed, room) : size;
}
