#include "map/entry.h"

#include "analysis/ast/abi.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "map/funds.h"
#include "map/role.h"

static const char *mutability_of(const struct node *member)
{
    if (member->traits & IS_PURE)
        return "pure";
    if (member->kind == NODE_VARIABLE || member->traits & IS_VIEW)
        return "view";
    return member->traits & IS_PAYABLE ? "payable" : "nonpayable";
}

static cJSON *member_record(const struct ast *ast, const struct node *member, const char *name,
                            const char *kind, const struct names *names)
{
    static const char *const lists[] = {"roles", "partly", "funds",  "calls",    "modifiers",
                                        "reads", "writes", "events", "requires", "runs"};
    cJSON *record = map_record_new("entry", name, member);
    g_autofree char *signature = abi_signature(ast, member);
    g_autofree char *selector = abi_selector(signature);

    json_set_string(record, "entry", kind);
    json_set_string(record, "signature", signature);
    json_set_string(record, "selector", selector);
    json_set_string(record, "mutability", mutability_of(member));
    json_set_string(record, "declared_in",
                    contract_label(names, node_within(member, NODE_CONTRACT)));
    json_set_string(record, "access", access_name(ACCESS_ANYONE));
    json_set_string(record, "callers", "anyone");
    json_set_bool(record, "once", false);
    json_set_bool(record, "opaque", false);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_set(record, lists[i], cJSON_CreateArray());
    return record;
}

cJSON *getter_record(const struct ast *ast, const struct node *variable, const struct names *names)
{
    cJSON *record = member_record(ast, variable, variable->name, "getter", names);

    add_name(json_get(record, "reads"), variable->name);
    return record;
}

/* The call graph goes one call deep into a dependency, and no further. */
static const struct frame *nearest_shown(const struct frame *frame)
{
    const struct frame *shown = frame;

    for (; frame->caller; frame = frame->caller)
        if (frame->caller->caller && !frame->caller->function->source->audited)
            shown = frame->caller;
    return shown;
}

/* It is "" for the entry's own function, and for the initial values that a constructor sets. */
static const char *frame_label(const struct frame *frame, const struct entry *entry)
{
    bool is_own = !frame->caller || frame->function == entry->function ||
                  frame->function->kind == NODE_CONTRACT;

    return is_own ? "" : function_label(frame->function);
}

static void describe_frames(cJSON *record, const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames) {
        if (!*frame_label(frame, entry))
            continue;
        if (frame->function->kind == NODE_MODIFIER)
            add_name(json_get(record, "modifiers"), frame->function->name);
        if (nearest_shown(frame) != frame)
            continue;

        cJSON *run = cJSON_CreateObject();
        json_set_string(run, "from", frame_label(frame->caller, entry));
        json_set_string(run, "function", frame_label(frame, entry));
        add_item(json_get(record, "runs"), run);
    }
}

static cJSON *callees_json(const struct step *step, const struct names *names)
{
    cJSON *callees = cJSON_CreateArray();

    FOR_EACH (const struct contract, contract, call_contracts(step))
        add_name(callees, contract_label(names, contract->node));
    return callees;
}

static cJSON *call_json(const struct step *step, const struct names *names)
{
    static const char *const kinds[] = {
        [CALL_FUNCTION] = "function", [CALL_LOW_LEVEL] = "low_level", [CALL_DELEGATE] = "delegate",
        [CALL_SEND] = "send",         [CALL_TRANSFER] = "transfer",   [CALL_CREATE] = "create"};
    const struct call *call = step->call;
    bool creates = call->kind == CALL_CREATE;
    const struct node *type = creates ? call_created_callee(step) : call_interface(step);
    cJSON *json = cJSON_CreateObject();

    json_set_string(json, "call", kinds[call->kind]);
    json_set_string(json, "receiver", creates ? NULL : value_label(call->receiver, step));
    json_set_string(json, "function", *call->name && !creates ? call->name : NULL);
    json_set_string(json, "type", type ? contract_label(names, type) : NULL);
    json_set(json, "callees", callees_json(step, names));
    json_set_bool(json, "view", call->is_view || call->is_static);
    json_set_bool(json, "token", call_is(call, ROLE_TRANSFER) || call_is(call, ROLE_APPROVAL));
    json_set_string(json, "from", frame_label(nearest_shown(step->frame), step->entry));
    return json;
}

static const char *opposite_text(const struct node *condition)
{
    static const char *const opposites[] = {[OP_EQ] = "!=", [OP_NE] = "==", [OP_LT] = ">=",
                                            [OP_LE] = ">",  [OP_GT] = "<=", [OP_GE] = "<"};

    if (condition->kind == NODE_UNARY && condition->op == OP_NOT)
        return node_text(condition->left);
    if (condition->kind == NODE_BINARY &&
        (op_is_equality(condition->op) || op_is_ordering(condition->op)))
        return phrase("%s %s %s", node_text(condition->left), opposites[condition->op],
                      node_text(condition->right));
    if (condition->kind == NODE_BINARY || condition->kind == NODE_CONDITIONAL ||
        condition->kind == NODE_ASSIGN)
        return phrase("!(%s)", node_text(condition));
    return phrase("!%s", node_text(condition));
}

/* The source of a condition that must hold, if the audited code states it; else NULL. */
static const char *requirement_text(const struct step *check)
{
    const struct node *condition = check_condition(check);

    if (!check->required || step_site(check) != check->node)
        return NULL;
    return check->truth ? node_text(condition) : opposite_text(condition);
}

static const char *variable_name(const struct step *step)
{
    const struct slot *variable = slot_variable(step->place->slot);

    return variable->parent ? variable->key : variable->name;
}

static void describe_steps(cJSON *record, const struct entry *entry, const struct names *names)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step->kind == STEP_READ || step->kind == STEP_WRITE)
            add_name(json_get(record, step->kind == STEP_READ ? "reads" : "writes"),
                     variable_name(step));
        else if (step->kind == STEP_CALL)
            add_item(json_get(record, "calls"), call_json(step, names));
        else if (step->kind == STEP_EMIT && step->node->left->declaration)
            add_name(json_get(record, "events"), step->node->left->declaration->name);
        else if (step->kind == STEP_CHECK && requirement_text(step))
            add_name(json_get(record, "requires"), requirement_text(step));
    }
}

/* Credits those who can get to `gate` with the steps behind it, and lists their names. */
static void credit_roles(const struct callers *callers, const struct step *gate, cJSON *list,
                         GPtrArray *roles, const struct names *names)
{
    const struct entry *entry = gate->entry;
    bool is_whole = gate == entry_threshold(entry);

    for (unsigned i = 0; i < callers->holders->len; i++) {
        const struct holder *holder = &g_array_index(callers->holders, struct holder, i);
        cJSON *role = role_record(roles, holder, names);

        add_name(list, holder->name);
        add_name(json_get(role, "can_call"),
                 phrase("%s%s", entry_label(entry), is_whole ? "" : " (a part)"));
        FOR_EACH (const struct step, step, entry->steps) {
            if (!is_whole && step->gate != gate->gate)
                continue;
            if (step->kind == STEP_WRITE)
                add_name(json_get(role, "can_write"), variable_name(step));
            if (step_moves_funds(step))
                add_name(json_get(role, "moves_funds_in"), entry_label(entry));
        }
    }
}

/* An entry that is open to outsiders may keep some of its effects for a role. A test of an
 * amount, or of a loop's bound, asks for none. */
static void describe_guarded_parts(cJSON *record, const struct entry *entry, GPtrArray *roles,
                                   const struct names *names)
{
    g_autoptr(GHashTable) gates = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct step, step, entry->steps)
        if (step->access >= ACCESS_APPOINTED && step_is_effect(step) && step->gate &&
            !op_is_ordering(step->gate->value->op) && g_hash_table_add(gates, (void *)step->gate)) {
            g_auto(Callers) callers = callers_of(step, NULL);

            credit_roles(&callers, step, json_get(record, "partly"), roles, names);
        }
}

static void describe_access(cJSON *record, const struct entry *entry, GPtrArray *roles,
                            const struct names *names)
{
    const struct step *threshold = entry_threshold(entry);

    if (!threshold) {
        json_set_string(record, "access", "nobody");
        json_set_string(record, "callers", "nobody: it always reverts");
        return;
    }

    g_auto(Callers) callers = callers_of(threshold, NULL);
    json_set_string(record, "access", access_name(threshold->access));
    json_set_string(record, "callers", callers.text);
    json_set_bool(record, "once", threshold->once);
    credit_roles(&callers, threshold, json_get(record, "roles"), roles, names);
    if (threshold->access < ACCESS_APPOINTED)
        describe_guarded_parts(record, entry, roles, names);
}

cJSON *entry_record(const struct entry *entry, GPtrArray *roles, const struct names *names)
{
    bool constructs = entry->kind == ENTRY_CONSTRUCTOR;
    cJSON *record = member_record(entry->contract->ast, entry->function,
                                  constructs ? "constructor" : entry->name,
                                  constructs ? "constructor" : "function", names);

    describe_access(record, entry, roles, names);
    json_set(record, "funds", entry_funds(entry));
    json_set_bool(record, "opaque", entry->is_opaque);
    describe_steps(record, entry, names);
    describe_frames(record, entry);
    return record;
}
