#!/usr/bin/env bats
# The limits of the analysis, and the two ways past them.
# shellcheck disable=SC2016 # jq's variables

load common
load records

@test "each function past the limit is named with the cures, and each cure works" {
    "$ROOT/tests/cli/make-monster" long 40 >Monster.sol
    sed -i '$i function again(uint n) external { run(n); }' Monster.sol
    sed -i 's/function run(uint n) external/function run(uint n) public/' Monster.sol
    AUDITAI_MAX_STEPS=100 run -3 --separate-stderr run-rules Monster.sol
    holds 'last | .state == "partial" and .gaps == ["Monster.run", "Monster.again"]
        and (.reason | test("^Monster.run and Monster.again .*--max-steps.*--accept-gaps"))'
    AUDITAI_MAX_STEPS=100 AUDITAI_ACCEPT_GAPS=1 run -0 --separate-stderr run-rules Monster.sol
    holds 'last | .state == "ok" and (.gaps | length == 2) and (.reason | contains("Monster.again"))'
    local stream=$output
    for format in text markdown html; do
        run -0 report --format $format <<<"$stream"
        contains "$output" "Monster.run and Monster.again are too large"
    done
    AUDITAI_MAX_STEPS=1000 run -0 --separate-stderr run-rules Monster.sol
    holds 'last | .state == "ok" and (has("gaps") | not)'
}

@test "nothing is refuted in a contract with a gap, even an accepted one" {
    write_bank
    run -0 refute < <(finding mine integer_overflow high 6)
    holds '.[0].verified == false'
    AUDITAI_MAX_STEPS=5 AUDITAI_ACCEPT_GAPS=1 run -0 refute < <(finding mine integer_overflow high 6)
    holds '.[0] | has("verified") | not'
}

@test "a limit that is no whole number above zero is refused" {
    write_bank
    for limit in 0 1.5 many; do
        AUDITAI_MAX_STEPS=$limit run -2 --separate-stderr run-rules Bank.sol
    done
}

@test "a function with assembly that is nested too deep to read is named" {
    # nested NAME DEPTH OPENING CORE CLOSING [PREFIX]
    nested() {
        local code=$4 i
        for ((i = 0; i < $2; i++)); do code=$3$code$5; done
        echo "function $1(uint n) external { assembly { ${6-}$code } }"
    }
    {
        echo 'pragma solidity ^0.8.20; contract Deep {'
        nested blocks 201 '{' 'sstore(0, n)' '}'
        nested calls 201 'not(' n ')' 'n := '
        nested shallow 190 '{' 'sstore(0, n)' '}'
        echo '}'
    } >Deep.sol
    for command in run-rules facts; do
        run -3 --separate-stderr "$command" Deep.sol
        holds 'last | .state == "partial" and .gaps == ["Deep.blocks", "Deep.calls"]'
    done
}
