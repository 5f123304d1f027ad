#include "map/names.h"

#include "analysis/ast/abi.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/value.h"
#include "compile/compile.h"

#include <string.h>

enum { LABEL_LIMIT = 48 };

struct names {
    char *folder;
    GHashTable *homes; /* a name -> a list of the audited files that declare it */
};

static void shorten_to_folder_of(char *folder, const char *path)
{
    size_t kept = 0;

    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        if (folder[i] == '/')
            kept = i + 1;
    folder[kept] = '\0';
}

static void note_source(struct names *names, const struct source *source)
{
    if (!names->folder)
        names->folder = g_strdup(source_label(source));
    shorten_to_folder_of(names->folder, source_label(source));
    FOR_EACH (const struct span, contract, source->contracts) {
        GPtrArray *homes = g_hash_table_lookup(names->homes, contract->name);

        if (!homes)
            g_hash_table_insert(names->homes, contract->name, homes = g_ptr_array_new());
        if (!g_ptr_array_find_with_equal_func(homes, source->path, g_str_equal, NULL))
            g_ptr_array_add(homes, source->path);
    }
}

struct names *names_new(const GPtrArray *targets)
{
    struct names *names = g_new0(struct names, 1);

    names->homes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const struct target, target, targets)
        FOR_EACH (const struct source, source, target->sources)
            if (source->audited)
                note_source(names, source);
    return names;
}

void names_free(struct names *names)
{
    g_hash_table_unref(names->homes);
    g_free(names->folder);
    g_free(names);
}

const char *names_folder(const struct names *names)
{
    return names->folder ? names->folder : "";
}

/* The fewest whole parts of a path that tell it from each of the others. */
static const char *distinction_of(const char *path, const GPtrArray *paths)
{
    size_t start = strlen(path), end = 0;

    FOR_EACH (const char, other, paths) {
        size_t shared = 0;

        while (path[shared] && path[shared] == other[shared])
            shared++;
        if (!g_str_equal(path, other)) {
            start = MIN(start, shared);
            end = MAX(end, shared + strcspn(path + shared, "/"));
        }
    }
    while (start && path[start - 1] != '/')
        start--;
    return phrase("%.*s", (int)(end - start), path + start);
}

/* "Vault.sol:Vault" would say nothing, so its folder stands in, unless that names a namesake. */
static const char *qualifier_of(const struct node *contract, const GPtrArray *paths)
{
    const char *distinction = distinction_of(contract->source->path, paths);
    g_autofree char *parent = g_path_get_dirname(contract->source->path);
    g_autofree char *folder = g_path_get_basename(parent);

    if (!g_str_equal(distinction, phrase("%s.sol", contract->name)))
        return distinction;
    FOR_EACH (const char, other, paths)
        if (g_str_equal(distinction_of(other, paths), folder))
            return distinction;
    return phrase_keep(folder);
}

const char *contract_label(const struct names *names, const struct node *contract)
{
    GPtrArray *homes = g_hash_table_lookup(names->homes, contract->name);
    const char *path = contract->source->path;

    if (homes && !g_ptr_array_find_with_equal_func(homes, path, g_str_equal, NULL))
        return phrase("imported:%s", contract->name);
    if (homes && homes->len > 1)
        return phrase("%s:%s", qualifier_of(contract, homes), contract->name);
    return phrase_keep(contract->name);
}

const char *function_label(const struct node *function)
{
    const struct node *contract = node_within(function, NODE_CONTRACT);
    bool constructs = function->traits & IS_CONSTRUCTOR;

    return contract ? phrase("%s.%s", contract->name, constructs ? "constructor" : function->name)
                    : phrase_keep(function->name);
}

const char *entry_label(const struct entry *entry)
{
    if (entry->kind == ENTRY_CONSTRUCTOR)
        return "constructor";
    FOR_EACH (const struct entry, other, entry->contract->entries)
        if (other != entry && other->kind == ENTRY_EXTERNAL &&
            g_str_equal(other->name, entry->name)) {
            g_autofree char *signature = abi_signature(entry->contract->ast, entry->function);

            return phrase_keep(signature ? signature : entry->name);
        }
    return phrase_keep(entry->name);
}

const struct slot *slot_variable(const struct slot *slot)
{
    if (slot->variable || !slot->root->layout)
        return slot->root;
    while (slot->parent && slot->parent->parent)
        slot = slot->parent;
    return slot;
}

const char *without_namespace(const char *text, const struct slot *slot)
{
    g_autoptr(GString) shorter = g_string_new(text);

    if (slot && slot->root->layout && !slot->variable)
        g_string_replace(shorter, phrase("%s.", slot->root->name), "", 0);
    return phrase_keep(shorter->str);
}

/* The argument of a call in the source that gave the value, or NULL. The first of `values` may have
 * stood before the dot, as with `using`. */
static const struct node *argument_for(const struct value *value, const struct node *call,
                                       const GPtrArray *values)
{
    unsigned position;

    if (call->kind != NODE_CALL || call->labels->len ||
        !g_ptr_array_find((GPtrArray *)values, value, &position))
        return NULL;
    if (values->len == call->items->len)
        return call->items->pdata[position];
    if (values->len != call->items->len + 1 || call->left->kind != NODE_MEMBER)
        return NULL;
    return position ? call->items->pdata[position - 1] : call->left->left;
}

/* `token.transfer` and `to.call{value: amount}` spell out their receiver, and the latter its ether.
 */
static const struct node *part_of_callee(const struct value *value, const struct step *step)
{
    const struct node *callee = step->node->left;

    if (callee->kind == NODE_OPTIONS) {
        for (unsigned i = 0; value == step->call->ether && i < callee->labels->len; i++)
            if (g_str_equal(callee->labels->pdata[i], "value"))
                return callee->items->pdata[i];
        callee = callee->left;
    }
    if (callee->kind != NODE_MEMBER)
        return NULL;
    if (value == step->call->receiver)
        return callee->left;
    bool only_pays = step->call->kind == CALL_SEND || step->call->kind == CALL_TRANSFER;
    return only_pays && step->node->items->len ? step->node->items->pdata[0] : NULL;
}

const struct node *check_condition(const struct step *check)
{
    const struct node *node = check->node;
    bool is_call = node->kind == NODE_CALL && node->items->len &&
                   (node->left->op == OP_REQUIRE || node->left->op == OP_ASSERT);

    return is_call ? node->items->pdata[0] : node;
}

static bool spells_caller(const struct node *node)
{
    return g_str_equal(node_text(node), "msg.sender") ||
           g_str_equal(node_text(node), "_msgSender()");
}

const struct node *compared_with_caller(const struct step *check)
{
    const struct node *condition = check_condition(check);

    if (condition->kind != NODE_BINARY || !op_is_equality(condition->op))
        return NULL;
    if (spells_caller(condition->left))
        return condition->right;
    return spells_caller(condition->right) ? condition->left : NULL;
}

/* The outermost call that passes the value on says most: further in, it is just `amount`. */
static const struct node *spelling_of(const struct value *value, const struct step *step)
{
    const struct node *spelling = NULL;

    if (step->call && step->node->kind == NODE_CALL) {
        if (step->call->kind == CALL_FUNCTION)
            spelling = argument_for(value, step->node, step->call->arguments);
        spelling = spelling ? spelling : part_of_callee(value, step);
    } else if (step->kind == STEP_EMIT) {
        g_autoptr(GPtrArray) arguments = g_ptr_array_new();

        for (unsigned i = 0; i < step->value->count; i++)
            g_ptr_array_add(arguments, (void *)step->value->operands[i]);
        spelling = argument_for(value, step->node, arguments);
    }
    for (const struct frame *frame = step->frame; frame->caller; frame = frame->caller) {
        const struct node *argument = argument_for(value, frame->site, frame->arguments);

        spelling = argument ? argument : spelling;
    }
    return spelling;
}

static bool is_roundabout(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_PHI || value->kind == VALUE_UNKNOWN || value_is(value, OP_MEMORY);
}

const char *value_label(const struct value *value, const struct step *step)
{
    if (value_is_caller(value))
        return "msg.sender";

    const char *text = value_text(value);
    bool is_unwieldy = strlen(text) > LABEL_LIMIT || value_trace(value, is_roundabout, NULL);
    const struct node *spelling = is_unwieldy ? spelling_of(value, step) : NULL;

    if (spelling)
        text = node_text(spelling);
    else if (value->kind == VALUE_STATE)
        text = without_namespace(text, value->slot);
    if (g_utf8_strlen(text, -1) <= LABEL_LIMIT)
        return phrase_keep(text);
    return phrase("%.*s...", (int)(g_utf8_offset_to_pointer(text, LABEL_LIMIT - 3) - text), text);
}

void set_location(cJSON *record, const struct node *node)
{
    cJSON *location = json_set(record, "location", cJSON_CreateObject());

    json_set_string(location, "file", source_label(node->source));
    json_set_number(location, "line", node->line);
}

cJSON *map_record_new(const char *what, const char *name, const struct node *node)
{
    cJSON *record = cJSON_CreateObject();

    json_set_string(record, "kind", "map");
    json_set_string(record, "map", what);
    json_set_string(record, "name", name);
    if (node)
        set_location(record, node);
    return record;
}
