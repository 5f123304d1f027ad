#!/usr/bin/env bats
# The examples of auditai-ir(7), as the page gives them.
# shellcheck disable=SC2016 # jq's variables

load common

# block NAME: the literal block that follows the comment "block: NAME".
block() {
    sed -n "\\|^\\.\\\\\" block: $1\$|,/^\\.Ed/{/^\\./d; s/\\\\e/\\\\/g; p}" "$ROOT/man/auditai-ir.7"
}

# save FILE: writes the block of that name, and fails if the page has none.
save() {
    mkdir -p "$(dirname "$1")"
    block "$1" | tee "$1" | grep -c .
}

@test "the worked example has the steps and the taint that the page shows" {
    save Bank.sol
    run -0 --separate-stderr bash -o pipefail <(block print-steps)
    diff --ignore-trailing-space <(block steps) - <<<"$output"
    run -0 --separate-stderr facts Bank.sol
    holds '.[] | select(.name == "withdraw") | .steps[6].required and (.steps[5].ether
        | .from == ["argument", "state"] and .influences - .from == ["caller"])'
}

@test "the page's three files make a rule that reports the marked lines and no others" {
    local variant=release bin=bin fixture=tests/fixtures/rules/zero_owner.sol
    if [[ ${AUDITAI_TEST_BIN-} =~ /(build/([a-z]+)/bin)$ ]]; then
        bin=${BASH_REMATCH[1]} variant=${BASH_REMATCH[2]}
    fi
    # With the objects and their times, make has only the rule and the list of rules to compile.
    tar -C "$ROOT" -c --format=posix Makefile bin/auditai filters lib "build/$variant/obj" | tar -x
    save lib/analysis/rules/access/zero_owner.c
    save lib/data/checks/zero-owner.md
    save $fixture
    make --silent VARIANT="$variant" WERROR=-Werror "$bin/run-rules"

    sed -n '/^```solidity/,/^```$/{/^```/!p}' lib/data/checks/zero-owner.md >Example.sol
    run -0 --separate-stderr "$bin/run-rules" Example.sol $fixture
    diff <(grep -nE '// (finds: zero-owner|<- reported here)$' Example.sol $fixture | cut -d: -f1,2) \
        <(jq -r 'select(.kind == "finding").location | "\(.file):\(.line)"' <<<"$output")
    holds 'map(select(.kind == "finding") | [.check, .type, .impact, (.evidence | length)])
        | unique == [["zero-owner", "access_control", "low", 3]]'
}
