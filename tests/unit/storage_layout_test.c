/* Layouts of random contracts against the compiler's own, and namespaces against ERC-7201's. */
#include "analysis/program/storage_layout.h"
#include "toolchain/solc.h"

#include "compiled.h"

enum { STRUCTS = 8, CONTRACTS = 30 };

/* A type that may hold the structs S0 to S(structs - 1). */
static void append_type(GString *code, GRand *random, int structs, int depth)
{
    static const char *const values[] = {"bool",
                                         "uint8",
                                         "int24",
                                         "uint96",
                                         "uint128",
                                         "uint256",
                                         "address",
                                         "address payable",
                                         "bytes4",
                                         "bytes31",
                                         "string",
                                         "bytes",
                                         "Token",
                                         "Colour",
                                         "Price",
                                         "Types.Tick",
                                         "function (uint8[] memory) external returns (bool)",
                                         "function (function () external) internal"};

    switch (g_rand_int_range(random, 0, depth ? 10 : 1)) {
    case 1:
        g_string_append(code, g_rand_boolean(random) ? "mapping(Colour => " : "mapping(string => ");
        append_type(code, random, STRUCTS, depth - 1);
        g_string_append(code, ")");
        break;
    case 2:
        append_type(code, random, STRUCTS, depth - 1);
        g_string_append(code, "[]");
        break;
    case 3:
        append_type(code, random, structs, depth - 1);
        g_string_append_printf(code, "[%d]", g_rand_int_range(random, 1, 40));
        break;
    case 4:
        if (structs) {
            g_string_append_printf(code, "S%d", g_rand_int_range(random, 0, structs));
            break;
        }
        /* fall through */
    default:
        g_string_append(code, values[g_rand_int_range(random, 0, G_N_ELEMENTS(values))]);
    }
}

static void append_variables(GString *code, GRand *random, int structs)
{
    for (int i = g_rand_int_range(random, 1, 8); i > 0; i--) {
        append_type(code, random, structs, 2);
        g_string_append_printf(code, " v%zu;\n", code->len);
    }
}

static GString *random_contracts(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7201);
    GString *code = g_string_new(
        "pragma solidity ^0.8.29; interface Token {} enum Colour { Red, Blue }\n"
        "type Price is uint64; library Types { type Tick is int24; }\n"
        "contract Moved layout at 2**200 + 0x10 { uint8 transient lock; uint8 a; uint8 immutable b "
        "= 1;\n"
        "    uint8 constant C = 1; ufixed64x2 d; uint256[2**70] far; bool beyond; }\n"
        "contract Halved layout at (2**255 / 2 >> 3) + 2**250 % 3**100 { bool a; }\n"
        "contract Masked layout at ((3**150 & ~0xff) | 2**240) ^ -(-(2**200)) { bool a; }\n");

    for (int i = 0; i < STRUCTS; i++) {
        g_string_append_printf(code, "struct S%d {\n", i);
        append_variables(code, random, i);
        g_string_append(code, "}\n");
    }
    for (int i = 0; i < CONTRACTS; i++) {
        g_string_append_printf(code,
                               i % 3 == 2 ? "contract C%d is C%d, C%d {\n" : "contract C%d {\n", i,
                               i - 2, i - 1);
        append_variables(code, random, STRUCTS);
        g_string_append(code, "}\n");
    }
    return code;
}

static void assert_number(struct integer found, const char *expected)
{
    g_autofree char *text = integer_text(found);

    assert_string_equal(text, expected);
}

static void assert_items(const GPtrArray *items, const cJSON *expected, const cJSON *types,
                         GHashTable *seen);

static void assert_type(const struct storage_type *type, const char *id, const cJSON *types,
                        GHashTable *seen)
{
    const cJSON *expected = json_get(types, id);
    const char *element = json_string(expected, json_get(expected, "base") ? "base" : "value");

    assert_string_equal(type->label, json_text(expected, "label"));
    assert_number(type->size, json_text(expected, "numberOfBytes"));
    if (!g_hash_table_add(seen, (void *)type))
        return;
    if (element)
        assert_type(type->element, element, types, seen);
    if (json_get(expected, "key"))
        assert_type(type->key, json_text(expected, "key"), types, seen);
    assert_items(type->members, json_get(expected, "members"), types, seen);
}

static void assert_items(const GPtrArray *items, const cJSON *expected, const cJSON *types,
                         GHashTable *seen)
{
    assert_int_equal(items->len, cJSON_GetArraySize(expected));
    for (unsigned i = 0; i < items->len; i++) {
        const struct storage_item *item = items->pdata[i];
        const cJSON *twin = cJSON_GetArrayItem(expected, (int)i);

        assert_string_equal(item->variable->name, json_text(twin, "label"));
        assert_number(item->slot, json_text(twin, "slot"));
        assert_int_equal(item->offset, json_int(twin, "offset"));
        assert_type(item->type, json_text(twin, "type"), types, seen);
    }
}

static cJSON *layouts_by_solc(const char *code, const char *version)
{
    g_autoptr(cJSON) input =
        cJSON_Parse("{\"language\":\"Solidity\",\"sources\":{\"a\":{}},"
                    "\"settings\":{\"outputSelection\":{\"*\":{\"*\":[\"storageLayout\"]}}}}");

    json_set_string(json_get(json_get(input, "sources"), "a"), "content", code);

    g_autofree char *text = json_print(input);
    g_autoptr(GString) output = solc_run(solc_named(version, NULL), text, NULL);
    solc_release();
    assert_non_null(output);
    return json_parse(output->str, output->len, NULL);
}

static void a_layout_is_the_compilers(void **state)
{
    (void)state;
    g_autoptr(GString) code = random_contracts();
    g_auto(Compiled) compiled = compile(code->str);
    const struct unit *unit = compiled.build->units->pdata[0];
    g_autoptr(cJSON) output = layouts_by_solc(code->str, unit->version);
    const cJSON *contracts = json_get(json_get(output, "contracts"), "a");
    unsigned items = 0;

    FOR_EACH (const struct node, contract, compiled.program->ast->contracts) {
        const cJSON *expected = json_get(json_get(contracts, contract->name), "storageLayout");
        g_autoptr(StorageLayout) layout = storage_layout_new(compiled.program->ast, contract);
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

        assert_items(layout->items, json_get(expected, "storage"), json_get(expected, "types"),
                     seen);
        items += layout->items->len;
    }
    assert_true(items > CONTRACTS);
}

static void assert_place(const struct storage_item *item, const char *slot, unsigned offset)
{
    g_autofree char *text = storage_slot_text(item->slot);

    assert_string_equal(text, slot);
    assert_int_equal(item->offset, offset);
}

/* The id and its slot are the example in the standard. */
static void a_namespace_lies_at_the_hash_of_its_id(void **state)
{
    (void)state;
    g_auto(Compiled) compiled =
        compile("pragma solidity ^0.8.29;\n"
                "contract Base { /** @custom:storage-location erc7201:example.main*/\n"
                "    struct Main { uint128 x; bool y; uint256 z; }\n"
                "    struct Plain { uint256 w; } }\n"
                "contract Heir is Base { uint256[49] __gap; uint256[2] pair; }\n");
    const struct ast *ast = compiled.program->ast;
    g_autoptr(StorageLayout) layout = storage_layout_new(ast, ast->contracts->pdata[1]);
    const struct storage_item **items = (const struct storage_item **)layout->items->pdata;

    assert_int_equal(layout->items->len, 5);
    assert_true(storage_item_is_gap(items[0]) && !storage_item_is_gap(items[1]));
    assert_place(items[1], "49", 0);
    assert_place(items[3], "0x183a6125c38840424c4a85fa12bab2ab606c4b6d0e7cc73c0c06ba5300eab500",
                 16);
    assert_place(items[4], "0x183a6125c38840424c4a85fa12bab2ab606c4b6d0e7cc73c0c06ba5300eab501", 0);
    assert_string_equal(items[4]->namespace, "example.main");
    assert_string_equal(items[4]->contract->name, "Base");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layout_is_the_compilers),
        cmocka_unit_test(a_namespace_lies_at_the_hash_of_its_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
