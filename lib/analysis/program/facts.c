#include "analysis/program/facts.h"

#include "analysis/ast/abi.h"
#include "analysis/ir/call.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/program/protocol.h"
#include "analysis/program/resolve.h"
#include "analysis/program/unit.h"
#include "analysis/security/access.h"
#include "stream/stream.h"

static cJSON *taint_json(unsigned taint)
{
    static const char *const names[] = {
        "caller", "tx_origin", "argument", "payment", "time",     "height", "block",     "chain",
        "this",   "state",     "reply",    "balance", "reserves", "oracle", "signature", "unknown"};
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (taint & 1U << i)
            json_append_string(list, names[i]);
    return list;
}

static bool list_slot(const struct value *value, const void *list)
{
    if (value->kind == VALUE_STATE && !json_has_string(list, value->slot->name))
        json_append_string((cJSON *)list, value->slot->name);
    return false;
}

static cJSON *value_json(const struct value *value)
{
    cJSON *json = cJSON_CreateObject();

    json_set_string(json, "text", value_text(value));
    json_set(json, "from", taint_json(value->taint));
    json_set(json, "influences", taint_json(value->transitive_taint));
    value_find(value, list_slot, json_set(json, "reads", cJSON_CreateArray()));
    return json;
}

static void set_value(cJSON *json, const char *key, const struct value *value)
{
    if (value)
        json_set(json, key, value_json(value));
}

static cJSON *place_json(const struct node *node)
{
    cJSON *place = cJSON_CreateObject();

    json_set_string(place, "file", node->source->path);
    json_set_number(place, "line", node->line);
    return place;
}

/* What has no audited code of its own lies at its contract. There, `member` keeps the findings
 * about it apart from those about the rest. */
static void set_location(cJSON *json, const struct contract *contract, const struct node *node,
                         const char *member)
{
    const struct node *home = contract->node;
    bool is_foreign = home->source->audited && !node->source->audited;
    cJSON *location = json_set(json, "location", place_json(is_foreign ? home : node));

    if (!is_foreign && node != home)
        return;
    json_set_number(location, "column", source_column_at(home->source, home->start));
    json_set_string(location, "member", member);
    if (is_foreign)
        json_set(location, "defined", place_json(node));
}

static void set_location_in(cJSON *json, const struct entry *entry, const struct node *node)
{
    const char *signature = entry->kind == ENTRY_CONSTRUCTOR ? NULL : entry->function->signature;

    set_location(json, entry->contract, node,
                 signature && *signature != '(' ? signature : entry->name);
}

static void set_signature(cJSON *json, const struct contract *user, const struct node *function)
{
    g_autofree char *signature = abi_signature(user->ast, function);
    g_autofree char *selector = abi_selector(signature);

    json_set_string(json, "signature", signature);
    json_set_string(json, "selector", selector);
}

static cJSON *callees_json(const struct step *step)
{
    cJSON *callees = cJSON_CreateArray();

    FOR_EACH (const struct contract, contract, call_contracts(step)) {
        const struct node *member = call_member(step, contract);
        cJSON *callee = cJSON_CreateObject();

        json_set_string(callee, "contract", contract->name);
        json_set_string(callee, "name", member ? member->name : NULL);
        set_location(callee, contract, member ? member : contract->node,
                     member ? member->name : NULL);
        cJSON_AddItemToArray(callees, callee);
    }
    return callees;
}

static void describe_call(cJSON *json, const struct step *step)
{
    static const char *const kinds[] = {"function", "low_level", "delegate",
                                        "send",     "transfer",  "create"};
    const struct call *call = step->call;
    bool is_used = value_use(call->success);

    json_set_string(json, "call", kinds[call->kind]);
    json_set_string(json, "function", *call->name ? call->name : NULL);
    set_signature(json, step->entry->contract, call->function);
    json_set(json, "callee", callees_json(step));
    set_value(json, "receiver", call->kind == CALL_CREATE ? NULL : call->receiver);
    set_value(json, "ether", call->ether);

    cJSON *arguments = json_set(json, "arguments", cJSON_CreateArray());
    FOR_EACH (const struct value, argument, call->arguments)
        cJSON_AddItemToArray(arguments, value_json(argument));
    FOR_EACH (const struct value, reply, call->replies)
        is_used = is_used || value_use(reply);
    json_set_bool(json, "can_reenter", step_yields_control(step));
    json_set_bool(json, "result_used", is_used);
}

static void describe_place(cJSON *json, const struct value *place)
{
    json_set_string(json, "slot", place->slot->name);

    cJSON *keys = json_set(json, "keys", cJSON_CreateArray());
    for (unsigned i = 0; i < place->count; i++)
        cJSON_AddItemToArray(keys, value_json(place->operands[i]));
}

static cJSON *step_json(const struct step *step)
{
    static const char *const kinds[] = {"start",   "end",   "join",    "loop",       "check",
                                        "read",    "write", "call",    "arithmetic", "cast",
                                        "builtin", "emit",  "destroy", "unknown"};
    cJSON *json = cJSON_CreateObject();

    json_set_number(json, "index", step->index);
    json_set_string(json, "step", kinds[step->kind]);
    set_location_in(json, step->entry, step_site(step));
    json_set_string(json, "access", access_name(step->access));

    cJSON *next = json_set(json, "next", cJSON_CreateArray());
    for (int i = 0; i < 2 && step->successors[i]; i++)
        cJSON_AddItemToArray(next, cJSON_CreateNumber(step->successors[i]->index));
    if (step->dominator)
        json_set_number(json, "dominator", step->dominator->index);
    if (step->loop)
        json_set_number(json, "loop", step->loop->index);
    set_value(json, "value", step->value);
    if (step->place)
        describe_place(json, step->place);
    if (step->call)
        describe_call(json, step);
    if (step->kind == STEP_ARITHMETIC)
        json_set_bool(json, "wraps", step->wraps);
    if (step->kind == STEP_CHECK) {
        json_set_bool(json, "holds", step->truth);
        json_set_bool(json, "required", step->required);
    }
    return json;
}

static cJSON *fact_new(const struct contract *contract, const char *target, const char *kind,
                       const char *name)
{
    cJSON *fact = cJSON_CreateObject();

    json_set_string(fact, "kind", "fact");
    json_set_string(fact, "target", target);
    json_set_string(fact, "fact", kind);
    json_set_string(fact, "contract", contract->name);
    json_set_string(fact, "name", name);
    return fact;
}

static void add_role(cJSON *roles, const char *name)
{
    if (!json_has_string(roles, name))
        json_append_string(roles, name);
}

/* A small number is a default, and no account. */
static bool add_alternative(const struct value *value, const void *roles)
{
    if (value->kind != VALUE_PHI && !value_is_at_most(value, G_MAXUINT32))
        add_role((cJSON *)roles, value_text(value));
    return false;
}

/* An account that is chosen by a branch is listed as each that it may be. The sides of a condition
 * that is so chosen are principals already. */
static cJSON *roles_json(const struct entry *entry)
{
    g_autoptr(GArray) principals = entry_principals(entry);
    cJSON *roles = cJSON_CreateArray();

    for (unsigned i = 0; i < principals->len; i++) {
        const struct principal *principal = &g_array_index(principals, struct principal, i);
        const struct value *subject = principal->subject;
        bool is_choice = subject && subject->kind == VALUE_PHI && !principal->key;

        if (is_choice && !g_str_equal(subject->type, "bool"))
            value_may_be(subject, add_alternative, roles);
        else if (!is_choice || principals->len == 1)
            add_role(roles, principal->name);
    }
    return roles;
}

static cJSON *entry_fact(const struct entry *entry, const char *target)
{
    static const char *const kinds[] = {"external", "constructor", "internal"};
    cJSON *fact = fact_new(entry->contract, target, "entry", entry->name);

    set_location_in(fact, entry, entry->function);
    json_set_string(fact, "entry", kinds[entry->kind]);
    set_signature(fact, entry->contract, entry->function);
    json_set(fact, "role", roles_json(entry));
    json_set_bool(fact, "payable", entry->function->traits & IS_PAYABLE);
    json_set_bool(fact, "view", entry->function->traits & IS_VIEW);
    json_set_bool(fact, "opaque", entry->is_opaque);

    cJSON *steps = json_set(fact, "steps", cJSON_CreateArray());
    FOR_EACH (const struct step, step, entry->steps)
        cJSON_AddItemToArray(steps, step_json(step));
    return fact;
}

static cJSON *entry_names(const GPtrArray *steps)
{
    cJSON *names = cJSON_CreateArray();

    FOR_EACH (const struct step, step, steps)
        if (!json_has_string(names, step->entry->name))
            json_append_string(names, step->entry->name);
    return names;
}

static cJSON *slot_fact(const struct contract *contract, const struct slot *slot,
                        const char *target)
{
    cJSON *fact = fact_new(contract, target, "slot", slot->name);

    set_location(fact, contract, slot->variable ? slot->variable : contract->node, slot->name);
    json_set_string(fact, "writers", access_name(slot->writers));
    json_set(fact, "influences", taint_json(slot->taint));
    json_set(fact, "read_by", entry_names(slot->reads));
    json_set(fact, "written_by", entry_names(slot->writes));
    return fact;
}

void contract_facts(const struct contract *contract, const char *target,
                    void (*take)(const cJSON *fact))
{
    FOR_EACH (const struct slot, slot, contract->slots) {
        g_autoptr(cJSON) fact = slot_fact(contract, slot, target);
        take(fact);
    }
    FOR_EACH (const struct entry, entry, contract->entries) {
        g_autoptr(cJSON) fact = entry_fact(entry, target);
        take(fact);
    }
}

/* `written` holds the contracts that another unit has had. */
static void write_program(struct program *program, const char *target, GHashTable *written,
                          cJSON *cut)
{
    g_autoptr(GPtrArray) contracts = contracts_to_audit(program->ast);

    FOR_EACH (const struct node, node, contracts) {
        if (!g_hash_table_add(written, g_strconcat(node->source->name, ":", node->name, NULL)))
            continue;

        const struct contract *contract = program_contract(program, node);
        contract_facts(contract, target, stream_write);
        FOR_EACH (const struct entry, entry, contract->entries)
            if (entry->is_cut)
                note_cut(cut, entry);
    }
}

cJSON *write_facts(const struct target *target)
{
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(Protocol) protocol = protocol_new(target, build);
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) cut = cJSON_CreateArray();
    unsigned done = 0;

    FOR_EACH (const struct unit, unit, build->units) {
        struct program *program = protocol_program(protocol, unit, error ? NULL : &error);

        done += program != NULL;
        if (program)
            write_program(program, target->name, written, cut);
    }

    cJSON *status = build_status(build, target, "facts", done, error, cut);
    json_set_bool(status, "votes", false);
    return status;
}
