#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables

load common
load records
load engines

VAULT=$FIXTURES/engines/Vault.sol

@test "a finding points at the offending statement, in spite of a comment that would hide it" {
    cp "$VAULT" .
    run -0 --separate-stderr run-slither Vault.sol
    concludes ok
    meets_schema
    holds 'map(select(.check == "reentrancy-eth") | del(.description)) == [{
        kind: "finding", target: "Vault.sol", family: "slither", check: "reentrancy-eth",
        type: "reentrancy", impact: "low", swc: "SWC-107", cwe: "CWE-841",
        location: {file: "Vault.sol", line: 11, column: 9, end_line: 11, contract: "Vault", function: "withdraw"}}]'
    holds 'any(.description // "" | contains("balances[msg.sender] = 0 (line 13)"))'
}

@test "every check of the pinned Slither is in the taxonomy" {
    local checks
    checks=$("$AUDITAI_TOOLS"/slither-"$(sed -n 's/^slither=//p' "$ROOT/lib/toolchain/versions")"/venv/bin/slither \
        --list-detectors-json | jq -r '.[].check' | sort)
    [ "$(wc -l <<<"$checks")" -ge 100 ]
    diff <(echo "$checks") <(awk '$1 == "check" && $2 == "slither" { print $3 }' \
        "$ROOT/lib/data/taxonomy.tsv" | sort)
}

@test "every result of stock Slither is in the stream" {
    cp "$SAMPLE" Bank.sol
    run -0 --separate-stderr run-slither Bank.sol
    diff <(jq -r '.check // empty' <<<"$output" | sort) \
        <("$ROOT/tests/bench/stock/slither" "$(newest_solc)" Bank.sol |
            jq -r '.results.detectors[].check' | sort)
}

@test "the oldest compilers' ASTs are read, across files" {
    solidity Base.sol 0.4.11 'contract Base {' 'function kill() { selfdestruct(msg.sender); }' '}'
    solidity Heir.sol 0.4.11 'import "./Base.sol";' 'contract Heir is Base {' 'Base other;' \
        'function pay(address to) { to.send(1); }' '}'
    run -0 --separate-stderr run-slither .
    holds 'any(.check == "suicidal" and (.location | (.file | endswith("Base.sol")) and .line == 3))'
    holds 'any(.check == "unchecked-send" and (.location | (.file | endswith("Heir.sol")) and .line == 5))'
}

@test "the project's configuration is not obeyed, and nothing is written into it" {
    local before
    mkdir -p lib/test/project
    cd lib/test/project
    cp "$VAULT" .
    program trap "touch '$PWD/ran'"
    echo '{"detectors_to_exclude": "reentrancy-eth", "solc": "./trap"}' >slither.config.json
    echo 'open("ran", "w")' | tee slither.py sitecustomize.py >json.py
    echo 'require("fs").writeFileSync("ran", "")' >hardhat.config.js
    before=$(find . -printf '%p %T@\n')
    PYTHONPATH=. run -0 --separate-stderr run-slither Vault.sol
    holds 'any(.check == "reentrancy-eth")'
    [ "$(find . -printf '%p %T@\n')" = "$before" ]
}

@test "a dependency informs the analysis, but is not reported" {
    mkdir -p node_modules/vault
    cp "$VAULT" node_modules/vault
    solidity Mine.sol '^0.8.0' 'import "vault/Vault.sol";' \
        'contract Mine is Vault { function end() external { selfdestruct(payable(owner)); } }'
    run -0 --separate-stderr run-slither Mine.sol
    holds 'any(.check == "suicidal") and all(.location.file // "Mine.sol" | . == "Mine.sol")'
}

@test "code that Slither cannot digest costs only itself and its importers" {
    cp "$VAULT" .
    solidity Odd.sol '^0.8.0' 'import "./Vault.sol";' 'contract SlitherInternalTopLevelContract {}'
    solidity User.sol '^0.8.0' 'import "./Odd.sol";' 'contract User {}'
    run -3 --separate-stderr run-slither .
    concludes partial 'Slither failed with SlitherError' Odd.sol User.sol
    holds 'any(.check == "reentrancy-eth")'
}

@test "valid code that stock Slither cannot read is read in full, under its own names" {
    cp -R "$FIXTURES/engines/awkward" .
    run -0 --separate-stderr run-slither awkward
    concludes ok
    [[ $output != *homonym* ]]
    diff <(grep -rno 'finds: .*' awkward | sed 's/finds: //' | sort) \
        <(jq -r 'select(.check // "" | test("^(suicidal|unused-return|unchecked-.*)$"))
            | "\(.location.file):\(.location.line):\(.check)"' <<<"$output" | sort -u)
}

@test "import aliases are read in Solidity 0.4, and a statement that is not read is named" {
    solidity Base.sol '^0.4.24' 'contract Base { function end() { selfdestruct(msg.sender); } }'
    solidity Heir.sol '^0.4.24' 'import {Base as Root} from "./Base.sol";' 'contract Heir is Root {' \
        'function pay(address to, uint a) {' '(a, ) = (1, 2, 3);' 'to.send(a); } }'
    run -3 --separate-stderr run-slither Heir.sol
    concludes partial 'could not read pay at Heir.sol:5'
    holds 'any(.check == "unchecked-send" and .location.line == 6)'
}

@test "a chain of 30 overrides that call super fits in 300 MB" {
    local level
    solidity Chain.sol '^0.8.0' 'contract C0 { uint x; function f() public virtual { x++; } }'
    for level in {1..30}; do
        echo "contract C$level is C$((level - 1)) { function f() public virtual override { super.f(); } }"
    done >>Chain.sol
    AUDITAI_SLITHER_MEMORY=300 run -0 --separate-stderr run-slither Chain.sol
    concludes ok
}

@test "a file that passes the limit on memory costs only itself and its importers" {
    cp "$VAULT" .
    solidity Huge.sol '^0.8.0' 'import "./Vault.sol";' 'contract Huge { uint x;' \
        "$(printf 'function f%d() external { x += x * x + x; }\n' {1..4000})" '}'
    solidity User.sol '^0.8.0' 'import "./Huge.sol";' 'contract User {}'
    AUDITAI_SLITHER_MEMORY=150 run -3 --separate-stderr run-slither .
    concludes partial 'out of memory; AUDITAI_SLITHER_MEMORY allows it 150 MB' Huge.sol User.sol
    holds 'any(.check == "reentrancy-eth")'
}

@test "like bugs on one line are each found, in their own functions" {
    solidity Line.sol '^0.8.0' 'contract A { function f(address payable to) external { to.send(1); to.send(1); } function g(address payable to) external { to.send(1); } }'
    run -0 --separate-stderr run-slither Line.sol
    holds 'map(select(.check == "unchecked-send").location | [.column, .function])
        == [[56, "f"], [68, "f"], [124, "g"]]'
    run -0 --separate-stderr run-aderyn Line.sol
    holds 'map(select(.check == "unchecked-send").location | [.column, .function])
        == [[56, "f"], [68, "f"], [124, "g"]]'
}

@test "cold runs agree with each other, and with runs on warm servers, which leave with their folder" {
    run -0 --separate-stderr run-slither "$SAMPLE" "$VAULT"
    local cold=$output workers=$TMPDIR/workers
    mkdir "$workers"
    watch_node
    rm -r "$AUDITAI_CACHE"
    export AUDITAI_WORKERS=$workers
    run-slither "$VAULT" >second
    run-slither "$SAMPLE" >first
    diff <(sort first second) <(sort <<<"$cold")
    [ "$(wc -l <starts)" -eq 1 ]
    [ "$(processes_in "$workers" | wc -l)" -eq 2 ]
    rm -r "$workers"
    leaves_nothing
}

@test "a large project is cut into slices; after an edit, the cache gives the cold findings" {
    "$ROOT/tests/bench/make-project" project 33 1
    run -0 --separate-stderr run-slither project
    holds 'any(.check == "reentrancy-eth") and all(.check != "uninitialized-state" and .check != "dead-code")'
    local entries before=$output
    entries=$(find "$AUDITAI_CACHE/entries" -type f | wc -l)
    [ "$entries" -ge 10 ]

    sed -i 's/^    address public keeper;/&\n    function end() external { selfdestruct(payable(msg.sender)); }/' \
        project/src/Pool020.sol
    run -0 --separate-stderr run-slither project
    [ "$output" != "$before" ]
    [ "$(find "$AUDITAI_CACHE/entries" -type f | wc -l)" -eq $((entries + 2)) ]
    [ "$output" = "$(AUDITAI_CACHE=$PWD/another run-slither project)" ]
}
