#!/usr/bin/env bats
# The compiler, Slither and Aderyn when things go wrong. No failure is cached or leaves anything.
# shellcheck disable=SC2016 # the fakes' own variables

load common
load records
load engines

VAULT=$FIXTURES/engines/Vault.sol

# Accepts one request on a worker's socket, and answers with its argument.
ANSWER="exec '$REAL_NODE' -e 'require(\"net\").createServer({allowHalfOpen: true}, (client) =>
    client.resume().on(\"end\", () => client.end(process.argv[1], process.exit))).listen({fd: 0})'"

# fails_as ENGINE PART: and is tidy about it.
fails_as() {
    run -3 --separate-stderr "$1" "$VAULT"
    concludes failed "$2"
    contains "${stderr?}" "$2"
    leaves_nothing
}

@test "a native compiler that hangs, is killed, runs out of memory or prints half a line" {
    native_solc bin/solc 0.8.20 'sleep 600 & wait'
    AUDITAI_TIMEOUT=2 fails_as run-aderyn 'solc 0.8.20 timed out after 2 s'
    native_solc bin/solc 0.8.20 'kill -KILL $$'
    fails_as run-aderyn 'solc 0.8.20 was killed (out of memory?)'
    native_solc bin/solc 0.8.20 'echo std::bad_alloc >&2; exit 1'
    fails_as run-aderyn 'std::bad_alloc'
    native_solc bin/solc 0.8.20 "printf %s '{\"sources\":{\"Vault.sol\":{\"ast\":{\"a\":{\"b\":{\"c\":{}}}'"
    fails_as run-aderyn 'solc 0.8.20 gave an unreadable answer'
}

@test "solc-js that hangs, is killed, runs out of memory or prints half a line" {
    auditai setup --solc "$(newest_solc)"
    program bin/node 'sleep 600 & wait'
    AUDITAI_TIMEOUT=1 fails_as run-slither 'timed out after 1 s'
    program bin/node 'kill -KILL $$'
    fails_as run-slither 'was killed (out of memory?)'
    program bin/node "ulimit -c 0; exec '$REAL_NODE' --max-old-space-size=8 -e 'for (all = [];;) all.push({})'"
    fails_as run-slither 'out of memory'
    program bin/node "$ANSWER '{\"sources\":'"
    fails_as run-slither 'ended in the middle of its work'
    rm bin/node
    run -0 --separate-stderr run-slither "$VAULT"
}

@test "Slither that hangs, is killed or prints half a line" {
    run -0 run-aderyn "$VAULT"
    fake_slither 'sleep 600 & wait'
    AUDITAI_TOOLS=$PWD/tools AUDITAI_TIMEOUT=1 fails_as run-slither 'Slither timed out after 1 s'
    fake_slither 'kill -KILL $$'
    AUDITAI_TOOLS=$PWD/tools fails_as run-slither 'Slither was killed (out of memory?)'
    fake_slither "$ANSWER '{\"results\":['"
    AUDITAI_TOOLS=$PWD/tools fails_as run-slither 'Slither ended in the middle of its work'
    fake_slither "$ANSWER 'junk"$'\n'"'"
    AUDITAI_TOOLS=$PWD/tools fails_as run-slither 'Slither gave an unreadable answer'
    run -0 --separate-stderr run-slither "$VAULT"
}

@test "the real Slither, out of memory" {
    "$ROOT/tests/bench/make-project" project 4 200
    fake_slither "ulimit -d 90000; exec $(echo "$AUDITAI_TOOLS"/slither-*/venv/bin/python) \"\$@\""
    AUDITAI_TOOLS=$PWD/tools run -3 --separate-stderr run-slither project
    concludes partial 'out of memory' Pool004.sol
    [[ $output != *AUDITAI_SLITHER_MEMORY* ]]
    leaves_nothing
}

@test "under a limit on address space, solc-js compiles, or else the limit is blamed" {
    local flag=--disable-wasm-trap-handler
    auditai setup --solc "$(newest_solc)"
    echo 'Object.defineProperty(process, "allowedNodeEnvironmentFlags", {value: new Set()})' >old.js
    program limited 'ulimit -v 4000000; exec "$@"'
    program bin/node "exec '$PWD/limited' '$REAL_NODE' --require '$PWD/old.js' \"\$@\""
    fails_as run-aderyn '(ulimit -v) is too low for this Node.js; lift it'
    if "$REAL_NODE" "$flag" -e 0; then
        program bin/node "exec '$PWD/limited' '$REAL_NODE' \"\$@\""
        run -0 --separate-stderr run-aderyn "$VAULT"
        leaves_nothing
    fi
}

@test "Aderyn that hangs, is killed, panics or writes half a report" {
    run -0 run-slither "$VAULT"
    program bin/aderyn 'sleep 600 & wait'
    AUDITAI_TIMEOUT=1 fails_as run-aderyn 'Aderyn timed out after 1 s'
    program bin/aderyn 'kill -KILL $$'
    fails_as run-aderyn 'Aderyn was killed (out of memory?)'
    program bin/aderyn 'printf "thread panicked at aderyn_core/a.rs:1:1:\nno node\nnote: advice\n" >&2; exit 101'
    fails_as run-aderyn 'no node'
    program bin/aderyn 'echo "{\"high_issues\":" >"${@: -1}"'
    fails_as run-aderyn 'Aderyn wrote an unreadable report'
    program bin/aderyn 'exit 0'
    fails_as run-aderyn 'Aderyn wrote no report'
}

@test "SIGTERM ends the worker that is busy for us, shared or not" {
    local workers
    auditai setup --solc "$(newest_solc)"
    program bin/node "touch '$PWD/started'; sleep 600 & wait"
    for workers in '' "$PWD/workers"; do
        mkdir -p workers
        AUDITAI_WORKERS=$workers start run-aderyn "$VAULT"
        eventually rm started
        sleep 0.2
        kill -TERM "${job?}"
        finish
        [ "$status" -eq 143 ]
        eventually nothing_runs_in "$PWD/workers"
        leaves_nothing
    done
}

@test "a worker does not outlive a killed engine" {
    auditai setup --solc "$(newest_solc)"
    program bin/node "touch '$PWD/started'; exec sleep 600"
    start run-slither "$VAULT"
    eventually rm started
    kill -KILL "$job"
    finish
    eventually nothing_runs_in "$TMPDIR"
}

@test "a shared worker that was killed while idle is replaced" {
    export AUDITAI_WORKERS=$TMPDIR/workers
    mkdir "$AUDITAI_WORKERS"
    run-slither "$SAMPLE" >/dev/null
    processes_in "$AUDITAI_WORKERS" | xargs kill -KILL
    eventually nothing_runs_in "$AUDITAI_WORKERS"
    run -0 --separate-stderr run-slither "$VAULT"
    rm -r "$AUDITAI_WORKERS"
    leaves_nothing
}

@test "corrupt and half-written cache entries are made again" {
    local entry damage
    run -0 --separate-stderr run-slither "$VAULT"
    local cold=$output
    for damage in 'truncate -s 100' 'sed -i s/reentrancy-eth/reentrancy-xyz/;s/Vault/Fault/'; do
        for entry in "$AUDITAI_CACHE"/entries/*; do $damage "$entry"; done
        run -0 --separate-stderr run-slither "$VAULT"
        [ "$output" = "$cold" ]
    done
}

@test "a home that cannot be written costs only the cache" {
    : >file
    HOME=$PWD/file/home AUDITAI_CACHE='' XDG_CACHE_HOME='' run -0 --separate-stderr \
        detect --engines slither,aderyn --format ndjson "$VAULT"
    holds 'any(.type == "reentrancy") and any(.families // [] | index("aderyn"))'
    contains "$stderr" 'without the cache'
}

@test "sixteen runs on one cold cache compile once and agree" {
    watch_node
    seq 16 | xargs -P 16 -I '{}' sh -c 'run-aderyn "$0" >out.{}' "$VAULT"
    [ "$(wc -l <starts)" -eq 1 ]
    [ "$(cksum out.* | cut -d ' ' -f 1 | uniq -c | awk '{ print $1 }')" = 16 ]
    output=$(<out.1)
    concludes ok
    leaves_nothing
}

@test "a batch on warm workers gives the findings of cold audits, and its workers are gone when it ends" {
    local cold
    cold=$(detect --engines slither,aderyn --no-cache --format ndjson "$SAMPLE" "$VAULT")
    watch_node
    batch --engines slither,aderyn --jobs 1 --format ndjson "$SAMPLE" "$VAULT" >warm
    run -1 pgrep -f "$TMPDIR/.*[.]socket"
    [ "$(wc -l <starts)" -eq 1 ]
    grep -q reentrancy-eth warm
    diff <(grep '"kind":"finding"' <<<"$cold" | sort) <(grep '"kind":"finding"' warm | sort)
    leaves_nothing
}

@test "an interrupted batch ends a worker that is still loading" {
    fake_slither "touch '$PWD/loading'; exec sleep 600"
    program bin/node 'exec sleep 600'
    AUDITAI_TOOLS=$PWD/tools start batch --engines slither "$VAULT"
    eventually rm loading
    kill -TERM -- "-$job"
    finish
    [ "$status" -eq 143 ]
    nothing_runs_in "$TMPDIR"
    leaves_nothing
}
