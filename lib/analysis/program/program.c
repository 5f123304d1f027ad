#include "analysis/program/program.h"

#include "analysis/ast/read.h"
#include "analysis/program/model.h"

static GHashTable *models_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)contract_free);
}

struct program *program_new(struct ast *ast)
{
    struct program program = {
        ast, models_new(),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
        g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};

    return g_memdup2(&program, sizeof program);
}

void program_free(struct program *program)
{
    g_hash_table_unref(program->summaries);
    g_hash_table_unref(program->resolutions);
    g_hash_table_unref(program->functions);
    g_hash_table_unref(program->contracts);
    ast_free(program->ast);
    g_free(program);
}

static const struct contract *keep(struct program *program, GHashTable *models,
                                   const struct node *key, struct contract *model)
{
    model->program = program;
    g_hash_table_insert(models, (void *)key, model);
    return model;
}

const struct contract *program_contract(struct program *program, const struct node *contract)
{
    const struct contract *model = g_hash_table_lookup(program->contracts, contract);

    return model ? model
                 : keep(program, program->contracts, contract,
                        contract_model(program->ast, contract));
}

const struct entry *program_function(struct program *program, const struct node *contract,
                                     const struct node *function)
{
    if (!g_hash_table_contains(program->functions, contract))
        g_hash_table_insert(program->functions, (void *)contract, models_new());

    GHashTable *models = g_hash_table_lookup(program->functions, contract);
    const struct contract *model = g_hash_table_lookup(models, function);
    if (!model)
        model = keep(program, models, function, function_model(program->ast, contract, function));
    return model->entries->pdata[0];
}
