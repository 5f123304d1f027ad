#!/usr/bin/env bats
# Baselines, auditai-ignore comments, and the workflow in auditai-ci(7).

load common
load report

# An engine that reports each `.send(` in the files, as the family $FAMILY and with $IMPACT.
sends() {
    grep -Hn '\.send(' "$@" | jq -Rc 'split(":") | {kind: "finding", target: .[0], check: "send",
        family: (env.FAMILY // "mine"), type: "unchecked_call", impact: (env.IMPACT // "medium"),
        location: {file: .[0], line: (.[1] | tonumber)}, description: "unchecked"}'
    for file; do ended ok "${FAMILY:-mine}" "$file"; done
}

gate() {
    merge | report --baseline "$BATS_TEST_TMPDIR/work/base" --fail-on low "$@"
}

@test "a baseline survives moved lines, edits elsewhere and another checkout" {
    sends Vault.sol | merge >base
    mkdir -p ../other/checkout
    sed -e '3a\\n\n' -e 's/not sent/failed/; s/second/other/g; s/^    /\t/' Vault.sol >../other/checkout/Vault.sol
    cd ../other
    run -0 gate < <(sends checkout/Vault.sol)
    contains "$output" 'No new findings'
    contains "$output" '1 known from the baseline'
    run -0 gate --format ndjson < <(sends "$PWD/checkout/Vault.sol")
    meets_schema
    holds 'map(select(.kind == "finding").known) == [true]'
}

@test "a bug in another function is new, and only it is shown" {
    sends Vault.sol | merge >base
    sed -i 's/owner = next;/payable(next).send(1);/' Vault.sol
    run -1 gate < <(sends Vault.sol)
    contains "$output" '1 new finding in'
    contains "$output" Vault.setOwner
    lacks "$output" Vault.pay
}

@test "a second bug of a type in a known function is new, merged or not; fixing one is not" {
    sends Vault.sol | merge >base
    run -0 report --baseline base --fail-on low < <(sends Vault.sol)
    sed -i '21a first.send(2);' Vault.sol
    run -1 gate < <(sends Vault.sol)
    run -1 report --baseline base --fail-on low < <(sends Vault.sol)
    sed -i '20,21d' Vault.sol
    run -0 gate < <(sends Vault.sol)
}

@test "more agreement is not news, but a silent engine's other line is" {
    { sends Vault.sol && ended ok rules && ended ok mimo; } | merge >base
    run -0 gate < <(sends Vault.sol && FAMILY=rules sends Vault.sol)
    run -0 gate < <(sends Vault.sol && finding unchecked_call medium 19 newcomer)
    run -0 gate < <(sends Vault.sol && finding unchecked_call medium 19 mimo)
    run -1 gate < <(sends Vault.sol && finding unchecked_call medium 19 rules)
}

@test "a finding that got worse, or is no longer refuted, is new" {
    IMPACT=low sends Vault.sol | merge >base
    run -1 gate < <(sends Vault.sol)
    sends Vault.sol | merge | jq -c '.verified = false' >base
    run -1 gate < <(sends Vault.sol)
}

@test "a known file does not excuse its copy in another project" {
    mkdir a z
    cp Vault.sol a
    cp Vault.sol z
    sends z/Vault.sol | merge >base
    run -1 gate < <(sends a/Vault.sol z/Vault.sol)
    contains "$output" a/Vault.sol:20
    lacks "$output" z/Vault.sol:20
}

@test "a baseline works as people save it" {
    sends Vault.sol | merge >now
    for saver in 'jq .' 'jq -s .' 'jq -sc .' 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' \
        'iconv -t UTF-16' 'head -c -1' 'report --format json' 'report --format ndjson --baseline now'; do
        $saver <now >base
        run -0 gate <now
    done
    run -0 report --fail-on low --baseline <(cat now) now
    run -0 bash -c 'exec 5< <(cat now); report --check --baseline /dev/fd/5 &&
        report --fail-on low --baseline /dev/fd/5 now'
    run -0 gate -o base --format ndjson <now
    run -0 gate <now
    : >base
    run -1 gate <now
}

@test "what is no baseline is refused with the cause" {
    sends Vault.sol >base
    run -2 gate <audit.ndjson
    contains "$output" 'has not been through merge'
    report --format sarif audit.ndjson >base
    run -2 gate <audit.ndjson
    contains "$output" 'this is SARIF'
    { head -n 3 audit.ndjson && echo '<<<<<<< HEAD'; } >base
    run -2 gate <audit.ndjson
    contains "$output" 'line 4'
}

@test "a comment suppresses its type at its place, is counted, and yields to --no-ignore" {
    sed -i '19i // auditai-ignore unchecked_call: tips may fail' Vault.sol
    { sends Vault.sol && finding reentrancy low 21; } | merge >now
    run -0 report --fail-on medium now
    contains "$output" '1 finding in Vault.sol: 1 low'
    contains "$output" '1 suppressed'
    run -1 report --fail-on medium --no-ignore now
    report -o marked.ndjson now
    rm Vault.sol
    run -0 report --all --fail-on medium marked.ndjson
    contains "$output" 'suppressed: tips may fail'
    run -1 report --fail-on medium --no-ignore marked.ndjson
}

@test "a comment on one bug does not hide the next, but serves for all engines" {
    sed -i '20s|$| // auditai-ignore unchecked_call: a tip|' Vault.sol
    run -1 report --fail-on low < <(sends Vault.sol | merge)
    contains "$output" 'Vault.sol:20: line 21 has this finding too'
    sed -i '21s|$| // auditai-ignore unchecked_call: a tip|' Vault.sol
    run -0 report --fail-on low < <({ sends Vault.sol && finding unchecked_call high 19 mimo; } | merge)
}

@test "a comment can name any type that an engine uses" {
    sed -i '16s|$| // auditai-ignore My-own.check: fine|' Vault.sol
    run -0 report --fail-on low < <(finding My-own.check high 16 && ended ok)
}

@test "a comment without a reason or a known type has no effect, and says so" {
    sed -i '19i // auditai-ignore unchecked_call' Vault.sol
    run -1 report --fail-on low < <(sends Vault.sol)
    contains "$output" 'Vault.sol:19: this comment has no effect'
    sed -i '19s/unchecked_call/uncheked_call: a typo/' Vault.sol
    cp Vault.sol Typo.sol
    run -1 report --fail-on low < <(sends Typo.sol)
    contains "$output" 'no finding has the type uncheked_call'
}

# step NAME: runs that step of the manual's workflow, as GitHub would.
step() {
    "$ROOT/tests/lint-workflow" --print | awk -v name="- name: $1" '
        /^ +- / { inside = substr($0, index($0, "-")) == name; running = 0 }
        running { print }
        inside && sub(/^ +run: \|?/, "") { running = 1; print }' >"$RUNNER_TEMP/step"
    grep -q auditai "$RUNNER_TEMP/step" && bash -e "$RUNNER_TEMP/step"
}

@test "the manual's workflow passes old findings, stops new ones, and distrusts a fork's comments" {
    export RUNNER_TEMP=$TMPDIR GITHUB_STEP_SUMMARY=$TMPDIR/summary FORK=false BASE
    commit() { git -c user.name=test -c user.email=test@example.invalid commit -qam "$1"; }
    git init -q
    git add Vault.sol
    commit base
    BASE=$(git rev-parse HEAD)

    sed -i '3a // a harmless line' Vault.sol
    commit harmless
    step Audit
    step Report
    grep -q 'Reentrancy in Vault.withdraw' "$GITHUB_STEP_SUMMARY"
    jq -e 'any(.runs[0].results[]; .ruleId == "reentrancy")' audit.sarif
    run -0 step 'Gate on new findings'

    sed -i 's|owner = next;|&\n payable(next).send(1); // auditai-ignore unchecked_call: fine|' Vault.sol
    commit suppressed
    step Audit
    run -0 step 'Gate on new findings'
    FORK=true run -1 step 'Gate on new findings'
    contains "$output" Vault.setOwner
}
