#!/usr/bin/env bats
# What the other stages make of a proof, prove's options and failures, and a model's proposals.
# shellcheck disable=SC2016,SC2030,SC2031 # jq's variables and bats' subshells

load common
load llm
load prove

SHOWN='{proof: {state: "reproduced", harm: "the attacker gains 1 ether"}}'

# claim FAMILY TYPE LINE [MORE]: a finding on Bank.sol.
claim() {
    jq -nc "{kind: \"finding\", target: \"Bank.sol\", family: \"$1\", type: \"$2\", impact: \"high\",
        location: {file: \"Bank.sol\", line: $3}, description: \"$1$3\"} + ${4-null}"
}

riddle() {
    cp "$FIXTURES/prove/Riddle.sol" .
    marked Riddle.sol | jq -c '.description = .type' >claims
}

# proposes CALL...: the model answers with these calls, each a jq expression.
proposes() {
    local IFS=,
    script "{content: {proposals: [{finding: 1, calls: [$*]}]}}"
}

DEPOSIT='{from: "attacker", to: "riddle", function: "deposit", value: "1 ether"}'
CLAIM='{from: "attacker", to: "riddle", function: "claim", arguments: ["open sesame"]}'

@test "a merged finding has the reproduction of any source, whoever speaks for it and however often it is merged" {
    { claim mimo reentrancy 50 && claim fuzz reentrancy 51 "$SHOWN"; } | merge >stream
    run -0 merge <stream
    finds 'map([.family, .proof.state]) == [["mimo", "reproduced"]]'

    claim slither reentrancy 50 | merge | jq -c ". + $SHOWN" >stream
    run -0 merge < <(cat stream && claim mimo reentrancy 50 '{proof: {state: "not_reproduced"}}')
    finds 'map([.family, .proof.state]) == [["mimo", "reproduced"]]'
    meets_schema
}

@test "no verifier, triager or refuter is asked about what was reproduced, but each is about the rest" {
    local judge state
    for judge in verify llm-triage refute; do
        for state in reproduced not_reproduced not_run; do
            script '{judges: {expert: {verdict: "false_positive"}}}'
            AUDITAI_MODEL=$state run -0 "$judge" \
                < <(claim expert1 reentrancy 45 "{proof: {state: \"$state\", harm: \"x\", reason: \"x\"}}")
            if [ $state = reproduced ]; then
                finds 'map([.verified, .proof.state]) == [[null, "reproduced"]]'
                requested 'length == 0'
            else
                finds 'map(.verified) == [false]'
            fi
        done
    done
}

@test "a bug that the verifier notices beside a reproduced one leaves the proof in place" {
    { claim fuzz reentrancy 50 "$SHOWN" && claim mimo access_control 56; } | merge >stream
    script "{judges: {mimo56: {noticed: $REENTRANCY}}}"
    run -0 verify <stream
    finds '.[0] | (.sources | length) == 2 and .proof.state == "reproduced"'
}

@test "a model is asked only about what the search missed, and its calls reproduce that" {
    riddle
    proposes "$DEPOSIT" "$CLAIM" "$CLAIM + {reentrant: true}"
    run -0 --separate-stderr prove --effort 16000 --no-proposals <claims
    proves 'map_values(.state) == {reentrancy: "not_run", integer_overflow: "reproduced"}'
    requested 'length == 0'

    run -0 --separate-stderr prove --effort 16000 --tests proofs <claims
    meets_schema
    proves '.reentrancy | .state == "reproduced" and any(.calls[]; .reentrant)'
    holds 'any(.family == "prove" and .usage.requests == 1)'
    requested 'length == 1 and (.[0].prompt | contains("riddle.claim(string word)")
        and ([scan("\nFinding \\d+: (\\w+)")[]] == ["reentrancy"]))'
    replays proofs 2 Failure

    run -0 --separate-stderr prove --effort 16000 --max-cost 0 <claims
    proves '.reentrancy.state == "reproduced"'
    requested 'length == 1'

    fix Riddle.sol
    run -0 --separate-stderr prove --effort 16000 <claims
    proves 'all(.state != "reproduced")'
}

@test "a proposal is dropped whole if a call is malformed, not on offer, or a user's gift to the attacker" {
    riddle
    # leads_to STATE CALL: with this call ahead of those that reproduce the bug.
    leads_to() {
        proposes "$2" "$DEPOSIT" "$CLAIM" "$CLAIM + {reentrant: true}"
        AUDITAI_MODEL=$((++model)) run -0 --separate-stderr prove --effort 1000 < <(head -n 1 claims)
        proves '.reentrancy.state == $state' --arg state "$1"
    }
    local model=0
    leads_to reproduced '{from: "alice", to: "riddle", function: "give", arguments: ["bob", "0"]}'
    leads_to not_run '{from: "alice", to: "riddle", function: "give", arguments: ["attacker", "0"]}'
    leads_to not_run '7, null, {from: [], to: "vm", function: "ffi", arguments: {}}'
    leads_to not_run "$CLAIM + {reentrant: true}"
    leads_to not_run "(range(14) | $DEPOSIT)"
}

@test "a model that fails leaves the proofs, and the stage partial; a dry run and --no-verify send nothing" {
    riddle
    script '{status: 400}'
    run -3 --separate-stderr prove --effort 16000 <claims
    ends_as prove partial 'left undone: calls for 1 finding'
    proves '.integer_overflow.state == "reproduced"'

    script
    run -3 --separate-stderr prove --effort 16000 --dry-run <claims
    ends_as prove partial 'would send 1 request'
    echo '{"kind":"status","target":"Riddle.sol","family":"mine","state":"ok"}' >>claims
    run -0 auditai detect --engines none --engine 'cat claims' --prove --effort 16000 --no-verify Riddle.sol
    requested 'length == 0'
}

@test "a reproduction undoes a model's rejection" {
    riddle
    run -0 --separate-stderr prove --effort 16000 \
        < <(jq -c '. + {verified: false, verification_reason: "no"}' claims | merge)
    finds 'map([.type, .verified, .families]) == [["reentrancy", false, []], ["integer_overflow", null, ["mine"]]]'
    requested 'length == 0'
}

@test "without the EVM, or if prove dies, the audit is incomplete and keeps its findings" {
    mkdir tools path
    find "${AUDITAI_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/auditai}" -maxdepth 1 -type d -name 'solc-*' \
        -exec ln -s '{}' tools/ ';'
    local audit=(auditai detect --prove --no-verify --format ndjson Bank.sol)
    AUDITAI_TOOLS=$PWD/tools run -3 --separate-stderr "${audit[@]}" --engines rules,fuzz
    ends_as fuzz failed 'run auditai setup'
    ends_as prove failed 'run auditai setup'
    finds 'map(select(.impact == "high").proof.state) | length > 0 and all(. == "not_run")'

    printf '#!/bin/sh\nkill -SEGV $$\n' | install /dev/stdin path/prove
    AUDITAI_PATH=$PWD/path run -3 --separate-stderr "${audit[@]}" --engines rules
    ends_as prove failed
    finds 'any(.type == "reentrancy")'
}

@test "bad options are refused before the audit, and no file of the user's is touched" {
    refuses() {
        run -2 auditai "${@:2}" Bank.sol
        contains "$output" "$1"
    }
    mkdir project
    echo '[profile.default]' | tee expected >project/foundry.toml
    refuses '--effort takes a whole number' detect --prove --effort 0
    refuses '--effort takes a whole number' run-fuzz --effort 1e6
    refuses '--seed takes a whole number' batch --prove --seed -1
    AUDITAI_SEED=x refuses '--seed takes a whole number' detect --engines fuzz
    refuses '--tests needs --prove' detect --tests out
    refuses 'need --prove' detect --effort 5
    refuses '--tests takes a path' detect --prove --tests ''
    refuses 'holds other files' detect --prove --tests .
    refuses 'holds other files' detect --prove --tests project
    refuses 'cannot write tests in Bank.sol' detect --prove --tests Bank.sol
    refuses 'cannot write tests in Bank.sol' batch --prove --tests Bank.sol
    refuses 'other hosts' batch --prove --tests out --sshlogin :
    refuses '--setup takes a Solidity file' detect --prove --setup project
    cmp Bank.sol "$SAMPLE"
    cmp expected project/foundry.toml
    [ "$(find . -mindepth 1 | wc -l)" -eq 4 ]
}

@test "a batch proves, and gives each target its own folder of tests, each time" {
    mkdir a b
    tee a/Old.sol <"$FIXTURES/prove/Old.sol" >b/Old.sol
    for _ in first again; do
        rm -rf proofs
        run -0 --separate-stderr auditai batch --engines rules --no-verify --prove --effort 16000 \
            --tests proofs --format ndjson {a,b}/Old.sol
        jq -r '.proof.test? // empty' <<<"$output" | sort >named
        diff named <(find proofs/Old-* -name "*.t.sol" | sort)
        [ "$(grep -c OldBank named)" -eq 2 ]
    done
}
