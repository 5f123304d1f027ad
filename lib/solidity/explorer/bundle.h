/* Sources that come as one JSON file: solc's standard input, Hardhat's build info, or a saved
 * reply of Etherscan, Blockscout or Sourcify. */
#pragma once

#include "solidity/manifest.h"

#define BUNDLE_SIZE_LIMIT ((size_t)128 << 20)

struct bundle {
    GTree *files;          /* from each safe relative path, ending in .sol, to its text */
    GPtrArray *remappings; /* as written, but that their paths are safe too */
    char *contract;        /* the name of the verified contract, or NULL */
    char *proxy;           /* what proxy_describe says of it, or NULL */
    char *solc_version, *evm_version; /* as written, or NULL */
};

typedef struct bundle Bundle;

/* Whether a file is named as JSON, or begins as JSON does, which Solidity never can. */
bool is_bundle(const char *path);

/* An error's sentence lacks its subject: "is not valid JSON". */
struct bundle *bundle_parse(const char *text, GError **error);

void bundle_free(struct bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)
