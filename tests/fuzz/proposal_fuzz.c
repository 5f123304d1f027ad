/* Any bytes as a model's proposals, followed to the encoding of each call's arguments. */
#include "execution/proposal/literal.h"
#include "llm/reply/reply.h"

#include <stdint.h>
#include <string.h>

static const char PARAMETERS[] =
    "[{\"type\":\"address\"},{\"type\":\"int24[]\"},{\"type\":\"tuple[]\",\"components\":"
    "[{\"type\":\"bytes\"},{\"type\":\"bytes4[2]\"},{\"type\":\"uint256\"},{\"type\":\"bool\"}]}]";

static bool knows_alice(const void *context G_GNUC_UNUSED, const char *name, Word *address)
{
    *address = word_of(0xa11ce);
    return g_str_equal(name, "alice");
}

static void check_arguments(const struct abi_type *inputs, const cJSON *arguments)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    struct abi_value leaves[64];

    if (!literal_encode(out, inputs, arguments, knows_alice, NULL))
        return;
    for (unsigned i =
             abi_leaves((struct abi_value){inputs, out->data}, leaves, G_N_ELEMENTS(leaves));
         i-- > 0;)
        g_assert_true(leaves[i].at + WORD_BYTES <= out->data + out->len);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(cJSON) proposals = reply_salvage(text, SHAPE_PROPOSALS);
    g_autoptr(cJSON) parameters = json_parse(PARAMETERS, strlen(PARAMETERS), NULL);
    struct arena *arena = arena_new();
    const struct abi_type *inputs = abi_tuple(arena, parameters);
    const cJSON *proposal, *call;

    cJSON_ArrayForEach (proposal, proposals)
        cJSON_ArrayForEach (call, reply_field(proposal, "calls"))
            check_arguments(inputs, reply_field(call, "arguments"));
    arena_free(arena);
    return 0;
}
