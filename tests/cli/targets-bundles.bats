#!/usr/bin/env bats
# Sources that come as JSON: solc's standard input, and the replies of explorers.
# shellcheck disable=SC2016,SC2154 # jq's variables; helpers set $stderr and $problem

load common
load projects

setup() {
    common_setup
    bank Bank @acme/Token.sol
    contract Token
    jq -n --rawfile bank Bank --rawfile token Token '{
        language: "Solidity",
        sources: {"src/Bank.sol": {content: $bank}, "lib/acme/Token.sol": {content: $token}},
        settings: {remappings: ["@acme/=lib/acme/"]}}' >input.json
}

etherscan() {
    jq --raw-input --slurp '{status: "1", message: "OK",
        result: [{SourceCode: ., ContractName: "Bank", EVMVersion: "Default"}]}'
}

# stages FILE AUDITED [IMPORTED]: by their names within the bundle.
stages() {
    resolves "$1"
    meets_schema
    local root
    root=$(jq --raw-output .root <<<"$output")
    [[ $root == "$AUDITAI_CACHE"/staged/* ]]
    lists files "$root/$2"
    lists imports ${3:+"$root/$3"}
}

# names FIELD NAME...: the record in $output lists these, by their names within the bundle.
names() {
    local root
    root=$(jq --raw-output .root <<<"$output")
    local wanted=("${@:2}")
    lists "$1" "${wanted[@]/#/$root/}"
}

@test "standard JSON, bare or in Hardhat's build info" {
    stages input.json src/Bank.sol lib/acme/Token.sol
    jq '{solcVersion: "0.8.20", input: .}' input.json >info.json
    stages info.json src/Bank.sol lib/acme/Token.sol
}

@test "Etherscan's three shapes" {
    etherscan <"$BANK" >one.json
    stages one.json Bank.sol
    echo "{$(<input.json)}" | tee Saved.sol | etherscan >doubled.json
    stages doubled.json src/Bank.sol lib/acme/Token.sol
    stages Saved.sol src/Bank.sol lib/acme/Token.sol
    jq '.sources | with_entries(.key |= sub(".*/"; ""))' input.json | etherscan >flat.json
    resolves flat.json
    holds '.[0].files | map(sub(".*/"; "")) == ["Bank.sol", "Token.sol"]'
}

@test "the implementation behind a proxy is named, from any explorer" {
    etherscan <"$BANK" >etherscan.json
    jq -n --rawfile code "$BANK" '{name: "Bank", source_code: $code}' >blockscout.json
    while IFS='|' read -r reply edit expected; do
        jq "$edit" "$reply.json" >proxy.json
        run -0 --separate-stderr targets proxy.json
        [ "$stderr" = "${expected:+targets: proxy.json is a proxy; audit its $expected}" ]
    done <<'END'
etherscan|.result[0] += {Proxy: "1", Implementation: "0xabc"}|implementation, 0xabc, too
etherscan|.result[0] += {Proxy: "0", Implementation: ""}|
etherscan|.result[0] += {IsProxy: "true"}|implementation too, which it does not name
etherscan|.result[0] += {ImplementationAddress: "0xa", ImplementationAddresses: ["0xa", "0xb"]}|implementations, 0xa, 0xb, too
blockscout|.implementations = [{address: "0xa"}, {address_hash: "0xb"}]|implementations, 0xa, 0xb, too
blockscout|.minimal_proxy_address_hash = "0xa"|implementation, 0xa, too
blockscout|. + {proxy_type: "unknown", implementations: []}|
input|.proxyResolution = {isProxy: true, implementations: [{address: "0xa"}]}|implementation, 0xa, too
END
    run -0 --separate-stderr detect --engines rules proxy.json
    contains "$output" 'implementation, 0xa, too'
}

@test "both of Blockscout's replies" {
    jq '{result: [{SourceCode: .sources["src/Bank.sol"].content, FileName: "src/Bank.sol",
        CompilerSettings: .settings, AdditionalSources: [
            {Filename: "lib/acme/Token.sol", SourceCode: .sources["lib/acme/Token.sol"].content}]}]}' \
        input.json >reply.json
    stages reply.json src/Bank.sol lib/acme/Token.sol
    jq '{name: "Bank", language: "solidity", compiler_settings: .settings, file_path: "src/Bank.sol",
        source_code: .sources["src/Bank.sol"].content, additional_sources: [
            {file_path: "lib/acme/Token.sol", source_code: .sources["lib/acme/Token.sol"].content}]}' \
        input.json >second.json
    stages second.json src/Bank.sol lib/acme/Token.sol
    put a.json '{"deployed_bytecode": "0x00", "implementations": [{"address": "0xa"}]}'
    run -2 targets a.json
    contains "$output" 'not verified. It is a proxy; audit its implementation, 0xa'
    put a.json '{"status": "1", "result": [{"Address": "0xa"}]}'
    refuses "a.json has no source code: the contract is not verified" a.json
}

@test "both of Sourcify's replies" {
    jq '{sources, compilation: {language, name: "Bank", compilerSettings: .settings}}' \
        input.json >second.json
    stages second.json src/Bank.sol lib/acme/Token.sol
    jq '{status: "full", files: ([{name: "metadata.json", path: "/data/1/0x1/metadata.json",
            content: ({language, settings: {remappings: [":@acme/=lib/acme/"]}} | tojson)}] +
        (.sources | to_entries | map({name: (.key | sub(".*/"; "")),
            path: "/data/1/0x1/sources/\(.key)", content: .value.content})))}' input.json >first.json
    stages first.json src/Bank.sol lib/acme/Token.sol
}

@test "the verified contract is audited even among the libraries" {
    jq '{sources, compilation: {name: "Token", compilerSettings: .settings}}' input.json >reply.json
    resolves --exclude src reply.json
    holds '.[0].files | map(sub(".*/"; "")) == ["Token.sol"]'
}

@test "the verified contract keeps its bases and its own package, wherever they lie" {
    jq -n '{compilation: {name: "Vault"}, sources: ({
        "lib/core/src/Vault.sol": "import \"./Fees.sol\"; import {Base as Parent} from \"@a/b/Base.sol\";
            import \"../lib/x/Other.sol\"; contract Vault is Parent(Other.ONE) {}",
        "lib/core/src/Fees.sol": "library Fees {}",
        "lib/core/lib/x/Other.sol": "library Other {}",
        "@a/b/Base.sol": "import \"lib/c/Root.sol\" as C; abstract contract Base is C.Root {}",
        "lib/c/Root.sol": "contract Root {}"} | map_values({content: .}))}' >reply.json
    resolves reply.json
    names files lib/core/src/{Vault,Fees}.sol @a/b/Base.sol lib/c/Root.sol
    names left_out lib/core/lib/x/Other.sol
    resolves --exclude Root.sol reply.json
    names files lib/core/src/{Vault,Fees}.sol @a/b/Base.sol
}

@test "the verified contract is audited though its name is qualified, or is not in the sources" {
    jq -n '{compilation: {name: "lib/a/Vault.sol:Vault"}, sources: {
        "lib/a/Vault.sol": "contract Vault {}", "lib/b/Other.sol": "contract Other {}"}}' >reply.json
    resolves reply.json
    names files lib/a/Vault.sol
    jq '.compilation.name = "Renamed"' reply.json >renamed.json
    resolves renamed.json
    names files lib/a/Vault.sol lib/b/Other.sol
}

@test "remappings work as in solc: the last of a prefix, relative imports, and outside paths" {
    jq -n '{sources: ({"src/A.sol": "import \"x/All.sol\"; import \"y/Y.sol\"; contract A {}",
        "lib/one/All.sol": "", "lib/two/All.sol": "import \"./B.sol\";", "lib/two/B.sol": "",
        "lib/patched/B.sol": "", "../lib/y/Y.sol": "", "../lib/old/y/Y.sol": ""}
        | map_values({content: .})), settings: {remappings:
        ["x/=lib/one/", "x/=lib/two/", "lib/two/B.sol=lib/patched/B.sol", "y/=../lib/y/"]}}' >reply.json
    resolves reply.json
    names imports lib/two/All.sol lib/patched/B.sol __/lib/y/Y.sol
}

@test "no name leads out of the staging folder, and no import does" {
    contract Secret.sol
    contract Thief "$PWD/Secret.sol"
    jq -n --rawfile text Token --rawfile thief Thief --arg here "$PWD" '{sources: ({
        "../../../Up.sol": $text, "\($here)/Absolute.sol": $text, "a/../../../../Mid.sol": $text,
        "..\\..\\..\\Back.sol": $text, "foundry.toml": $text, "Thief.sol": $thief}
        | map_values({content: .}))}' >reply.json
    has_problem --include '*' reply.json
    contains "$problem" "outside the project"
    lists imports
    holds '.[0] | .root as $root | .files | length == 6 and all(startswith($root + "/"))'
    [ "$(find "$BATS_FILE_TMPDIR" "$BATS_TEST_TMPDIR" -name Up.sol -o -name Absolute.sol \
        -o -name Mid.sol -o -name Back.sol | grep -c /staged/)" = 4 ]
    [ ! -e Absolute.sol ]
}

@test "a damaged staged file is written again" {
    resolves input.json
    local staged
    staged=$(jq --raw-output '.files[0]' <<<"$output")
    echo damage >"$staged"
    resolves input.json
    cmp Bank "$staged"
}

@test "sources that went unused for a week are removed" {
    resolves input.json
    local old
    old=$(jq --raw-output .root <<<"$output")
    etherscan <"$BANK" >other.json
    resolves other.json
    [ -d "$old" ]
    touch --date '8 days ago' "$AUDITAI_CACHE"/staged/*
    stages other.json Bank.sol
    [ ! -e "$old" ]
}

@test "a reply without Solidity says what it is" {
    etherscan </dev/null >a.json
    refuses "a.json has no source code: the contract is not verified" a.json
    put a.json '{"status": "0", "message": "NOTOK", "result": "Invalid API Key"}'
    refuses "a.json is an explorer's error: Invalid API Key" a.json
    jq '.language = "Vyper"' input.json >a.json
    refuses "a.json holds Vyper, not Solidity" a.json
    put a.json '{"sources": {"A.sol": {"urls": ["/etc/passwd"]}}}'
    refuses 'a.json gives no content for the source "A.sol"' a.json
    put a.json '{"name": "bank"}'
    refuses "a.json is not Solidity, standard JSON input, or an explorer's reply with sources" a.json
    head -c 100 input.json >a.json
    run -2 --separate-stderr targets a.json
    contains "$stderr" "a.json is not valid JSON"
}
