#!/usr/bin/env bats
# The contracts in fixtures/refute mark the charges that must fall and their near twins that must
# stand; charges.jq there gives the form.
# shellcheck disable=SC2016 # jq's variables

load common
load records

# judges FILE
judges() {
    cp "$FIXTURES"/refute/{Shared.sol,"$1"} .
    jq -cnR --rawfile taxonomy "$ROOT/lib/data/taxonomy.tsv" -f "$FIXTURES/refute/charges.jq" \
        "$1" >charges
    run -0 --separate-stderr refute <charges
    holds 'map(select(.kind == "status").state) == ["ok"]'
    holds 'map(.location.line | values) | unique | length == $marked' \
        --argjson marked "$(grep -cE '// (refuted|stands)' "$1")"
    jq -r 'select(.expected) | .expected.because as $because
        | select(if .expected.verdict == "stands" then has("verified")
                 else .verified != false or all(.proof[]; .note | contains($because) | not) end)
        | "line \(.location.line), \(.check // .type): \(.verification_reason // "it stands")"' \
        <<<"$output" | diff /dev/null -
    meets_schema
}

# Line 6 of write_bank's contract is checked arithmetic.
overflow() {
    finding "${1:-mine}" integer_overflow high 6 "${2:-.}"
}

stands() {
    holds 'map(select(.kind == "finding")) | length > 0 and all(.. | objects | has("verified") | not)'
}

@test "locks" { judges locks.sol; }
@test "calls that cannot do harm by coming back" { judges calls.sol; }
@test "callers, recipients, payers and delegates" { judges access.sol; }
@test "results of calls" { judges results.sol; }
@test "arithmetic, remainders, and what a contract is said to lack" { judges numbers.sol; }
@test "Solidity before 0.5" { judges old.sol; }
@test "memory with two names" { judges memory.sol; }
@test "code that only looks like what a proof accepts" { judges traps.sol; }
@test "constants, tuples and positions that are not what they seem" { judges words.sol; }

@test "no bug that the rules find in their fixtures is refuted when a user reports it" {
    cp "$FIXTURES"/{rules,reentrancy-pairs}/*.sol .
    run-rules . | jq -c 'select(.kind == "finding") | .family = "mine" | .description = ""
        | del(.check)' >charges
    run -0 refute <charges
    holds 'length > 200 and last.state == "ok"'
    output=$(jq -c 'select(has("verified")) | [.location, .verification_reason]' <<<"$output")
    holds '. == []'
}

@test "a refuted finding stays in the stream, with its proof in words and in lines" {
    write_bank
    run -0 refute < <(overflow mine '.extra = 1' && echo '{"kind":"note"}' && state mine ok)
    holds 'map(.kind) == ["finding", "note", "status", "status"]'
    holds '.[0] | .verified == false and .extra == 1 and (.proof | map(.line)) == [6, 7]
        and (.verification_reason | contains("line 6 has arithmetic that the compiler checks"))'
    holds '.[3] | [.family, .state, .votes] == ["refute", "ok", false]'
}

@test "a merged finding falls only with all its sources" {
    write_bank
    run -0 refute < <({ overflow ba && overflow mine; } | merge)
    holds '.[0] | [.verified, .sources[].verified] == [false, false, false]'
    run -0 refute < <({ overflow ba && overflow mine '.description = "It reverts."'; } | merge)
    stands
    run -0 refute < <({ overflow ba && overflow rules; } | merge)
    stands
    run -0 refute < <({ overflow ba && overflow slither '.check = "from-the-future"'; } | merge)
    stands
}

@test "an earlier rejection keeps its reason, and a second pass changes no finding" {
    write_bank
    { overflow && overflow ba '.verified = false | .verification_reason = "mine"'; } | refute >once
    run -0 refute <once
    holds '.[1].verification_reason == "mine"'
    diff <(head -n 2 once) <(head -n 2 <<<"$output")
}

@test "a finding whose place is in doubt stands" {
    write_bank
    for edit in '.location.function = "give"' '.location.end_line = 10' '.location.line = 99' \
        '.location.file = "Other.sol"'; do
        run -0 refute < <(overflow mine "$edit")
        stands
    done
    tr -d '\n' <Bank.sol >line && mv line Bank.sol
    run -0 refute < <(overflow mine '.location.line = 1')
    stands
}

@test "without a model the findings stand, and the status says why" {
    run -0 refute < <(overflow)
    stands
    write_bank
    echo 'contract {' >>Bank.sol
    run -0 refute < <(overflow)
    stands
    holds '.[1] | .state == "skipped" and (.reason | contains("Bank.sol"))'
}

@test "a file that does not compile leaves what it imports in doubt, and nothing else" {
    mkdir src
    write_bank src/Bank.sol
    charge() { overflow mine '.target = "src" | .location.file = "src/Bank.sol"'; }
    echo 'pragma solidity ^0.8.0; contract Heir { wrong }' >src/Heir.sol
    run -0 refute < <(charge)
    holds '.[0].verified == false'
    sed -i 's|contract|import "./Bank.sol"; &|' src/Heir.sol
    run -0 refute < <(charge)
    stands
}

@test "an edit is never answered from the cache" {
    write_bank
    run -0 refute < <(overflow)
    holds '.[0].verified == false'
    sed -i 's/other += amount;/unchecked { & }/' Bank.sol
    run -0 refute < <(overflow)
    stands
}

@test "the pipeline folds away Slither's alarm about a sound lock, and keeps that about a weak one" {
    cp "$FIXTURES"/reentrancy-pairs/{Support,TwoLocks}.sol .
    sed -i 's/Ether.pay(.*/(bool sent, ) = msg.sender.call{value: credit[msg.sender]}(""); require(sent);/' \
        TwoLocks.sol
    run -0 --separate-stderr auditai detect --engines slither --format ndjson TwoLocks.sol
    holds 'map(select(.type == "reentrancy") | [.location.contract, .verified]) | sort
        == [["TwoLocksFixed", false], ["TwoLocksVulnerable", null]]'
}

@test "a column tells apart the functions of one line" {
    local safe='function safe(uint8 n) external pure returns (uint8) { return n + 1; }'
    local start="pragma solidity ^0.8.20; contract A { $safe "
    echo "${start}function wraps(uint8 n) external pure returns (uint8) { unchecked { return n + 1; } } }" >A.sol
    run -0 refute < <(for column in 60 $((${#start} + 20)) null; do
        jq -cn --argjson column "$column" '{kind: "finding", target: "A.sol", family: "mine",
            type: "integer_overflow", impact: "high", description: "",
            location: {file: "A.sol", line: 1, $column}} | del(..|nulls)'
    done)
    holds 'map(select(.kind == "finding") | .verified) == [false, null, null]'
}
