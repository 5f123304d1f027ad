#!/usr/bin/env bats
# The whole pipeline, with the real engines.

load common
load records

setup() {
    common_setup
    cp "$SAMPLE" Bank.sol
}

families_are() {
    holds "map(select(.kind == \"status\" and .votes != false).family) | sort == $1"
}

@test "the five bugs of the sample are found offline, and the audit is complete" {
    run -0 --separate-stderr auditai detect --format ndjson Bank.sol
    meets_schema
    holds '[.[] | select(.kind == "finding" and .verified != false and
            (.impact | IN("medium", "high", "critical"))) | "\(.type) \(.location.function)"] |
        contains(["reentrancy withdraw", "access_control setOwner", "integer_overflow move",
                  "oracle_manipulation borrow", "front_running sellCollateral"])'
    holds 'map(select(.kind == "status") | {(.family): .state}) | add | contains({slither: "ok",
        aderyn: "ok", rules: "ok", rag: "ok", mimo: "skipped", ba: "skipped", ta: "skipped"})'
    holds 'any(.type == "reentrancy" and (.families // [] | contains(["rules", "slither"])) and
        (.rag_sources | length) > 0)'
    [ "$(ls -A)" = Bank.sol ]
    is_tidy
}

@test "a warm run, and one with --no-cache, give exactly the same stream" {
    auditai detect --format ndjson Bank.sol >first
    auditai detect --format ndjson Bank.sol | cmp - first
    AUDITAI_CACHE=$PWD/unused auditai detect --no-cache --format ndjson Bank.sol | cmp - first
    [ ! -e unused ]
    is_tidy
}

@test "--fail-on gates, and 3 wins over 1" {
    run -1 auditai detect --fail-on high Bank.sol
    run -3 auditai detect --fail-on=high --engine false Bank.sol
    contains "$output" Reentrancy
    contains "$output" incomplete
}

@test "--engines, --strategy and --multi-expert choose the families" {
    run -0 auditai detect --format ndjson --engines slither,aderyn Bank.sol
    families_are '["aderyn", "slither"]'
    run -0 auditai detect --format ndjson --engines rules,ba,ta --strategy ta --multi-expert Bank.sol
    families_are '["expert1", "expert2", "rules", "ta", "triager"]'
    run -0 auditai detect --format ndjson --engines rules,expert2 Bank.sol
    families_are '["expert2", "rules"]'
}

@test "a run in which every engine is skipped is not clean" {
    run -3 auditai detect --engines mimo Bank.sol
}

@test "--engine adds a command or a path, and its family joins the count" {
    write_good_engine
    mv good "my engine"
    run -0 auditai detect --format ndjson --engines none --engine './my engine' Bank.sol
    holds 'any(.families == ["good"] and .confidence == 0.111)'
}

@test "AUDITAI_PATH swaps a stage or an engine" {
    write_good_engine
    program mine/score "jq -c 'if .kind == \"finding\" then .confidence = 0.5 else . end'"
    mv good mine/run-slither
    AUDITAI_PATH=/nowhere:mine run -0 auditai detect --format ndjson --engines slither Bank.sol
    holds 'any(.family == "good" and .confidence == 0.5)'
}

@test "a copy of detect with the manual's filter keeps every option, and can serve a batch" {
    write_good_engine
    mkdir mine
    filter=$(grep '^guard --finish -- jq' "$ROOT/man/auditai-supervise.1")
    sed "/finish score/a ${filter/timestamp_dependence/reentrancy}" "$(auditai --exec-path)/detect" >mine/detect
    chmod +x mine/detect
    audit=(--format=ndjson --engines none --engine ./good --fail-on high Bank.sol)
    run -1 --separate-stderr auditai detect "${audit[@]}" --no-refute
    holds 'all(.family != "refute") and any(.family == "verify")'
    run -0 mine/detect "${audit[@]}"
    holds 'any(.family == "good" and .state == "ok") and all(.kind != "finding")'
    AUDITAI_PATH=mine run -0 auditai batch "${audit[@]}"
    run -2 mine/detect --bogus
    is_tidy
}

@test "a pipeline that is called by its path uses its own commands, whatever else is on PATH" {
    write_good_engine
    own=$(auditai --exec-path)
    program other/auditai 'echo /nowhere'
    for pipeline in detect batch; do
        PATH=$PWD/other:$PATH run -1 "$own/$pipeline" --engines none --engine ./good --fail-on high Bank.sol
    done
    PATH=$PWD/other:$PATH run -0 "$own/multi-expert" Bank.sol
    # A copy may lie in the audited project, whose programs are never run.
    cp "$own/detect" other/my-audit
    run -0 other/my-audit --version
}

@test "an option's value reaches its stage whole, and may be a pipe" {
    write_good_engine
    audit=(auditai detect --engines none --engine ./good --no-refute --fail-on high)
    name=$'it\'s #1 "$HOME"\n\xff.ndjson'
    run -1 "${audit[@]}" "-o$name" Bank.sol
    run -0 "${audit[@]}" --baseline <(cat "$name") --targets <(auditai targets Bank.sol)
    run -0 "${audit[@]}" --baseline="$name" --engine 'env >told; ./good' --max-steps=9 --accept-gaps Bank.sol
    grep -x AUDITAI_MAX_STEPS=9 told
    grep -x AUDITAI_ACCEPT_GAPS=1 told
}

@test "a closed standard stream, or an empty --targets, does not stop an audit" {
    write_good_engine
    words='--engines none --engine ./good --no-refute --fail-on high Bank.sol'
    run -1 bash -c "auditai detect $words --targets= <&-"
    run -1 bash -c "auditai batch $words -o report <&- >&- 2>&-"
    contains "$(<report)" Reentrancy
    run -3 bash -c "auditai detect $words >&-"
}

@test "unusable input gets one sentence and exit 2" {
    mkdir empty
    echo 'Dear reader' >notes.txt
    for path in missing.sol empty notes.txt; do
        run -2 auditai detect "$path"
        [ ${#lines[@]} -eq 1 ]
        contains "$output" "$path"
    done
}

@test "a bad path does not stop the others, and is not forgotten" {
    run -2 auditai detect --engines rules missing.sol Bank.sol
    contains "$output" Reentrancy
    contains "$output" incomplete
}

@test "a syntax error is named once, with its line" {
    printf 'pragma solidity ^0.8.0;\ncontract C {\n  uint x = ;\n}\n' >Broken.sol
    run -3 auditai detect Broken.sol
    [ "$(grep -c 'Broken.sol:3' <<<"$output")" -eq 1 ]
    lacks "${output,,}" 'no findings'
}

@test "wrong usage is refused before any engine runs" {
    for words in --bogus '--format pdf' '--fail-on grave' '--engines slithr' '--strategy both' \
        '--timeout soon' '--baseline missing' '--max-cost -1' '--knowledge missing' '--remap x' \
        '--types bogus' '--max-steps 0' '--max-steps 1.5' '--evm-version mars' --all=1 --solc \
        --resume -j2; do
        # shellcheck disable=SC2086
        run -2 auditai detect --engine 'touch ran' Bank.sol $words
        [ ! -e ran ]
    done
    AUDITAI_API_BASE=http://127.0.0.1:1/v1 AUDITAI_CONTEXT_TOKENS=32k run -2 auditai detect --engine 'touch ran' Bank.sol
    [ ! -e ran ]
    jq -Rs '{sources: {"Bank.sol": {content: .}}}' Bank.sol >saved.json
    run -2 auditai detect saved.json -o ./saved.json
    jq -e .sources saved.json
    run -2 auditai detect
    run -2 auditai Bank.sol
}

@test "a path is only ever a path" {
    # shellcheck disable=SC2016
    for name in '-x.sol' 'a b'\''c" $(touch hit) {}.sol' '合约.sol'; do
        cp -- Bank.sol "$name"
        LC_ALL=C run -0 auditai detect --engines rules --format ndjson -- "$name"
        # shellcheck disable=SC2016
        holds 'any(.location.file == $name and .type == "reentrancy")' --arg name "$name"
    done
    [ ! -e hit ]
}

@test "it works under find and xargs -P, and | head ends quietly" {
    for i in 1 2 3; do cp Bank.sol "Copy $i.sol"; done
    output=$(find . -name '*.sol' -print0 | xargs -0 -P4 -n1 auditai detect --engines rules --format ndjson)
    holds 'map(select(.kind == "target")) | length == 4'
    run -0 --separate-stderr bash -c 'auditai detect --format ndjson Bank.sol | head -c 1'
    [ -z "${stderr?}" ]
    eventually is_tidy
}

@test "a terminal is shown which engines are still running" {
    write_good_engine
    run -0 script -qec "auditai detect --engines none --engine 'sleep 3; ./good' Bank.sol" /dev/null
    contains "$output" 'still running: sleep'
}

@test "the cache can be measured and cleared, and only our files go" {
    export AUDITAI_CACHE=$PWD/cache
    auditai detect --engines rules Bank.sol
    touch cache/theirs
    [ -n "$(ls cache/entries)" ]
    contains "$(auditai cache)" "of 2048 MiB in $PWD/cache"
    auditai cache clear
    [ ! -e cache/entries ]
    [ -e cache/theirs ]
}
