#!/usr/bin/env bats
# The table of interfaces, and the rows that a user adds to it.

load common

PAGE=$ROOT/man/auditai-interfaces.5

# example N: the Nth block under EXAMPLES in the manual.
example() {
    sed -n '/^\.Sh EXAMPLES/,$p' "$PAGE" |
        awk -v n="$1" '/^\.Ed/ { on = 0 } on { print } /^\.Bd/ { on = ++seen == n }' | sed 's/\\e/\\/g'
}

# rows ROLES FUNCTION...
rows() {
    printf '%s\t%s\tAcme\tIAcme.sol\n' "$@"
}

found() {
    run-rules "$@" | jq -r 'select(.kind == "finding") | "\(.location.function) \(.check)"' |
        sort | paste -sd,
}

setup() {
    common_setup
    example 1 >Shop.sol
    mkdir own
    export AUDITAI_DATA=own
}

@test "the manual's example adds a protocol, though the result without it is cached" {
    run -0 run-rules Shop.sol
    holds 'map(.state) == ["ok"]'
    run -0 bash -e <(example 2)
    holds 'map(select(.kind == "finding") | [.location.function, .check]) | sort ==
        [["buy", "stale-price"], ["sell", "no-slippage-bound"]]'
}

@test "a user's rows add to the shipped ones, and can cancel one" {
    sed -i 's/barter/exchange/; s/(address, uint256, uint256)/(address, bool, uint256, uint256)/
        s/(token, amount/(token, true, amount/' Shop.sol
    rows feed 'peek returns (time, price)' >own/interfaces.tsv
    [ "$(found Shop.sol)" = 'buy stale-price,sell no-slippage-bound' ]
    rows nothing 'exchange(_, uint, ...)' >>own/interfaces.tsv
    [ "$(found Shop.sol)" = 'buy stale-price,sell no-slippage-bound' ]
    rows nothing 'exchange(address, bool, ...)' >>own/interfaces.tsv
    [ "$(found Shop.sol)" = 'buy stale-price' ]
}

@test "a row matches by name, number of items and types" {
    for function in 'bar*(_, amount, least)' 'barter(address, uint amount, uint256 least, ...)' \
        'barter (_,_,least) returns ()'; do
        rows trade "$function" >own/interfaces.tsv
        [ "$(found Shop.sol)" = 'sell no-slippage-bound' ]
    done
    for function in 'bar(_, amount, least)' 'barter(_, least)' 'barter(_, least, _)' \
        'barter(bool, _, least)' 'barter(_, _, least) returns (_)' 'barter(_, _, least, _, ...)'; do
        rows trade "$function" >own/interfaces.tsv
        [ "$(found Shop.sol)" = '' ]
    done
}

@test "a selector names a low-level call in the facts" {
    echo 'pragma solidity ^0.8.20; contract A { function f(address token) external {
        token.call(abi.encodeWithSelector(0x12AB34cd, msg.sender, 1)); } }' >A.sol
    run -0 facts A.sol
    lacks "$output" '"function":"push"'
    rows transfer 'push(to, amount) = 0x12ab34CD' >own/interfaces.tsv
    run -0 facts A.sol
    contains "$output" '"function":"push"'
}

@test "refute trusts no check of the caller in a callback that the user has named" {
    echo 'pragma solidity ^0.8.20; contract A { address immutable owner = msg.sender; uint256 public fee;
        function onLoan(uint256 wanted) external { require(msg.sender == owner); fee = wanted; } }' >A.sol
    jq -nc '{kind: "finding", target: "A.sol", family: "mine", type: "access_control", impact: "high",
        description: "", location: {file: "A.sol", line: 2, contract: "A", function: "onLoan"}}' >claim
    run -0 refute <claim
    contains "$output" 'checks the caller'
    rows callback onLoan >own/interfaces.tsv
    run -0 refute <claim
    lacks "$output" 'checks the caller'
}

@test "a file reads the same however it was saved" {
    rows feed 'peek() returns (time, price)' trade 'barter(_, amount, least)' >clean
    save() {
        cat >own/interfaces.tsv
        [ "$(found Shop.sol)" = 'buy stale-price,sell no-slippage-bound' ]
    }
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' clean; } | save
    tr '\n' '\r' <clean | save
    head -c -1 clean | save
    sed 's/\t/ \t\t/g; s/$/\t# a note\n/' clean | save
    sed -E 's/\t([^\t]*,[^\t]*)\t/\t"\1"\t/; s/$/\t\t/' clean | save
}

@test "a malformed row is refused with its file, its line and the reason" {
    refused() {
        { printf '# mine\r\n\r\n' && cat; } >own/interfaces.tsv
        run -2 --separate-stderr run-rules Shop.sol
        contains "${stderr?}" "own/interfaces.tsv:3: $1"
        [ -z "$output" ]
    }
    echo 'feed peek Acme IAcme.sol' | refused 'a row has four cells'
    rows fead peek | refused '"fead" is not a role'
    rows feed peek | refused 'the role feed needs the mark price'
    rows trade 'barter(_, amount)' | refused 'the role trade needs the mark least or most'
    rows trade 'barter(_, lest)' | refused '"lest" is not a type or a mark'
    rows trade 'barter(..., least)' | refused '"..." is not a type or a mark'
    rows trade 'barter(unit least)' | refused '"unit" is not a type'
    rows feed 'peek(price)' | refused '"price" can mark only a reply'
    rows burn 'burn(_' | refused 'the function is not of the form'
    rows burn 'burn = 0x12' | refused 'the function is not of the form'
    rows burn "burn($(printf '_, %.0s' {1..24})_)" | refused 'a list can have at most 24 items'

    rows burn burn | iconv -t UTF-16 >own/interfaces.tsv
    run -2 facts Shop.sol
    contains "$output" 'own/interfaces.tsv: not plain text; save it as UTF-8'
}

@test "each role has a shipped row and is in the manual" {
    sed -n 's/^ROLE([A-Z0-9_]*, "\([^"]*\)".*/\1/p' "$ROOT/lib/analysis/standards/roles.def" | sort >roles
    diff roles <(grep -v '^#' "$ROOT/lib/data/interfaces.tsv" | cut -f1 | tr ' ' '\n' | grep . | sort -u)
    diff roles <(grep '^\.It Cm' "$PAGE" | grep -o 'Cm [a-z0-9-]*' | cut -c4- | sort)
}

@test "the shipped rows tell the misuse of a protocol from its proper use" {
    cp "$FIXTURES/interfaces/Protocols.sol" .
    run -0 run-rules Protocols.sol
    diff <(grep -n '// finds:' Protocols.sol | sed 's/:.*finds://' | sort) \
        <(jq -r 'select(.impact | IN("medium", "high", "critical")) | "\(.location.line) \(.check)"' \
            <<<"$output" | sort)
}
