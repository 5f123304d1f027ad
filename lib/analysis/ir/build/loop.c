#include "analysis/ir/build/loop.h"

#include "analysis/ast/type.h"
#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"

/* The phi of a variable that a loop changes, or else of an object's contents. */
struct carried {
    const struct node *variable;
    const struct object *object;
    struct value *phi;
};

static bool is_assignment(const struct node *node)
{
    return node->kind == NODE_ASSIGN || (node->kind == NODE_UNARY && op_assigns(node->op));
}

static bool is_part(const struct node *node)
{
    return node->kind == NODE_MEMBER || node->kind == NODE_INDEX;
}

static bool is_target(const struct node *node)
{
    while (node->parent->kind == NODE_TUPLE)
        node = node->parent;
    return is_assignment(node->parent) && node->parent->left == node;
}

struct survey {
    const struct node *contract;
    GHashTable *seen;
    bool writes;  /* the code may write a part of an object */
    bool rebinds; /* it may make a variable or a part refer to another object */
};

static bool survey_node(const struct node *node, void *context);

static void survey_callable(struct survey *survey, const struct node *callable)
{
    if (g_hash_table_add(survey->seen, (void *)callable))
        node_walk(callable, survey_node, survey);
}

static bool survey_node(const struct node *node, void *context)
{
    struct survey *survey = context;
    const struct node *named = node->declaration;

    if (node->parent && is_target(node)) {
        survey->writes |= is_part(node) && type_is_in_memory(node->left->type);
        survey->rebinds |= type_is_in_memory(node->type);
    }
    survey->writes |= node->kind == NODE_OPCODE && op_writes_memory(node->op);
    if (node->kind == NODE_CALL && node->left->declaration &&
        node->left->declaration->kind == NODE_VARIABLE && !is_part(node->left))
        survey->writes = true;
    if (named && (named->kind == NODE_FUNCTION || named->kind == NODE_MODIFIER) &&
        !type_is_address(node->left->type)) {
        survey_callable(survey, named);
        FOR_EACH (const struct node, base, survey->contract->parameters)
            survey_callable(survey, node_override(survey->contract, named, base));
        survey_callable(survey, node_override(survey->contract, named, NULL));
    }
    return true;
}

static struct survey survey_code(const struct builder *builder, const struct node *code)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct survey survey = {builder->contract->node, seen};

    node_walk(code, survey_node, &survey);
    survey.seen = NULL;
    return survey;
}

bool may_write_memory(const struct builder *builder, const struct node *code)
{
    return survey_code(builder, code).writes;
}

struct search {
    struct builder *builder;
    const struct node *loop;
    GArray *carried;
    GPtrArray *objects; /* that the loop may write or give another name */
};

static const struct value *carry(struct search *search, const struct node *node,
                                 struct carried item, const struct value *value)
{
    item.phi = value_new(search->builder, VALUE_PHI, node, "", OPERANDS(value, value));
    g_array_append_val(search->carried, item);
    return value_seal(item.phi);
}

static bool is_carried(const struct search *search, const struct node *variable)
{
    for (unsigned i = 0; i < search->carried->len; i++)
        if (g_array_index(search->carried, struct carried, i).variable == variable)
            return true;
    return false;
}

static void carry_variable(struct search *search, const struct node *use)
{
    struct builder *builder = search->builder;
    const struct node *variable = use->declaration;
    const struct value **value = local(builder, variable);
    struct object *before = (*value)->object;

    if (variable->traits & IS_POINTER) {
        *value = place_at(builder, use, unknown(builder, use), "");
    } else if (!is_carried(search, variable)) {
        *value = carry(search, use, (struct carried){variable}, contents(builder, *value));
        if (before) {
            *value = object_new(builder, variable->type, *value)->reference;
            unite((*value)->object, before);
        }
    }
}

/* Whether the use of a variable lets its object be written, there or under another name. */
static bool exposes(const struct node *use)
{
    const struct node *whole = use;

    while (is_part(whole->parent) && whole->parent->left == whole)
        whole = whole->parent;
    if (is_target(whole) || node_within(use, NODE_ASSEMBLY) ||
        g_str_has_prefix(whole->type, "function "))
        return true;

    const struct node *callee = whole->parent->left;
    bool is_copied =
        whole->parent->kind == NODE_CALL && !(whole->parent->traits & IS_CONVERSION) &&
        is_part(callee) &&
        (type_is_address(callee->left->type) || g_str_equal(callee->left->type, "abi")) &&
        (!callee->declaration || callee->declaration->body->kind == NODE_EMPTY);
    return type_is_in_memory(whole->type) && !is_copied;
}

static bool find_carried(const struct node *node, void *context)
{
    struct search *search = context;
    const struct value **value =
        node->kind == NODE_IDENTIFIER ? local(search->builder, node->declaration) : NULL;

    if (value && (*value)->object && exposes(node))
        g_ptr_array_add(search->objects, (*value)->object);
    if (value && (is_target(node) || (node_within(node, NODE_ASSEMBLY) && is_target(node->parent))))
        carry_variable(search, node);
    /* A modifier that repeats its function is not searched for what that function changes. */
    search->builder->entry->is_blurred |= node->kind == NODE_PLACEHOLDER;
    return node != search->loop->left;
}

static void carry_objects(struct search *search, struct survey survey)
{
    struct builder *builder = search->builder;
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);

    FOR_EACH (struct object, object, search->objects)
        if (survey.rebinds) {
            unite(object, search->objects->pdata[0]);
            object->family->is_tangled = true;
        }
    FOR_EACH (const struct object, named, search->objects) {
        if (!survey.writes || !g_hash_table_add(families, named->family))
            continue;
        FOR_EACH (struct object, object, named->family->objects) {
            const struct value **held = held_by(&builder->path, object);

            if (survey.rebinds)
                doubt_links(object, NULL);
            if (*held)
                *held = carry(search, (*held)->node, (struct carried){.object = object}, *held);
        }
    }
}

GArray *carry_into_loop(struct builder *builder, const struct node *loop)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    struct search search = {builder, loop, g_array_new(false, false, sizeof(struct carried)),
                            objects};

    node_walk(loop, find_carried, &search);
    if (objects->len)
        carry_objects(&search, survey_code(builder, loop));
    return search.carried;
}

void carry_around(struct builder *builder, const GArray *carried)
{
    for (unsigned i = 0; i < carried->len; i++) {
        const struct carried *item = &g_array_index(carried, struct carried, i);

        item->phi->operands[1] = contents(builder, item->object ? item->object->reference
                                                                : *local(builder, item->variable));
    }
}
