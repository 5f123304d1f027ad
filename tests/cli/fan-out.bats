#!/usr/bin/env bats

load common
load records

setup() {
    common_setup
    write_bank
    write_good_engine
    auditai targets Bank.sol >one
}

# survives BODY REASON: an engine that does BODY fails for REASON, and ./good is not harmed.
survives() {
    program bad "$1"
    run -3 --separate-stderr auditai fan-out ./bad ./good <one
    meets_schema
    holds 'any(.description == "kept") and any(.family == "good" and .state == "ok")'
    # shellcheck disable=SC2016
    holds 'map(select(.engine == "./bad")) | length == 1 and .[0].state == "failed" and
        (.[0].reason | contains($reason))' --arg reason "$2"
    contains "${stderr?}" "$2"
    is_tidy
}

@test "engines run at the same time" {
    mkfifo meeting
    run -0 auditai fan-out 'echo >meeting; ./good' 'cat meeting; ./good' <one
    holds 'map(.kind) | .[0] == "target" and sort == ["finding", "finding", "status", "status", "target"]'
}

@test "long lines never interleave" {
    for letter in a b c d; do
        finding "$letter" odd low 6 '.description = .family * 300000' | tee "$letter" >/dev/null
    done
    auditai fan-out 'cat a a a' 'cat b b b' 'cat c c c' 'cat d d d' <one >out
    jq -es 'map(select(.kind == "finding") | .description == .family * 300000) | length == 12 and all' out
}

@test "commands that share one pipe keep their lines whole" {
    finding mine odd low 6 '.description = ("x" * 300000)' >in
    seq 8 | xargs -P8 -I{} sh -c 'auditai score <in' | { sleep 0.5 && jq -es 'length == 8'; }
}

@test "no pipe deadlocks, whether an engine reads late or never" {
    jq -cn 'range(3000) | {kind: "target", target: "\(.)", files: ["x" * 100]}' >many
    jq -c '{kind: "status", target, family: "deaf", state: "ok"}' many >statuses
    auditai fan-out 'cat statuses' 'cat statuses; cat >/dev/null' ./good <many >out
    [ "$(grep -c '"status"' out)" -eq 9000 ]
}

@test "an engine that crashes" {
    # shellcheck disable=SC2016
    survives 'kill -SEGV $$' 'signal 11'
}

@test "an engine that is killed, leaving a child and a temporary file" {
    # shellcheck disable=SC2016
    survives 'mktemp >/dev/null; sleep 600 & kill -KILL $$' 'was killed (out of memory?)'
}

@test "an engine that runs out of memory" {
    survives 'ulimit -v 50000; exec tail /dev/zero' 'exited with code 1'
}

@test "an engine that hangs, and ignores being told to stop" {
    AUDITAI_TIMEOUT=3 survives "trap '' TERM; sleep 600" 'timed out after 3 s'
}

@test "an engine that prints junk, even if it then says ok" {
    survives 'echo Traceback; ./good | sed s/good/bad/' 'junk on line 1'
    holds 'any(.family == "bad" and .kind == "finding")'
}

@test "an engine that prints half a line" {
    survives "printf '{\"kind\":\"fin'" 'junk on line 1'
}

@test "an engine that prints without end" {
    survives 'exec yes' 'was stopped'
    survives 'exec cat /dev/zero' 'longer than the limit'
}

@test "an engine that says ok and then fails" {
    survives './good | sed s/good/bad/; exit 9' 'exited with code 9'
}

@test "an engine that says nothing" {
    survives true 'ended without a status'
}

@test "an engine that does not exist" {
    run -3 --separate-stderr auditai fan-out no-such-engine <one
    holds '.[1] | .family == "no-such-engine" and .state == "failed"'
}

@test "an engine that only prints findings is complete" {
    run -0 auditai fan-out './good | head -n 1' <one
    holds '.[2] | .family == "good" and .state == "ok"'
}

@test "an engine that dies keeps the targets that it finished" {
    write_bank Second.sol
    auditai targets Second.sol >>one
    run -3 --separate-stderr auditai fan-out 'head -n 1 | ./good; exit 1' <one
    holds 'map(select(.state) | [.target, .state]) | sort == [["Bank.sol", "ok"], ["Second.sol", "failed"]]'
}

@test "a program in the audited folder never stands in for an engine" {
    program run-mine 'touch obeyed'
    AUDITAI_PATH=: run -3 auditai fan-out run-mine <one
    [ ! -e obeyed ]
}

@test "no targets or no engines is an error" {
    run -2 auditai fan-out ./good </dev/null
    run -2 auditai fan-out <one
}
