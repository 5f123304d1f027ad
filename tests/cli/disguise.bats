#!/usr/bin/env bats
# A change of form changes no verdict of the rules or the refuter. SEED picks other changes.
# shellcheck disable=SC2016 # jq's variables

load common

# Every proof is tried on every declaration.
charges() {
    jq -c 'to_entries[] | .key as $file | .value as $homes
        | ($homes | unique[] | select(. > 0) | . as $home | $homes | index($home) + 1) as $line
        | {kind: "finding", target: ".", impact: "high", location: {$file, $line}, description: ""}
        + ({family: "mine", type: ("reentrancy", "access_control", "unchecked_call",
                                   "integer_overflow", "delegatecall")},
           {family: "slither", type: "reentrancy", check: "reentrancy-eth"},
           {family: "slither", type: "bad_randomness", check: "weak-prng"},
           {family: "slither", type: "access_control", check: "arbitrary-send-\("eth", "erc20")"})
    ' homes.json
}

# What is found and what is refuted after a change, by the original's declarations. Only its name
# tells a misnamed constructor from any other open door.
verdicts() (
    set -o pipefail
    "$ROOT/tests/cli/disguise" "$1" "${SEED:-1}" "$1" "$FIXTURES"/{rules,reentrancy-pairs,refute}/*.sol
    cd "$1" || return
    { run-rules . && charges | refute; } | jq -r --slurpfile homes homes.json '
        if .kind == "status" then select(.state != "ok") | .reason | halt_error
        else select(.family == "rules" or .verified == false)
            | (.location.file | ltrimstr("./")) as $file
            | "\($file):\($homes[0][$file][.location.line - 1]) \(.family) \(.check // .type)"
        end' | sed s/misnamed-constructor/open-authority/ | sort -u
)

setup_file() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    export ORIGINAL=$PWD
    verdicts keep >before
    grep -q ' rules ' before
    grep -q ' mine ' before
}

# A disguise that changed next to nothing would pass whatever the analysis did.
changed_many_files() {
    run -1 diff -rq -x homes.json "$ORIGINAL/keep" "$1"
    [ "${#lines[@]}" -ge 15 ]
}

keeps_verdicts() {
    verdicts "$1" >after
    changed_many_files "$1"
    diff "$ORIGINAL/before" after
}

# Only their names tell that two contracts are versions of one.
@test "renaming identifiers" {
    verdicts rename >after
    changed_many_files rename
    diff <(grep -v '^Upgrades.sol:.* rules ' "$ORIGINAL/before") <(grep -v '^Upgrades.sol:.* rules ' after)
}

@test "reordering functions" { keeps_verdicts reorder; }
@test "moving bodies into internal functions" { keeps_verdicts move; }
@test "giving structs a second name" { keeps_verdicts alias; }
@test "naming arguments, in another order" { keeps_verdicts name; }

# A guard may rightly cost a proof, so only the rules are compared.
@test "adding guards that keep no caller out" {
    verdicts guard >after
    changed_many_files guard
    diff <(grep ' rules ' "$ORIGINAL/before") <(grep ' rules ' after)
}
