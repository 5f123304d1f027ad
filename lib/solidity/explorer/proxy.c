#include "solidity/explorer/proxy.h"

#include "solidity/path.h"

/* A diamond has one for each facet. */
#define ADDRESS_LIMIT 256

static void add_address(GPtrArray *addresses, const char *text)
{
    if (text && addresses->len < ADDRESS_LIMIT && !paths_have(addresses, text) &&
        g_regex_match_simple("^0x(?!0+\\z)[[:xdigit:]]{1,40}\\z", text, G_REGEX_RAW, 0))
        g_ptr_array_add(addresses, (void *)text);
}

/* An address, or a list of addresses or of objects that have one. */
static void add_addresses(GPtrArray *addresses, const cJSON *value)
{
    const cJSON *item;
    add_address(addresses, cJSON_GetStringValue(value));
    cJSON_ArrayForEach (item, value) {
        add_address(addresses, cJSON_GetStringValue(item));
        add_address(addresses, json_string(item, "address"));
        add_address(addresses, json_string(item, "address_hash"));
    }
}

static bool is_called_proxy(const cJSON *contract)
{
    const char *type = json_string(contract, "proxy_type");
    return json_is(contract, "Proxy", "1") || json_is(contract, "IsProxy", "true") ||
           cJSON_IsTrue(json_get(contract, "IsProxy")) || (type && !g_str_equal(type, "unknown")) ||
           cJSON_IsTrue(json_get(json_get(contract, "proxyResolution"), "isProxy"));
}

char *proxy_describe(const cJSON *contract)
{
    static const char *const keys[] = {"Implementation", "ImplementationAddress",
                                       "ImplementationAddresses", "implementations",
                                       "minimal_proxy_address_hash"};
    g_autoptr(GPtrArray) addresses = g_ptr_array_new_null_terminated(1, NULL, true);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_addresses(addresses, json_get(contract, keys[i]));
    add_addresses(addresses, json_get(json_get(contract, "proxyResolution"), "implementations"));

    if (addresses->len == 0)
        return is_called_proxy(contract)
                   ? g_strdup("is a proxy; audit its implementation too, which it does not name")
                   : NULL;
    g_autofree char *list = g_strjoinv(", ", (char **)addresses->pdata);
    return g_strdup_printf("is a proxy; audit its implementation%s, %s, too",
                           addresses->len > 1 ? "s" : "", list);
}
