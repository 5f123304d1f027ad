#include "analysis/program/reach.h"

#include "analysis/program/protocol.h"
#include "analysis/program/resolve.h"
#include "analysis/program/unit.h"

/* A file may lie in several units, and each has its own model of it. */
static bool is_new(GHashTable *seen, const struct node *contract)
{
    return g_hash_table_add(seen, g_strconcat(contract->source->name, ":", contract->name, NULL));
}

static void add_callees(GPtrArray *contracts, GHashTable *seen, const struct contract *caller)
{
    FOR_EACH (const struct entry, entry, caller->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            FOR_EACH (struct contract, callee, call_contracts(step))
                if (is_new(seen, callee->node))
                    g_ptr_array_add(contracts, callee);
}

void each_contract_reached(const struct target *target,
                           void (*visit)(const struct contract *contract, void *context),
                           void *context)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(Protocol) protocol = protocol_new(target, build);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) contracts = g_ptr_array_new();

    FOR_EACH (const struct unit, unit, build->units) {
        struct program *program = protocol_program(protocol, unit, NULL);
        g_autoptr(GPtrArray) audited = program ? contracts_to_audit(program->ast) : NULL;

        for (guint i = 0; audited && i < audited->len; i++)
            if (is_new(seen, audited->pdata[i]))
                g_ptr_array_add(contracts, (void *)program_contract(program, audited->pdata[i]));
    }
    FOR_EACH (const struct contract, contract, contracts) {
        add_callees(contracts, seen, contract);
        visit(contract, context);
    }
}
