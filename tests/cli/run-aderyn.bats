#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables, and the fake's own

load common
load records
load engines

VAULT=$FIXTURES/engines/Vault.sol

# finds_origin LINE
finds_origin() {
    holds 'map(select(.check == "tx-origin-used-for-auth") | [.type, .location.line, .location.function])
        == [["access_control", $line, "setOwner"]]' --argjson line "$1"
}

# newer_aderyn REPORT: one on PATH that compiles as 0.6 does, then writes this report.
newer_aderyn() {
    echo "$1" >report.json
    program bin/aderyn "[ \"\$1\" != --version ] || exec echo aderyn 0.6.8
        [[ \$* == *--skip-update-check* ]] && [ -f \"\$1/Vault.sol\" ] || exit 2
        # It has the check reentrancy-state-change.
        version=\$(\"\$FOUNDRY_SOLC\" --version | grep -oE '0[.0-9]{4,}')
        echo '{}' | \"\$HOME/.svm/\$version/solc-\$version\" --standard-json >'$PWD/compiled.json'
        cp '$PWD/report.json' \"\${@: -1}\""
}

@test "a finding has its line, contract and function, in spite of a comment that would hide it" {
    cp "$VAULT" .
    run -0 --separate-stderr run-aderyn Vault.sol
    concludes ok
    meets_schema
    finds_origin 17
    holds 'any(.check == "zero-address-check" and .location ==
        {file: "Vault.sol", line: 18, column: 9, end_line: 18, contract: "Vault", function: "setOwner"})'
}

@test "every check of the installed Aderyn is in the taxonomy" {
    local checks
    checks=$("$(command -v aderyn || printf '%s\n' "$AUDITAI_TOOLS"/aderyn-*/bin/aderyn | head -n 1)" registry |
        awk '$2 == "-" { print $1 }' | sort)
    [ "$(wc -l <<<"$checks")" -ge 63 ]
    [ -z "$(comm -23 <(echo "$checks") <(awk '$1 == "check" && $2 == "aderyn" { print $3 }' \
        "$ROOT/lib/data/taxonomy.tsv" | sort))" ]
}

@test "what makes Aderyn panic is adapted for it" {
    run -0 --separate-stderr run-aderyn "$FIXTURES/engines/Unusual.sol"
    finds_origin 21
    run -0 --separate-stderr run-aderyn "$FIXTURES/engines/awkward"
    concludes ok

    solidity Base.sol '^0.4.24' 'contract Base { address owner; }'
    solidity Old.sol '^0.4.24' 'import {Base as Root} from "./Base.sol";' 'contract Old is Root {' \
        'function setOwner(address next) { if (tx.origin != owner) throw; var to = next; owner = to; }' '}'
    run -0 --separate-stderr run-aderyn Old.sol
    finds_origin 4

    { cat "$VAULT" && echo "function sum(uint x) pure returns (uint) {
        $(printf 'if (x == %d) return 1; else ' {1..150}) return x $(printf '+ x %.0s' {1..200}); }"; } >Deep.sol
    run -0 --separate-stderr run-aderyn Deep.sol
    finds_origin 17
}

@test "Solidity that Aderyn cannot read is skipped, with the reason" {
    solidity Old.sol 0.4.11 'contract Old {}'
    run -0 --separate-stderr run-aderyn Old.sol
    concludes skipped 'before 0.4.12'
    cp "$VAULT" .
    run -0 --separate-stderr run-aderyn .
    concludes ok 'some files were skipped'
}

@test "no configuration, folder name or .gitignore hides a file" {
    mkdir -p lib/test/.hidden
    cp "$VAULT" lib/test/.hidden
    printf 'version = 1\nexclude = ["Vault"]\n' >aderyn.toml
    printf '[profile.default]\nsrc = "elsewhere"\n' >foundry.toml
    git init -q "$TMPDIR"
    echo '*' >"$TMPDIR/.gitignore"
    run -0 --separate-stderr run-aderyn lib/test/.hidden/Vault.sol
    finds_origin 17
}

@test "a newer Aderyn on PATH gets our compilation, and its names and hints are read" {
    cp "$VAULT" .
    newer_aderyn '{"files_details": {"files_details": [{"file_path": "Vault.sol"}]},
        "high_issues": {"issues": [{"title": "Late write", "detector_name": "reentrancy-state-change",
            "instances": [{"contract_path": "Vault.sol", "line_no": 11, "src": "330:9", "hint": "balances"}]}]},
        "low_issues": {"issues": [{"title": "New", "detector_name": "yet-unknown",
            "instances": [{"contract_path": "Vault.sol", "line_no": 5, "src": "80:3"}]}]}}'
    run -0 --separate-stderr run-aderyn Vault.sol
    holds 'map(select(.check) | [.type, .location.line, .description]) ==
        [["yet-unknown", 5, "New"], ["reentrancy", 11, "Late write\nbalances"]] and .[0].impact == "low"'
    jq -e '.sources["Vault.sol"].ast.nodeType == "SourceUnit"' compiled.json
}

@test "a report that leaves out a file is partial" {
    cp "$VAULT" .
    newer_aderyn '{"files_details": {"files_details": []}, "high_issues": {}, "low_issues": {}}'
    run -3 --separate-stderr run-aderyn Vault.sol
    concludes partial 'passed over Vault.sol'
}

@test "a long chain of calls does not overflow Aderyn's stack" {
    { cat "$VAULT" && echo 'contract Chain { uint total; function run() external { f0(); }' &&
        for i in {0..499}; do echo "function f$i() internal { f$((i + 1))(); }"; done &&
        echo 'function f500() internal { total = 1; } }'; } >Chain.sol
    run -0 --separate-stderr run-aderyn Chain.sol
    finds_origin 17
}
