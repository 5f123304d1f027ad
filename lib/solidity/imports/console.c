#include "solidity/imports/console.h"

#include <glib.h>

#define MOST_ARGUMENTS 4
#define WORD_BYTES 32

bool is_console(const char *import)
{
    static const char *const names[] = {CONSOLE_IMPORT, "@nomiclabs/buidler/console.sol",
                                        "truffle/console.sol", NULL};
    return g_strv_contains(names, import);
}

static void add_function(GString *text, const char *name, const char *parameters)
{
    g_string_append_printf(text, "    function %s(%s) internal pure {}\n", name, parameters);
}

static void add_overloads(GString *text, const char *parameters, int room)
{
    static const char *const types[] = {"uint256", "string memory", "bool", "address"};
    add_function(text, "log", parameters);
    for (size_t i = 0; room > 0 && i < G_N_ELEMENTS(types); i++) {
        g_autofree char *more = g_strconcat(parameters, *parameters ? ", " : "", types[i], NULL);
        add_overloads(text, more, room - 1);
    }
}

char *console_stand_in(void)
{
    GString *text = g_string_new("pragma solidity >=0.4.22;\nlibrary console {\n");
    add_overloads(text, "", MOST_ARGUMENTS);
    add_function(text, "logInt", "int256");
    add_function(text, "logUint", "uint256");
    add_function(text, "logString", "string memory");
    add_function(text, "logBool", "bool");
    add_function(text, "logAddress", "address");
    add_function(text, "logBytes", "bytes memory");
    for (int size = 1; size <= WORD_BYTES; size++) {
        g_autofree char *name = g_strdup_printf("logBytes%d", size);
        g_autofree char *type = g_strdup_printf("bytes%d", size);
        add_function(text, name, type);
    }
    return g_string_free(g_string_append(text, "}\n"), false);
}
