/* Tries claims in the contracts that they concern. */
#include "analysis/refute/proof.h"

#include "analysis/program/unit.h"
#include "analysis/refute/proofs/clients.h"
#include "analysis/refute/provers.h"

void cite(const struct proof_context *proof, const struct node *node, const char *format, ...)
{
    va_list arguments;
    const cJSON *line = NULL;

    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    cJSON_ArrayForEach (line, proof->citations)
        if (json_int(line, "line") == node->line && json_is(line, "note", note) &&
            json_is(line, "file", node->source->path))
            return;

    cJSON *added = cJSON_CreateObject();
    json_set_string(added, "file", node->source->path);
    json_set_number(added, "line", node->line);
    json_set_string(added, "note", note);
    cJSON_AddItemToArray(proof->citations, added);
}

bool entry_hides_code(const struct entry *entry, unsigned harmless_traits)
{
    FOR_EACH (const struct value, value, entry->values) {
        const struct node *site = value->node;
        const struct node *callee = site->kind == NODE_CALL ? site->left->declaration : NULL;

        if (value->kind == VALUE_UNKNOWN &&
            (site->kind == NODE_CALL || site->kind == NODE_OPCODE) &&
            !(callee && callee->traits & harmless_traits))
            return true;
    }
    return false;
}

static bool runs_in(const struct frame *frame, const struct node *function)
{
    while (frame && frame->function != function)
        frame = frame->caller;
    return frame != NULL;
}

static bool entry_runs(const struct entry *entry, const struct node *function)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        if (frame->function == function)
            return true;
    return false;
}

/* A modifier stands for the functions that it wraps. */
static void gather(struct proof_context *proof, bool internal)
{
    const struct node *function = proof->claim->place;

    FOR_EACH (struct entry, entry, proof->contract->entries) {
        if ((entry->kind == ENTRY_INTERNAL) != internal || !entry_runs(entry, function))
            continue;
        g_ptr_array_add(proof->entries, entry);
        FOR_EACH (struct step, step, entry->steps)
            if (function->kind == NODE_MODIFIER || runs_in(step->frame, function))
                g_ptr_array_add(proof->steps, step);
    }
}

static bool may_concern(const struct node *contract, const struct claim *claim)
{
    const struct node *owner = claim->place ? node_within(claim->place, NODE_CONTRACT) : NULL;

    return claim->place && (!owner || owner->traits & IS_LIBRARY ||
                            g_ptr_array_find(contract->parameters, owner, NULL));
}

/* For the entries with callers in sight, and for those without. */
struct verdicts {
    cJSON *proofs[2]; /* NULL until a contract concerns the claim */
    bool stands[2];
};

static void try_in(struct proof_context proof, struct verdicts *verdicts, bool internal)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    const struct claim *claim = proof.claim;
    bool is_code = claim->place->kind == NODE_FUNCTION || claim->place->kind == NODE_MODIFIER;

    proof.entries = entries;
    proof.steps = steps;
    if (is_code)
        gather(&proof, internal);
    if (verdicts->stands[internal] || (is_code ? !entries->len : internal))
        return;
    if (!verdicts->proofs[internal])
        verdicts->proofs[internal] = cJSON_CreateArray();
    proof.citations = verdicts->proofs[internal];

    FOR_EACH (const struct step, step, steps)
        verdicts->stands[internal] |= step->kind == STEP_UNKNOWN;
    FOR_EACH (const struct entry, entry, entries)
        verdicts->stands[internal] |= entry->is_blurred;
    if (!verdicts->stands[internal])
        verdicts->stands[internal] = !proof_method_for(claim)(&proof);
}

/* A library's function is judged by its uses if it has any, and else by itself. */
static cJSON *conclude(struct verdicts *verdicts)
{
    bool internal = !verdicts->proofs[false] && !verdicts->stands[false];
    cJSON *proof = g_steal_pointer(&verdicts->proofs[internal]);

    cJSON_Delete(verdicts->proofs[!internal]);
    if (!verdicts->stands[internal] && (!proof || proof->child))
        return proof ? proof : cJSON_CreateNull();
    cJSON_Delete(proof);
    return cJSON_CreateFalse();
}

/* A base that is complete may be deployed by itself too. */
static bool may_be_deployed(const struct ast *ast, const struct node *contract)
{
    return contract->source->audited && !(contract->traits & IS_INTERFACE) &&
           (!(contract->traits & IS_ABSTRACT) || contract_is_most_derived(ast, contract));
}

/* What was not followed may run any function, and change what any proof relies on. */
static bool has_gap(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry->is_cut || entry->calls_blindly || entry_is_overgrown(entry))
            return true;
    return contract->overlays_storage;
}

static void try_contract(struct program *program, const struct node *node, const GPtrArray *claims,
                         struct verdicts *verdicts)
{
    g_autoptr(GPtrArray) requests = NULL;
    const struct contract *contract = NULL;
    bool is_whole = false;

    for (unsigned i = 0; i < claims->len; i++) {
        if (verdicts[i].stands[false] || !may_concern(node, claims->pdata[i]))
            continue;
        if (!contract) {
            contract = program_contract(program, node);
            requests = requests_to(contract);
            is_whole = !has_gap(contract);
        }
        if (!is_whole) {
            verdicts[i].stands[false] = true;
            continue;
        }

        struct proof_context proof = {claims->pdata[i], contract, .requests = requests};
        try_in(proof, &verdicts[i], false);
        try_in(proof, &verdicts[i], true);
    }
}

cJSON *refute_claims(struct program *program, const GPtrArray *claims)
{
    g_autofree struct verdicts *verdicts = g_new0(struct verdicts, claims->len + 1);
    cJSON *results = cJSON_CreateArray();

    FOR_EACH (const struct node, node, program->ast->contracts)
        if (may_be_deployed(program->ast, node))
            try_contract(program, node, claims, verdicts);
    for (unsigned i = 0; i < claims->len; i++)
        cJSON_AddItemToArray(results, conclude(&verdicts[i]));
    return results;
}
