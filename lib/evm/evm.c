#include "evm/evm.h"

#include "sys/error.h"
#include "toolchain/install.h"

#include <dlfcn.h>

struct revm revm;

#define BIND(name) (revm.name = dlsym(library, "shim_" #name))

bool evm_load(GError **error)
{
    g_autofree char *version = tool_listed_version("revm");
    g_autofree char *path = tool_path("revm", version, "libauditai_evm.so");

    if (!tool_is_installed("revm", version))
        return fail(error, "the EVM is not installed; run auditai setup");

    void *library = dlopen(path, RTLD_NOW);
    bool is_whole = library && BIND(open) && BIND(close) && BIND(watch) && BIND(run) &&
                    BIND(balance) && BIND(code) && BIND(set_balance) && BIND(set_nonce) &&
                    BIND(set_code) && BIND(mark) && BIND(rewind) && BIND(capture) &&
                    BIND(restore) && BIND(forget) && BIND(sign);
    return is_whole || fail(error, "the EVM cannot be loaded: %s", dlerror());
}
