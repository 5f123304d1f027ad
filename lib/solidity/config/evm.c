#include "solidity/config/evm.h"

static const struct {
    const char *name;
    gint64 first_solc;
} EVM_VERSIONS[] = {
    {"homestead", VERSION(0, 4, 21)},      {"tangerineWhistle", VERSION(0, 4, 21)},
    {"spuriousDragon", VERSION(0, 4, 21)}, {"byzantium", VERSION(0, 4, 21)},
    {"constantinople", VERSION(0, 4, 22)}, {"petersburg", VERSION(0, 5, 5)},
    {"istanbul", VERSION(0, 5, 14)},       {"berlin", VERSION(0, 8, 5)},
    {"london", VERSION(0, 8, 7)},          {"paris", VERSION(0, 8, 18)},
    {"shanghai", VERSION(0, 8, 20)},       {"cancun", VERSION(0, 8, 24)},
    {"prague", VERSION(0, 8, 27)},         {"osaka", VERSION(0, 8, 29)},
};

int evm_rank(const char *name)
{
    for (size_t i = 0; name && i < G_N_ELEMENTS(EVM_VERSIONS); i++) {
        if (g_ascii_strcasecmp(name, EVM_VERSIONS[i].name) == 0)
            return (int)i;
    }
    return -1;
}

const char *evm_named(const char *name)
{
    int rank = evm_rank(name);
    return rank < 0 ? NULL : EVM_VERSIONS[rank].name;
}

const char *evm_known_to(gint64 solc, const char *name)
{
    for (int rank = evm_rank(name); rank >= 0; rank--) {
        if (EVM_VERSIONS[rank].first_solc <= solc)
            return EVM_VERSIONS[rank].name;
    }
    return NULL;
}

char *evm_names(void)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(EVM_VERSIONS); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", EVM_VERSIONS[i].name);
    return g_string_free(names, false);
}
