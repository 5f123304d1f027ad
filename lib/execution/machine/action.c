#include "execution/machine/action.h"

struct action *action_new(enum action_kind kind, const struct account *sender,
                          const struct account *to, const struct function *function)
{
    struct action *action = g_atomic_rc_box_new(struct action);

    *action = (struct action){kind, sender, to, function, g_byte_array_sized_new(8 * WORD_BYTES)};
    return action;
}

struct action *action_copy(const struct action *action)
{
    struct action *copy = g_atomic_rc_box_new(struct action);

    *copy = *action;
    copy->arguments = g_byte_array_sized_new(action->arguments->len + 1);
    g_byte_array_append(copy->arguments, action->arguments->data, action->arguments->len);
    copy->inner = action->inner ? action_ref(action->inner) : NULL;
    return copy;
}

struct action *action_ref(const struct action *action)
{
    return g_atomic_rc_box_acquire((struct action *)action);
}

static void action_clear(void *data)
{
    struct action *action = data;

    g_byte_array_unref(action->arguments);
    action_unref(action->inner);
}

void action_unref(struct action *action)
{
    if (action)
        g_atomic_rc_box_release_full(action, action_clear);
}

static Word next_word(void *context, const struct abi_type *type G_GNUC_UNUSED)
{
    const struct argument **next = context;

    return (*next)++->word;
}

static unsigned next_length(void *context, const struct abi_type *array)
{
    return (unsigned)next_word(context, array).limb[0];
}

static void next_bytes(void *context, const struct abi_type *type G_GNUC_UNUSED,
                       GByteArray *content)
{
    const struct argument **next = context;
    struct bytes bytes = (*next)++->bytes;

    g_byte_array_append(content, bytes.data, (guint)bytes.size);
}

void action_encode(struct action *action, const struct argument *arguments)
{
    abi_encode(action->arguments, action->function->inputs,
               &(struct abi_source){next_word, next_length, next_bytes, &arguments});
}

struct action *action_call(const struct account *sender, const struct account *to,
                           const char *signature, const struct argument *arguments)
{
    const struct function *function = artifact_function(to->artifact, signature);
    struct action *action = function ? action_new(ACTION_CALL, sender, to, function) : NULL;

    if (action)
        action_encode(action, arguments);
    return action;
}

void action_append_data(const struct action *action, GByteArray *data)
{
    const struct function *function = action->function;
    const GByteArray *creation = function->artifact->creation.bytes;
    uint32_t selector = GUINT32_TO_BE(function->selector);

    if (function->kind == FUNCTION_CONSTRUCTOR)
        g_byte_array_append(data, creation->data, creation->len);
    if (function->kind == FUNCTION_NAMED)
        g_byte_array_append(data, (const uint8_t *)&selector, sizeof selector);
    g_byte_array_append(data, action->arguments->data, action->arguments->len);
}

struct abi_value action_arguments(const struct action *action)
{
    return (struct abi_value){action->function->inputs, action->arguments->data};
}

bool action_names(const struct action *action, Word word)
{
    uint8_t bytes[WORD_BYTES];

    word_write(word, bytes);
    return action->arguments->len &&
           memmem(action->arguments->data, action->arguments->len, bytes, sizeof bytes);
}

struct action *action_by(const struct action *action, const struct account *sender)
{
    struct action *copy = action_copy(action);
    struct abi_value leaves[LEAF_LIMIT];

    for (unsigned i = abi_leaves(action_arguments(copy), leaves, LEAF_LIMIT); i-- > 0;)
        if (leaves[i].type->kind == ABI_ADDRESS &&
            word_equal(word_read(leaves[i].at), action->sender->address))
            word_write(sender->address, (uint8_t *)leaves[i].at);
    copy->sender = sender;
    return copy;
}

GPtrArray *script_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)action_unref);
}

void script_add(GPtrArray *script, const struct action *action)
{
    g_ptr_array_add(script, action_ref(action));
}

void script_add_all(GPtrArray *script, const GPtrArray *more)
{
    FOR_EACH (const struct action, action, more)
        script_add(script, action);
}

GPtrArray *script_slice(const GPtrArray *script, guint start, guint end)
{
    GPtrArray *slice = script_new();

    for (guint i = start; i < end; i++)
        script_add(slice, script->pdata[i]);
    return slice;
}

GPtrArray *script_copy(const GPtrArray *script)
{
    return script_slice(script, 0, script->len);
}
