#!/usr/bin/env bats
# Choosing, fetching and running compilers, seen through the quickest engine.

load common
load records
load engines

@test "files that need different compilers are grouped, and each compiler starts once" {
    solidity Shared.sol '>=0.5.0' 'interface Shared {}'
    solidity A.sol '^0.5.0' 'import "./Shared.sol";' 'contract A {}'
    solidity B.sol '0.5.17' 'contract B {}'
    solidity C.sol '>=0.6.0 <0.8.0' 'import "./Shared.sol";' 'contract C {}'
    solidity D.sol '0.6.12' 'contract D {}'
    watch_node
    run -0 --separate-stderr run-aderyn .
    compiled_by 0.5.17 0.6.12
    [ "$(sort starts | xargs)" = '0.5.17 0.6.12' ]
    holds '[.[] | select(.check == "unspecific-solidity-pragma" and
        (.location.file | endswith("Shared.sol")))] | length == 1'
}

@test "engines that run together share one compile, and a second audit needs none" {
    watch_node
    run -0 --separate-stderr detect --engines slither,aderyn --format ndjson "$SAMPLE"
    local cold=$output
    run -0 --separate-stderr detect --engines slither,aderyn --format ndjson "$SAMPLE"
    [ "$output" = "$cold" ]
    [ "$(<starts)" = "$(newest_solc)" ]
}

@test "without a pragma, or with an open range, the newest compiler that accepts the code is used" {
    solidity Old.sol '' 'contract Old { function Old() {} function () { throw; } }'
    run -0 --separate-stderr run-aderyn Old.sol
    compiled_by 0.4.26
    solidity Now.sol '>=0.5.0' 'contract Now { uint start = now; }'
    run -0 --separate-stderr run-aderyn Now.sol
    compiled_by 0.6.12
}

@test "a broken file costs only itself and its importers, and is named with the compiler's line" {
    solidity Sound.sol '^0.8.0' 'contract Sound {}'
    solidity Broken.sol '^0.8.0' 'import "./Sound.sol";' 'contract Broken { uint x }'
    solidity User.sol '^0.8.0' 'import "./Broken.sol";' 'contract User {}'
    solidity Other.sol '^0.8.0' 'contract Other {}'
    run -3 --separate-stderr run-aderyn .
    concludes partial "Broken.sol:3: ParserError: Expected ';'" User.sol
    holds '[.[].location.file // empty | sub(".*/"; "")] | unique == ["Other.sol", "Sound.sol"]'
    meets_schema
}

@test "an error in one file that only its importer causes is laid on the importer" {
    solidity Base.sol '^0.7.6' 'contract Base { function f() public {} }'
    solidity Clash.sol '^0.7.6' 'import "./Base.sol";' \
        'contract Clash is Base { function f() public override {} }'
    solidity Heir.sol '^0.7.6' 'import "./Base.sol";' 'contract Heir is Base {}'
    run -3 --separate-stderr run-aderyn .
    concludes partial 'Base.sol:2: TypeError' Clash.sol
    holds '[.[].location.file // empty | sub(".*/"; "")] | unique == ["Base.sol", "Heir.sol"]'
}

@test "of several compilers that reject a file, the one that got furthest is quoted" {
    solidity Typo.sol '>=0.4.26' 'contract Typo {' 'function () { throw; }' 'uint x = missing;' '}'
    run -3 --separate-stderr run-aderyn Typo.sol
    concludes failed 'Typo.sol:4: DeclarationError: Undeclared identifier'
}

@test "errors of the oldest compilers have a line too" {
    solidity Old.sol '0.4.11' 'contract Old {' 'uint x = );' '}'
    run -3 --separate-stderr run-slither Old.sol
    concludes failed 'Old.sol:3: ' 'Expected primary expression'
}

@test "pragmas that no compiler meets are named" {
    solidity Old.sol '^0.5.0' 'contract Old {}'
    solidity New.sol '^0.8.0' 'import "./Old.sol";' 'contract New {}'
    run -3 --separate-stderr run-aderyn New.sol
    concludes failed 'no version of solc' 'New.sol:1' 'Old.sol:1'
    solidity Never.sol '0.4.12' 'contract Never {}'
    run -3 --separate-stderr run-aderyn Never.sol
    concludes failed 'Never.sol:1 asks for 0.4.12' 'put one on PATH'
}

@test "code that is too deep for the old generator is audited all the same" {
    local names
    names=$(printf 'a%d,' {1..20})
    names=${names%,}
    solidity Deep.sol '^0.4.24' \
        "contract Deep { function f(${names//a/uint a}) public returns (uint) { return ${names//,/+}; } }"
    run -0 --separate-stderr run-aderyn Deep.sol
    native_solc bin/solc 0.4.26
    run -0 --separate-stderr run-aderyn Deep.sol
    [ -s native-runs ]
}

@test "a native compiler is preferred, from PATH, solc-select or svm" {
    local place
    auditai setup --solc 0.6.12
    solidity A.sol '^0.6.0' 'contract A {}'
    for place in bin/solc "$HOME/.solc-select/artifacts/solc-0.6.12/solc-0.6.12" \
        "$HOME/.svm/0.6.12/solc-0.6.12" "$XDG_DATA_HOME/svm/0.6.12/solc-0.6.12"; do
        native_solc "$place" 0.6.12
        run -0 --separate-stderr run-aderyn A.sol
        rm "$place" native-runs
    done
    native_solc bin/solc 0.7.6
    run -0 --separate-stderr run-aderyn A.sol
    [ ! -e native-runs ]
}

@test "a solc or node in the working directory is never run, though PATH lists it" {
    program solc "touch '$PWD/ran'"
    cp solc node
    solidity A.sol '^0.8.0' 'contract A {}'
    PATH=.::$PATH run -0 --separate-stderr run-aderyn A.sol
    [ ! -e ran ]
}

@test "--solc chooses a version or a program" {
    solidity A.sol '>=0.5.0' 'contract A {}'
    run -0 --separate-stderr run-aderyn < <(targets --solc 0.5.17 A.sol)
    compiled_by 0.5.17
    native_solc mine/compiler 0.5.17
    run -0 --separate-stderr run-aderyn < <(targets --solc "$PWD/mine/compiler" A.sol)
    [ -s native-runs ]
    run -3 --separate-stderr run-aderyn < <(targets --solc 0.4.26 A.sol)
    concludes failed 'A.sol:1' 'different compiler version (solc 0.4.26)'
}

@test "an EVM version that the compiler does not know is dropped" {
    printf '[profile.default]\nevm_version = "cancun"\n' >foundry.toml
    solidity src/A.sol '^0.7.0' 'contract A {}'
    run -0 --separate-stderr run-aderyn .
}

@test "code compiles for the EVM version that it needs, unless --evm-version says otherwise" {
    solidity New.sol 0.8.24 'contract New { function f() external { assembly { tstore(0, 1) } } }'
    solidity Blob.sol 0.8.24 'contract Blob { bytes32 first = blobhash(0); }'
    solidity Old.sol 0.8.24 'contract Old { function f() external { assembly { let mcopy := 1 } } }'
    run -0 --separate-stderr run-rules New.sol Blob.sol Old.sol
    printf '[profile.default]\n' >foundry.toml
    run -0 --separate-stderr run-rules New.sol Blob.sol Old.sol
    targets --evm-version Paris New.sol >target
    run -3 --separate-stderr run-rules <target
    concludes failed 'New.sol:' tstore
    targets --evm-version cancun New.sol >target
    run -0 --separate-stderr run-rules <target
}

# shellcheck disable=SC2016 # the backquotes are meant literally
@test "a missing dependency is told in short lines, and once" {
    echo '{"dependencies": {"a": "1", "b": "1"}}' >package.json
    for name in {a,b}/{1..15}; do
        solidity "contracts/$name.sol" '^0.8.0' "import \"${name%/*}/X.sol\";" 'contract A {}'
    done
    run -3 --separate-stderr run-rules .
    holds '.[0].reason | split("\n") | all(length < 120) and
        map(select(startswith("Cure: "))) == ["Cure: run `npm install --ignore-scripts` in this folder."]'
    holds '.[0].reason | endswith(" and 9 more")'
}

@test "errors in a bundle name its files as the bundle does" {
    jq -n '{language: "Solidity", sources: {"src/A.sol": {content: "import \"./B.sol\"; contract A {}"},
        "src/B.sol": {content: "pragma solidity ^0.8.0; contract B { uint x }"}}}' >input.json
    run -3 --separate-stderr run-aderyn input.json
    holds '.[0].reason | startswith("src/B.sol:1: ParserError") and endswith("which leaves out src/A.sol")'
}
