#!/usr/bin/env bats
# facts and run-rules as commands. VERSIONS names other compilers to try.
# shellcheck disable=SC2016 # jq's variables

load common

# purse VERSION
purse() {
    local pay='(bool sent, ) = msg.sender.call{value: \1}(""); require(sent);'
    case $1 in
    0.4.*) pay='require(msg.sender.call.value(\1)());' ;;
    0.5.* | 0.6.[01]) pay='(bool sent, ) = msg.sender.call.value(\1)(""); require(sent);' ;;
    esac
    sed "1s/.*/pragma solidity $1;/; s/PAY(\(.*\));/$pay/" "$FIXTURES/facts/Purse.sol" >Purse.sol
}

# One compiler for each form of the syntax tree and each series.
versions() {
    echo "${VERSIONS:-0.4.11 0.4.13 0.4.26 0.5.17 0.6.12 0.7.6 0.8.0 $(tail -n 1 "$ROOT/lib/toolchain/solc-releases.tsv" | cut -f 1)}"
}

# steps_of NAME FILTER: the jq filter is true of that entry's steps.
steps_of() {
    holds "map(select(.fact == \"entry\" and .name == \"$1\")) | length == 1 and (.[0].steps | $2)"
}

# monster SHAPE SIZE STATE: the rules end in that state, and the plain bug is still found.
monster() {
    "$ROOT/tests/cli/make-monster" "$1" "$2" >Monster.sol
    run --separate-stderr run-rules Monster.sol
    holds 'last.state == $state' --arg state "$3"
    holds 'any(.type == "reentrancy" and .location.function == "withdraw")'
    [ "$status" -eq "$([ "$3" = ok ] && echo 0 || echo 3)" ]
}

@test "each version of Solidity gives the same facts and the same finding" {
    for version in $(versions); do
        echo "Solidity $version"
        purse "$version"
        run -0 --separate-stderr facts Purse.sol
        steps_of withdraw 'map([.step, .slot // .call // empty] | join(" "))
            == ["start", "read accounts[].credit", "call low_level", "check",
                "write accounts[].credit", "end"]'
        steps_of grant 'map(select(.step == "write") | [.access, .keys[0].text, .value.text])
            == [["privileged", "to", "accounts[to].credit + amount"]]'
        steps_of grant "map(.wraps | values) == [\"$version\" | startswith(\"0.8\") | not]"
        run -0 --separate-stderr run-rules Purse.sol
        holds 'map(select(.type == "reentrancy") | [.check, .location.line])
            == [["reentrancy-same-function", 30]]'
    done
}

@test "the records meet the schema, and the manual names each of their fields and words" {
    cp "$FIXTURES"/refute/{Shared,access,numbers,calls}.sol .
    run -0 --separate-stderr facts .
    jq -r 'select(.kind == "fact") | .. | objects
        | keys[], (.fact, .entry, .step, .call, .access, .writers, .from[]? | values)' <<<"$output" |
        sort -u | grep -vx -e file -e line >words
    [ "$(wc -l <words)" -gt 60 ]
    grep -E '^\.(It |Pq )?Cm ' "$ROOT/man/auditai-facts.1" | tr ' ' '\n' | sort -u |
        comm -23 words - | diff /dev/null -
    output=$(sed -n '1~20p; $p' <<<"$output")
    meets_schema
}

@test "a slot knows who writes it and with what" {
    purse 0.8.0
    run -0 facts < <(targets Purse.sol)
    holds 'map(select(.fact == "slot") | {(.name): [.writers, .written_by, .influences]}) | add
        | .owner == ["deployer", ["constructor"], ["caller"]]
          and .["accounts[].credit"][:2] == ["anyone", ["grant", "withdraw"]]'
    holds 'last | [.family, .state, .votes] == ["facts", "ok", false]'
}

@test "assembly is followed where it can be, and is unknown elsewhere" {
    cat >Odd.sol <<'END'
pragma solidity 0.4.26;
contract Odd {
    address owner = msg.sender;
    uint256 total;
    function named() public { assembly { sstore(total_slot, caller) } }
    function anywhere(uint256 at) public { assembly { sstore(at, 1) } }
    function jumps() public { assembly { jump(out) out: } total = 1; }
    function guarded() public { require(msg.sender == owner); total = 2; }
}
END
    run -0 facts Odd.sol
    steps_of named 'map(select(.step == "write") | [.slot, .value.from]) == [["total", ["caller"]]]'
    steps_of anywhere 'any(.slot == "(unknown)")'
    steps_of jumps 'map([.step, .access])[1:3] == [["unknown", "anyone"], ["write", "unknown"]]'
    steps_of guarded 'last.access == "appointed"'
}

@test "the manual's rule runs alone and as an engine" {
    mkdir src && (cd src && purse 0.8.0)
    sed -n '/^if .kind/,/^end/{s/\\e/\\/g;p}' "$ROOT/man/auditai-facts.1" >silent.jq
    run -0 bash -c "$(grep '^auditai facts' "$ROOT/man/auditai-facts.1")"
    holds 'map(.description // .family) == ["grant changes accounts[].credit with no event.", "silent"]'
    run -0 --separate-stderr bash -c \
        "$(grep '^auditai detect' "$ROOT/man/auditai-facts.1") --engines rules --format ndjson"
    holds 'any(.families == ["silent"] and .location.function == "grant")'
}

@test "the manual's rule gives a finding for each contract and function that inherits the fault" {
    mkdir -p src node_modules/base
    echo '{}' >package.json
    cat >node_modules/base/Owned.sol <<'END'
pragma solidity ^0.8.0;
abstract contract Owned {
    address owner;
    function initialize() external { require(owner == address(0)); owner = msg.sender; }
    function hand(address next) external { require(msg.sender == owner); owner = next; }
    function pass(address next) external { require(msg.sender == owner); owner = next; }
}
END
    echo 'import "base/Owned.sol"; contract A is Owned {} contract B is Owned {}' >src/Two.sol
    sed -n '/^if .kind/,/^end/{s/\\e/\\/g;p}' "$ROOT/man/auditai-facts.1" >silent.jq
    facts src >facts.ndjson
    jq -cf silent.jq facts.ndjson | merge >now.ndjson
    run -0 merge <now.ndjson
    holds 'map(select(.id) | [.location | .file, .contract, .function] + .affects | join(" ")) | sort
        == (["A hand A", "A pass A", "B hand B", "B pass B"] | map("src/Two.sol " + .))'
    meets_schema

    # A released version placed them in the dependency, under these ids.
    jq -cf silent.jq facts.ndjson | jq -c 'if .location then .location |= .defined else . end' |
        merge >released.ndjson
    run -0 cat released.ndjson
    holds 'map(.id | values) == ["717705edf4d0446f","1de610174066a528"]'
    run -0 report --baseline released.ndjson --fail-on low now.ndjson
    jq -c 'del(.affects[1]?)' released.ndjson >of-one.ndjson
    run -1 --separate-stderr report --baseline of-one.ndjson --fail-on low --format ndjson now.ndjson
    holds 'map(select(.id and (.known | not)) | .location.contract) == ["B", "B"]'
}

@test "a caller that is checked on either of two branches is checked, unless a way leads around" {
    run -0 facts "$FIXTURES/facts/Branches.sol"
    holds 'map(select(.entry == "external") | [.name, (.steps | map(select(.step == "write").access) | unique[])])
        | length == 19 and all(.[1:] == [.[0] | match("[a-z]+").string])'
    holds 'map(select(.name | IN("privilegedSetting", "privilegedByLaterCheck")).role | sort)
        == [["admin", "owner"], ["admin", "owner"]]'
}

@test "a file that does not compile is named, and the others are analysed" {
    purse 0.8.0
    echo 'pragma solidity 0.8.0; contract Broken { uint x = y; }' >Broken.sol
    for command in facts run-rules; do
        run -3 --separate-stderr $command .
        holds 'length > 1 and (last | .state == "partial" and (.reason | contains("Broken.sol")))'
        run -3 --separate-stderr $command Broken.sol
        holds 'map(.state) == ["failed"]'
    done
}

@test "recursion, deep loops and long expressions are analysed" {
    monster recursion 1 ok
    monster loops 100 ok
    monster sum 500 ok
    monster constants 12 ok
    monster wide 300 ok
}

@test "code past the limits is named, from the cache too, and the rest is analysed" {
    export AUDITAI_MAX_STEPS=8000
    monster doubling 40 partial
    monster modifiers 40 partial
    monster constants 16 partial
    monster calls 410 partial
    monster long 4000 partial
    monster chain 110 partial
    monster chain 110 partial
    holds 'last.reason | test("^Monster.run .*too large")'
    run -3 --separate-stderr facts Monster.sol
    holds 'last.state == "partial" and any(.name == "run" and .opaque)'
}

@test "a syntax tree that is nested too deeply is refused" {
    "$ROOT/tests/cli/make-monster" sum 1200 >Monster.sol
    run -3 --separate-stderr run-rules Monster.sol
    holds 'length == 1 and (.[0].reason | contains("nested deeper than the limit of 1000"))'
}
