#!/usr/bin/env bats
# Each framework's own way with imports and settings, so that the deployed files are the ones read.
# shellcheck disable=SC2016,SC2154 # backquotes are meant literally; helpers set $stderr and $problem

load common
load projects

forge() {
    "$ROOT/tests/cli/forge" "$@"
}

# compiled_as COMMAND...: "FILE... EVM" for each unit, from the input that solc 0.8.28 would get.
compiled_as() {
    cat >"$TMPDIR/solc" <<'END'
#!/bin/sh
[ "$1" != --version ] || exec echo 'Version: 0.8.28+commit.7893614a'
jq --raw-output '[(.sources | keys[]), .settings.evmVersion] | join(" ")' >>"$UNITS"
echo '{"sources": {"A.sol": {"ast": {"nodeType": "SourceUnit", "nodes": []}}}}'
END
    chmod +x "$TMPDIR/solc"
    export UNITS=$TMPDIR/units
    : >"$UNITS"
    AUDITAI_CACHE=$(mktemp -d) "$@" >/dev/null 2>&1 || true
    sort "$UNITS" | paste -sd ';'
}

audit_with_stub() {
    targets --solc "$TMPDIR/solc" "$@" | run-rules
}

@test "Foundry: on generated layouts, each import is the file that forge would build" {
    run -0 "$ROOT/tests/cli/compare-with-forge" 0 25
    [ "${lines[-1]}" -gt 400 ]
}

@test "Foundry: extends and profiles give the settings that forge config shows" {
    put config/base.toml '[profile.default]' 'src = "one"' 'remappings = ["x/=base/"]' \
        'evm_version = "london"' '[profile.ci]' 'src = "two"'
    for folder in src one two; do contract $folder/A.sol x/X.sol; done
    contract base/X.sol && contract own/X.sol
    for extends in '"config/base.toml"' '{path = "config/base.toml", strategy = "replace-arrays"}'; do
        for FOUNDRY_PROFILE in default ci; do
            export FOUNDRY_PROFILE
            put foundry.toml '[profile.default]' "extends = $extends" 'remappings = ["x/=own/"]' \
                '[profile.ci]' 'extends = "config/base.toml"'
            run -0 --separate-stderr forge config --json
            read -r src target evm < <(jq -r '"\(.src) \(.remappings[0][3:]) \(.evm_version)"' <<<"$output")
            [ "$(compiled_as audit_with_stub .)" = "$(printf '%s\n' "$src/A.sol" "${target}X.sol" | sort | xargs) $evm" ]
        done
    done
    rm config/base.toml
    run -0 --separate-stderr targets .
    contains "$stderr" config/base.toml
}

@test "Foundry: skipped files are left out unless they are imported, and include_paths are searched" {
    put foundry.toml '[profile.default]' 'skip = ["Old", "src/v1/**", "*/Used.sol"]' \
        'include_paths = ["shared"]'
    contract src/A.sol ./Used.sol S.sol
    for file in src/{Used,VeryOld,v1/deep/B,Old/Kept} shared/S; do contract "$file.sol"; done
    run -0 --separate-stderr targets .
    lists files src/{A,Used,Old/Kept}.sol shared/S.sol
    lists left_out src/{VeryOld,v1/deep/B}.sol
    contains "$stderr" 'skipped by its settings'
}

@test "Foundry: no other copy stands in for a remapped library that is not checked out" {
    put foundry.toml '[profile.default]' 'remappings = ["auth/=lib/auth/src/"]'
    contract src/A.sol auth/Base.sol
    contract node_modules/auth/Base.sol
    mkdir -p lib/auth
    has_problem .
    contains "$problem" 'git submodule update'
}

@test "Foundry: a remapping applies to relative imports too" {
    put foundry.toml '[profile.default]' 'remappings = ["lib/a/src/B.sol=src/B.sol"]'
    contract src/A.sol ../lib/a/src/B.sol a/All.sol
    contract src/B.sol && contract lib/a/src/B.sol && contract lib/a/src/All.sol ./B.sol
    resolves src/A.sol
    lists imports src/B.sol lib/a/src/All.sol
}

@test "each file gets the EVM version of its project, restriction or override" {
    put package.json '{"workspaces": ["*"]}'
    put forge/foundry.toml '[profile.default]' \
        'additional_compiler_profiles = [{name = "old", evm_version = "paris"}]' \
        'compilation_restrictions = [{paths = "src/Old*", max_evm_version = "shanghai"}]'
    contract forge/src/New.sol && contract forge/src/Old.sol && contract forge/src/User.sol ./Old.sol
    put hardhat/hardhat.config.js 'module.exports = {solidity: {compilers: [' \
        '{version: "0.8.20", settings: {evmVersion: "berlin"}},' \
        '{version: "0.8.28", settings: {evmVersion: "cancun"}}],' \
        'overrides: {"contracts/B.sol": {version: "0.8.28", settings: {evmVersion: "london"}}}}}'
    contract hardhat/contracts/A.sol && contract hardhat/contracts/B.sol
    local units='forge/src/New.sol prague;forge/src/Old.sol forge/src/User.sol paris;'
    units+='hardhat/contracts/A.sol cancun;hardhat/contracts/B.sol london'
    [ "$(compiled_as audit_with_stub .)" = "$units" ]
    [ "$(compiled_as audit_with_stub --evm-version london hardhat/contracts/A.sol)" = 'contracts/A.sol london' ]

    # Another host gets the same from a snapshot.
    travel() {
        local job
        job=$(targets --solc "$TMPDIR/solc" "$@" | batch-plan --folder "$(mktemp -d)" \
            --journal "$(mktemp -d)" --travel -- --engines=rules)
        batch-job "$job"
    }
    [ "$(compiled_as travel .)" = "$units" ]
    [ "$(compiled_as travel --evm-version london hardhat/contracts/A.sol)" = 'contracts/A.sol london' ]
}

@test "Hardhat 2 takes the project's copy of a package, and Hardhat 3 goes by exports" {
    put package.json '{}' && put hardhat.config.ts
    contract contracts/A.sol vaults/Vault.sol
    put node_modules/vaults/package.json '{"exports": {"./*.sol": {"default": "./src/*.sol"}}}'
    contract node_modules/vaults/Vault.sol maths/Maths.sol
    contract node_modules/vaults/src/Vault.sol maths/Maths.sol
    contract node_modules/vaults/node_modules/maths/Maths.sol
    contract node_modules/maths/Maths.sol
    resolves .
    lists imports node_modules/{vaults/Vault,maths/Maths}.sol
    put package.json '{"type": "module"}'
    resolves .
    lists imports node_modules/vaults/{src/Vault,node_modules/maths/Maths}.sol
}

@test "Brownie: packages come from the home folder, by remapping or by name" {
    mkdir home project && export HOME=$PWD/home && cd project
    put brownie-config.yaml 'dependencies:' '  - Acme/auth@1.0.0' 'compiler:' '  solc:' \
        '    remappings:' '    - "@auth=Acme/auth@1.0.0" # pinned' "    - 'own=./vendor'"
    contract contracts/Vault.sol @auth/contracts/Base.sol Acme/maths@2.0/Maths.sol own/Own.sol
    contract interfaces/I.sol && contract vendor/Own.sol
    has_problem .
    contains "$problem" 'run `brownie pm install Acme/auth@1.0.0`'
    contract ~/.brownie/packages/Acme/auth@1.0.0/contracts/Base.sol ./Root.sol
    contract ~/.brownie/packages/Acme/auth@1.0.0/contracts/Root.sol
    contract ~/.brownie/packages/Acme/maths@2.0/Maths.sol
    resolves .
    lists files contracts/Vault.sol interfaces/I.sol vendor/Own.sol
    lists imports ../home/.brownie/packages/Acme/{auth@1.0.0/contracts/{Base,Root},maths@2.0/Maths}.sol
}

@test "Brownie: a list in brackets may take several lines" {
    contract contracts/A.sol a/A.sol b/B.sol
    contract one/A.sol && contract two/B.sol
    for list in $' [\n      "a=one", # ours\n      "b=two"\n    ]' $'\n      [a=one,\n       b=two]'; do
        put brownie-config.yaml 'compiler:' '  solc:' "    remappings:$list" '    version: 0.8.20'
        resolves contracts/A.sol
        lists imports one/A.sol two/B.sol
    done
}
