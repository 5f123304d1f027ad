#!/usr/bin/env bats
# Stages that die, signals, and places that cannot be written.
# shellcheck disable=SC2030,SC2031 # bats sets $status in each test's own shell

load common
load records

setup() {
    common_setup
    write_bank
    write_good_engine
    export AUDITAI_PATH=$PWD/swapped
    audit=(auditai detect --format ndjson --engines none --engine ./good Bank.sol)
}

kept_but_incomplete() {
    holds 'any(.description == "kept") and any(.state == "failed")'
    eventually is_tidy
}

@test "a stage that dies costs only its own work" {
    # shellcheck disable=SC2016
    for death in 'kill -KILL $$' 'exit 1' 'exit 3' 'true' 'head -n 1' 'head -c 200' 'echo junk'; do
        for stage in merge score refute verify; do
            program "swapped/$stage" "$death"
            run -3 --separate-stderr "${audit[@]}"
            holds "any(.description == \"kept\") and any(.family == \"$stage\" and .state == \"failed\")"
            rm "swapped/$stage"
        done
    done
    eventually is_tidy
}

@test "a stage that hangs is timed out" {
    program swapped/score 'sleep 600'
    run -3 --separate-stderr "${audit[@]}" --timeout 3
    contains "${stderr?}" 'score timed out after 3 s'
    kept_but_incomplete
}

@test "the death of targets, fan-out or report is never a clean audit" {
    for stage in targets fan-out report; do
        # shellcheck disable=SC2016
        program "swapped/$stage" 'kill -KILL $$'
        run -3 "${audit[@]}"
        contains "$output" incomplete
        rm "swapped/$stage"
    done
}

@test "in a user's own pipe, a stream that is cut anywhere is not clean" {
    auditai targets Bank.sol | auditai fan-out ./good './good | sed s/good/also/' | auditai merge >whole
    run -0 auditai report <whole
    for ((count = 0; count < $(wc -l <whole); count++)); do
        run -3 bash -c "head -n $count whole | auditai score | auditai report"
    done
    run -3 bash -c 'head -c -20 whole | auditai score | auditai report'
    contains "$output" incomplete
}

@test "in a user's own pipe, an engine that is killed between two targets is not clean" {
    echo 'pragma solidity 0.7.6; contract Later {}' >Later.sol
    program stuck/solc-0.7.6 'touch "'"$PWD"'/hanging"; exec sleep 60'
    run -0 targets "$SAMPLE"
    { echo "$output" && targets --solc "$PWD/stuck/solc-0.7.6" Later.sol; } >both
    run-rules <both >found 3>&- &
    eventually test -e hanging
    eventually grep -q reentrancy found
    kill -KILL $!
    run -3 auditai report <found
}

# interrupt SIGNAL WHOM CODE: signals the audit, or with "-" its group, once ./hanging appears.
interrupt() {
    rm -f hanging
    start "${audit[@]}" "${@:4}"
    eventually test -e hanging
    kill -s "$1" -- "$2${job?}"
    finish
    [ "$status" -eq "$3" ]
    contains "$stderr" interrupted
}

@test "Ctrl-C and SIGTERM during an engine keep the others' findings" {
    program slow 'until [ -e heard ]; do sleep 0.05; done; sleep 0.3; mktemp >hanging; sleep 600'
    for how in 'INT - 130' 'TERM - 143' 'HUP - 129'; do
        rm -f heard
        # shellcheck disable=SC2086
        interrupt $how --engine ./slow --engine './good; touch heard'
        kept_but_incomplete
        holds 'any(.confidence > 0)'
    done
    interrupt TERM '' 143 --engine ./slow
    kept_but_incomplete
}

@test "Ctrl-C and SIGTERM during any stage keep the findings" {
    for stage in merge refute verify; do
        program "swapped/$stage" 'touch hanging; sleep 600'
        interrupt INT - 130
        kept_but_incomplete
        interrupt TERM '' 143
        kept_but_incomplete
        rm "swapped/$stage"
    done
}

@test "Ctrl-C and SIGTERM while the targets are sought, or the report is written" {
    for stage in targets report; do
        program "swapped/$stage" 'touch hanging; exec sleep 600'
        interrupt INT - 130
        eventually is_tidy
        interrupt TERM '' 143
        eventually is_tidy
        rm "swapped/$stage"
    done
}

@test "a second signal does not wait for the report" {
    program swapped/report 'touch hanging; sleep 8; touch waited'
    start "${audit[@]}"
    eventually test -e hanging
    while kill -TERM "${job?}" 2>/dev/null; do sleep 0.1; done
    finish
    [ "$status" -eq 143 ]
    eventually is_tidy
    [ ! -e waited ]
}

@test "the engines of an audit that is killed do not run on" {
    start "${audit[@]}" --engine 'touch hanging; sleep 600'
    eventually test -e hanging
    kill -KILL "$job"
    eventually is_tidy
}

@test "a full disk under the report is an error" {
    run -3 bash -c '"$@" >/dev/full' - "${audit[@]}"
    contains "$output" 'No space left'
    eventually is_tidy
}

@test "a cache that cannot be written costs one warning" {
    touch file
    AUDITAI_CACHE=$PWD/file/cache run -0 --separate-stderr auditai detect --format ndjson Bank.sol
    [ "$(grep -c 'without the cache' <<<"$stderr")" -eq 1 ]
    holds 'any(.family == "slither" and .state == "ok")'
    is_tidy
}

@test "a disk that fills up under the cache costs only the cache" {
    run -0 --separate-stderr bash -c 'trap "" XFSZ; ulimit -f 64; exec "$@"' - \
        env AUDITAI_CACHE="$PWD/small" auditai detect --engines rules --format ndjson "$SAMPLE"
    contains "$stderr" 'going on without the cache'
    holds 'any(.type == "reentrancy") and all(.state != "failed")'
    is_tidy
}
