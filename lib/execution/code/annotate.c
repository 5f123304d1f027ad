#include "execution/code/annotate.h"

#include "analysis/ast/abi.h"
#include "analysis/ast/named_type.h"
#include "analysis/ast/type.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"

#include <string.h>

enum { CONSTANT_LIMIT = 64 };

static bool names_authority(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    enum access access = predicate_access(predicate);
    const struct value *authority = access == ACCESS_MEMBER ? predicate_authority(predicate) : NULL;

    /* The owner of an item that the caller names is any user. */
    return access > ACCESS_MEMBER ||
           (authority && authority->slot && !slot_is_amount(authority->slot) &&
            !(authority->count && authority->operands[0]->taint & FROM_ARGUMENT));
}

static bool names_one_account(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate_access(predicate) > ACCESS_MEMBER;
}

static bool is_guarded(const struct entry *entry, predicate_test *names)
{
    g_autofree const struct step **guards = guards_of(entry, names, NULL);
    bool has_effect = false;

    FOR_EACH (const struct step, step, entry->steps) {
        bool calls = step->kind == STEP_CALL && !step->call->is_view && !step->call->is_static;

        if (step->kind != STEP_WRITE && step->kind != STEP_DESTROY && !calls)
            continue;
        if (!guards[step->index])
            return false;
        has_effect = true;
    }
    return has_effect;
}

static void collect_constants(GArray *constants, const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values) {
        const struct integer *integer = value->integer;
        Word word = WORD_ZERO;

        if (!integer || integer->size <= 0 || integer->size > (int)G_N_ELEMENTS(word.limb))
            continue;
        memcpy(word.limb, integer->limbs, (size_t)integer->size * sizeof *word.limb);
        if (constants->len < CONSTANT_LIMIT &&
            !memmem(constants->data ? constants->data : "", constants->len * sizeof word, &word,
                    sizeof word))
            g_array_append_val(constants, word);
    }
}

/* Before 0.5.11 the ABI does not tell a contract or an enum from an address or a number. */
static void declare_inputs(const struct function *function, struct arena *arena)
{
    const struct node *declaration = function->entry->function;
    const GPtrArray *inputs = function->inputs->members;

    for (guint i = 0;
         declaration->kind == NODE_FUNCTION && i < MIN(inputs->len, declaration->parameters->len);
         i++) {
        const struct node *parameter = declaration->parameters->pdata[i];
        g_autofree char *declared = type_without_location(parameter->type);

        for (struct abi_type *type = inputs->pdata[i]; type;
             type = (struct abi_type *)type->element) {
            type->declared = arena_printf(arena, "%s", declared);
            if (type->element && strrchr(declared, '['))
                *strrchr(declared, '[') = '\0';
        }
    }
}

/* The code need not check an enum that it never reads, but solc checks the one in a test. */
static void bound_enums(struct abi_type *type, const struct entry *entry)
{
    const struct node *declaration =
        g_str_has_prefix(type->declared, "enum ") && type->kind == ABI_UINT
            ? type_named(entry->contract->ast, entry->function, type->declared + strlen("enum "))
            : NULL;

    type->choices = declaration ? declaration->items->len : 0;
    if (type->kind == ABI_ARRAY)
        bound_enums((struct abi_type *)type->element, entry);
    if (type->kind == ABI_TUPLE)
        FOR_EACH (struct abi_type, member, type->members)
            bound_enums(member, entry);
}

static struct function *function_of(struct artifact *artifact, const struct entry *entry)
{
    if (entry->kind != ENTRY_EXTERNAL)
        return entry->kind == ENTRY_CONSTRUCTOR ? artifact->constructor : NULL;

    g_autofree char *signature = abi_signature(artifact->model->ast, entry->function);
    struct function *function =
        g_hash_table_lookup(artifact->by_signature, signature ? signature : "");

    return function && (signature || g_str_equal(function->name, entry->name)) ? function : NULL;
}

static bool drops_result(const struct call *call)
{
    const struct value *result = call->success;

    if (!result && call->replies->len > 0)
        result = call->replies->pdata[0];
    return result && !value_use(result);
}

static uint8_t opcode_of(const struct step *step)
{
    if (step->kind == STEP_CALL)
        return drops_result(step->call) ? OPCODE_CALL : 0;
    if (step->kind != STEP_ARITHMETIC || !step->wraps || step->in_assembly ||
        type_is_signed(step->value->type))
        return 0;
    return value_is(step->value, OP_ADD)   ? OPCODE_ADD
           : value_is(step->value, OP_SUB) ? OPCODE_SUB
           : value_is(step->value, OP_MUL) ? OPCODE_MUL
                                           : 0;
}

/* `steps` has those worth watching, by where their text begins. */
static void mark_sites(struct code *code, GHashTable *steps)
{
    for (size_t pc = 0; pc < code->bytes->len; pc++) {
        struct site *site = &code->sites[pc];
        GSList *here =
            site->source ? g_hash_table_lookup(steps, site->source->text + site->start) : NULL;

        for (; here; here = here->next) {
            const struct step *step = here->data;

            if (step->node->end != site->start + site->length ||
                opcode_of(step) != code->bytes->data[pc])
                continue;
            site->drops_result = step->kind == STEP_CALL;
            site->wraps_at =
                step->kind == STEP_CALL ? 0 : (unsigned short)type_bits(step->value->type);
        }
    }
}

static void note_steps(GHashTable *steps, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (!opcode_of(step) || !step->node->source || !step->node->source->audited)
            continue;
        char *text = step->node->source->text + step->node->start;
        GSList *here = g_hash_table_lookup(steps, text);

        g_hash_table_steal(steps, text);
        g_hash_table_insert(steps, text, g_slist_prepend(here, (void *)step));
    }
}

void annotate_artifact(struct artifact *artifact, struct arena *arena)
{
    g_autoptr(GHashTable) steps =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);

    FOR_EACH (const struct entry, entry, artifact->model->entries) {
        struct function *function = function_of(artifact, entry);

        note_steps(steps, entry);
        if (!function)
            continue;
        function->entry = entry;
        function->is_restricted =
            entry->kind == ENTRY_EXTERNAL && is_guarded(entry, names_authority);
        function->is_exclusive = function->is_restricted && is_guarded(entry, names_one_account);
        collect_constants(function->constants, entry);
        if (artifact->model->ast->version < 511)
            declare_inputs(function, arena);
        bound_enums((struct abi_type *)function->inputs, entry);
    }
    mark_sites(&artifact->runtime, steps);
}
