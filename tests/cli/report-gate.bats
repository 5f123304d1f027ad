#!/usr/bin/env bats
# The commands of auditai-ci(7), as the page gives them, with an LLM endpoint set.

load common
load llm

@test "the repeatable gate stops a new bug, and asks no model" {
    mandoc -Tascii "$ROOT/man/auditai-ci.7" |
        awk '/auditai detect/ { inside = 1 } inside && !NF { exit } inside' >"$TMPDIR/recipe"
    sed -i 's/owner = newOwner;/require(msg.sender == owner); &/' Bank.sol
    run -0 bash -e "$TMPDIR/recipe"
    contains "$output" 'No new findings'
    cp "$SAMPLE" Bank.sol
    run -1 bash < <(tail -n 2 "$TMPDIR/recipe")
    contains "$output" setOwner
    requested 'length == 0'

    run bash < <(tail -n 2 "$TMPDIR/recipe" | sed 's/--no-verify//')
    requested 'length > 0'
}

# step NAME: runs that step of the manual's workflow, as GitHub would.
step() {
    "$ROOT/tests/lint-workflow" --print | awk -v name="- name: $1" '
        /^ +- / { inside = substr($0, index($0, "-")) == name; running = 0 }
        running { print }
        inside && sub(/^ +run: \|?/, "") { running = 1; print }' >"$RUNNER_TEMP/step"
    grep -q auditai "$RUNNER_TEMP/step" && bash -e "$RUNNER_TEMP/step"
}

@test "the manual's workflow passes old findings, stops new ones, and distrusts a fork" {
    export RUNNER_TEMP=$TMPDIR GITHUB_STEP_SUMMARY=$TMPDIR/summary FORK=false BASE
    commit() { git -c user.name=test -c user.email=test@example.invalid commit -qam "$1"; }
    rm Bank.sol
    cp "$FIXTURES"/report/Vault.sol .
    git init -q
    git add Vault.sol
    commit base
    # The base branch moves on, and no longer has the bugs that this one inherits.
    git checkout -q -b trunk
    echo 'contract Vault {}' >Vault.sol
    commit rewritten
    git checkout -q -
    BASE=trunk

    sed -i '3a // a harmless line' Vault.sol
    commit harmless
    step Audit
    step Report
    grep -q 'updates its state in .Vault.withdraw' "$GITHUB_STEP_SUMMARY"
    jq -e 'any(.runs[0].results[]; .ruleId == "reentrancy")' audit.sarif
    run -0 step 'Gate on new findings'

    sed -i 's|owner = next;|&\n payable(next).send(1); // auditai-ignore unchecked_call: fine|' Vault.sol
    commit suppressed
    step Audit
    run -0 step 'Gate on new findings'
    FORK=true run -1 step 'Gate on new findings'
    contains "$output" Vault.setOwner
    grep -q Vault.setOwner "$GITHUB_STEP_SUMMARY"

    id=$(jq -r 'select(.suppression_reason == "fine").id' "$RUNNER_TEMP/audit.ndjson")
    sed -i 's|// auditai-ignore.*fine||' Vault.sol
    decide --decisions decisions.ndjson "$id" accepted
    git add decisions.ndjson
    commit decided
    run -0 step 'Gate on new findings'
    contains "$output" '1 accepted'
    FORK=true run -1 step 'Gate on new findings'
    requested 'length == 0'
}
