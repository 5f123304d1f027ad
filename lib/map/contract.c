#include "map/contract.h"

#include "analysis/ast/type.h"
#include "analysis/program/storage_layout.h"
#include "analysis/program/unit.h"
#include "map/entry.h"
#include "map/size.h"
#include "stream/stream.h"

static const char *kind_of(const struct node *contract)
{
    if (contract->traits & IS_INTERFACE)
        return "interface";
    if (contract->traits & IS_LIBRARY)
        return "library";
    return contract->traits & IS_ABSTRACT ? "abstract" : "contract";
}

struct survey {
    unsigned complexity;
    cJSON *features;
};

static const char *feature_of(const struct node *node)
{
    if (node->kind == NODE_ASSEMBLY)
        return "assembly";
    if (node->kind == NODE_UNCHECKED)
        return "unchecked";
    return node->kind == NODE_TRY ? "try" : NULL;
}

/* McCabe's number: one for each function, and one for each choice in it. */
static bool survey_node(const struct node *node, void *context)
{
    struct survey *survey = context;
    bool is_callable = node->kind == NODE_FUNCTION || node->kind == NODE_MODIFIER;

    survey->complexity += (is_callable && node->body->kind != NODE_EMPTY) ||
                          node->kind == NODE_IF || node->kind == NODE_LOOP ||
                          node->kind == NODE_DO_WHILE || node->kind == NODE_CONDITIONAL ||
                          (node->kind == NODE_CLAUSE && node != node->parent->items->pdata[0]);
    if (feature_of(node))
        add_name(survey->features, feature_of(node));
    return true;
}

static void measure(cJSON *record, const struct node *node, cJSON *features)
{
    struct survey survey = {0, features};

    node_walk(node, survey_node, &survey);
    json_set_number(record, "nsloc",
                    size_of(node->source->text + node->start, node->end - node->start).nsloc);
    json_set_number(record, "complexity", survey.complexity);
}

static const char *visibility_of(const struct node *function)
{
    if (function->traits & IS_EXPOSED)
        return "exposed";
    return function->traits & IS_PRIVATE ? "private" : "internal";
}

static void describe_source(cJSON *record, const struct node *contract)
{
    cJSON *features = json_set(record, "features", cJSON_CreateArray());
    cJSON *functions = json_set(record, "functions", cJSON_CreateArray());

    measure(record, contract, features);
    FOR_EACH (const struct node, item, contract->items) {
        if (item->kind != NODE_FUNCTION || item->traits & IS_CONSTRUCTOR ||
            item->body->kind == NODE_EMPTY)
            continue;

        cJSON *function = cJSON_CreateObject();
        json_set_string(function, "signature", item->signature);
        json_set_string(function, "visibility", visibility_of(item));
        json_set_number(function, "line", item->line);
        measure(function, item, features);
        cJSON_AddItemToArray(functions, function);
    }
}

static void describe_inheritance(cJSON *record, const struct node *contract,
                                 const struct names *names)
{
    cJSON *bases = json_set(record, "bases", cJSON_CreateArray());
    cJSON *linearization = json_set(record, "linearization", cJSON_CreateArray());
    cJSON *constructors = json_set(record, "constructors", cJSON_CreateArray());

    FOR_EACH (const struct node, invocation, contract->modifiers) {
        const struct node *base = invocation->left->declaration;

        add_name(bases, base ? contract_label(names, base) : invocation->left->name);
    }
    FOR_EACH (const struct node, base, contract->parameters) {
        add_name(linearization, contract_label(names, base));
        FOR_EACH (const struct node, item, base->items)
            if (item->traits & IS_CONSTRUCTOR)
                cJSON_InsertItemInArray(constructors, 0,
                                        cJSON_CreateString(contract_label(names, base)));
    }
}

static bool has_signature(const struct mapped *mapped, const char *signature)
{
    FOR_EACH (const cJSON, entry, mapped->entries)
        if (json_is(entry, "signature", signature))
            return true;
    return false;
}

static void note_standards(cJSON *features, const struct mapped *mapped)
{
    static const struct {
        const char *name, *signatures[2];
    } standards[] = {
        {"ERC-20", {"transfer(address,uint256)", "allowance(address,address)"}},
        {"ERC-721", {"ownerOf(uint256)", "safeTransferFrom(address,address,uint256)"}},
        {"ERC-1155", {"balanceOf(address,uint256)", "balanceOfBatch(address[],uint256[])"}},
        {"ERC-2612",
         {"permit(address,address,uint256,uint256,uint8,bytes32,bytes32)", "nonces(address)"}},
        {"ERC-4626", {"totalAssets()", "redeem(uint256,address,address)"}},
        {"UUPS", {"proxiableUUID()", "upgradeToAndCall(address,bytes)"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(standards); i++)
        if (has_signature(mapped, standards[i].signatures[0]) &&
            has_signature(mapped, standards[i].signatures[1]))
            add_name(features, standards[i].name);
}

static void note_powers(cJSON *features, const struct entry *entry)
{
    if (entry->function->traits & IS_PAYABLE)
        add_name(features, "payable");
    FOR_EACH (const struct step, step, entry->steps) {
        if (step->kind == STEP_DESTROY)
            add_name(features, "selfdestruct");
        else if (step->kind == STEP_BUILTIN && step->value->op == OP_ECRECOVER)
            add_name(features, "ecrecover");
        else if (step->call && step->call->kind == CALL_DELEGATE)
            add_name(features, "delegatecall");
        else if (step->call && step->call->kind == CALL_CREATE)
            add_name(features, "create");
    }
}

static void add_entries(struct mapped *mapped, const struct contract *contract,
                        const struct names *names, cJSON *cut)
{
    cJSON *features = json_get(mapped->record, "features");

    FOR_EACH (const struct entry, entry, contract->entries) {
        bool is_idle = entry->function == contract->node && entry->steps->len <= 2;

        if (entry->kind == ENTRY_INTERNAL || is_idle)
            continue;
        g_ptr_array_add(mapped->entries, entry_record(entry, mapped->roles, names));
        note_powers(features, entry);
        if (entry->is_cut)
            note_cut(cut, entry);
    }
    FOR_EACH (const struct node, base, contract->node->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (item->kind == NODE_VARIABLE && item->traits & IS_EXPOSED)
                g_ptr_array_add(mapped->entries, getter_record(contract->ast, item, names));
    note_standards(features, mapped);
}

static bool holds_item(const struct slot *slot, const struct storage_item *item)
{
    if (!item->namespace)
        return !slot->parent && slot->variable == item->variable;
    if (!slot->parent || slot_variable(slot) != slot ||
        !g_str_equal(slot->key, item->variable->name))
        return false;

    g_autofree char *layout = type_without_location(slot->root->layout);
    return g_str_has_suffix(layout, phrase(".%s", item->variable->parent->name));
}

static void note_writers(cJSON *written_by, const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write->entry->kind != ENTRY_INTERNAL && !write->place->slot->is_unknown)
            add_name(written_by, entry_label(write->entry));
}

static cJSON *storage_record(const struct contract *contract, const struct storage_item *item,
                             const struct names *names)
{
    cJSON *record = map_record_new("storage", item->variable->name, item->variable);
    g_autofree char *position = storage_slot_text(item->slot);
    g_autofree char *bytes = integer_text(item->type->size);

    json_set_string(record, "slot", position);
    json_set_number(record, "offset", item->offset);
    json_set_string(record, "bytes", bytes);
    json_set_string(record, "type", item->type->label);
    json_set_string(record, "namespace", item->namespace);
    if (item->contract)
        json_set_string(record, "declared_in", contract_label(names, item->contract));

    cJSON *written_by = json_set(record, "written_by", cJSON_CreateArray());
    FOR_EACH (const struct slot, slot, contract->slots)
        if (holds_item(slot, item))
            note_writers(written_by, slot);
    return record;
}

/* A contract may be deployed although another derives from it, as a first version is. An abstract
 * base is seen in its heirs, unless the user asks for it. */
static bool is_modelled(const struct ast *ast, const struct node *contract, bool is_asked_for)
{
    return !(contract->traits & (IS_INTERFACE | IS_LIBRARY)) &&
           (is_asked_for || !(contract->traits & IS_ABSTRACT) ||
            contract_is_most_derived(ast, contract));
}

struct mapped *map_contract(struct program *program, const struct node *node, bool is_asked_for,
                            const struct names *names, cJSON *cut)
{
    const char *name = contract_label(names, node);
    struct mapped mapped = {name, map_record_new("contract", name, node), records_new(),
                            records_new(), records_new()};

    json_set_string(mapped.record, "type", kind_of(node));
    describe_source(mapped.record, node);
    describe_inheritance(mapped.record, node, names);
    if (is_modelled(program->ast, node, is_asked_for)) {
        const struct contract *contract = program_contract(program, node);
        g_autoptr(StorageLayout) layout = storage_layout_new(program->ast, node);

        add_entries(&mapped, contract, names, cut);
        FOR_EACH (const struct storage_item, item, layout->items)
            g_ptr_array_add(mapped.storage, storage_record(contract, item, names));
    }
    return g_memdup2(&mapped, sizeof mapped);
}

void mapped_free(struct mapped *mapped)
{
    g_ptr_array_unref(mapped->storage);
    g_ptr_array_unref(mapped->roles);
    g_ptr_array_unref(mapped->entries);
    cJSON_Delete(mapped->record);
    g_free(mapped);
}
