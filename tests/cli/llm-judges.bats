# The triager and the verifier, alone and in the whole audit.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables, bats' subshells and $stderr

load common
load llm

# finding FAMILY TYPE LINE [MORE]: prints a finding on Bank.sol, with more fields as a jq object.
finding() {
    jq -nc "{kind: \"finding\", target: \"Bank.sol\", family: \"$1\", type: \"$2\", impact: \"high\",
        location: {file: \"Bank.sol\", line: $3}, description: \"Said by $1 of line $3.\"} + ${4-null}"
}

finished() {
    printf '{"kind":"status","target":"Bank.sol","family":"%s","state":"ok"}\n' "$@"
}

script_experts() {
    script "$@" "{when: \"systematic expert\", delay: 0.5, content: {findings: [$REENTRANCY]}}" \
        "{when: \"economic expert\", delay: 0.5, content: {findings: [$OPEN_SETTER]}}"
}

@test "the triager confirms, rejects or leaves each finding, and deletes none" {
    { targets Bank.sol && finding expert2 access_control 56 && finding expert1 reentrancy 50 &&
        finding expert1 integer_overflow 61 && finding expert2 front_running 85 &&
        finding slither reentrancy 50 && finished expert1 expert2 && echo '{"kind":"memo"}'; } >stream
    script '{content: {verdicts: [{finding: "#2", verdict: "False Positive", reason: "Line 3."},
        {finding: 1, verdict: "confirmed"}, {finding: 3, verdict: "uncertain"}, {finding: 99, verdict: "rejected"}]}}'
    run -0 llm-triage <stream
    meets_schema
    finds 'map([.family, .location.line, .verified]) == [["expert2", 56, false], ["expert1", 50, null],
        ["expert1", 61, null], ["expert2", 85, null], ["slither", 50, null], ["triager", 50, null]]'
    finds '.[0].verification_reason == "triager: Line 3."'
    holds '.[0].kind == "target" and any(.kind == "memo") and (.[-3:] | all(.kind == "status"))'
    ends_as triager ok
    requested 'length == 1 and (.[0].prompt | contains("Finding 2: access_control")
        and contains("Said by expert2 of line 56.") and (contains("slither") | not))'

    tac stream | llm-triage
    requested 'length == 1'
}

@test "verdicts that contradict each other or count from 0 reject nothing" {
    { finding expert1 reentrancy 50 && finding expert1 access_control 56; } >stream
    for numbers in 1,1 0,1; do
        script "{content: {verdicts: ([$numbers] | [{finding: .[0], verdict: \"true_positive\"},
            {finding: .[1], verdict: \"false_positive\"}])}}"
        AUDITAI_MODEL=$numbers run -0 llm-triage <stream
        finds 'length == 2 and all(has("verified") | not)
            and all(.verification_reason == "triager: gave no verdict")'
    done
}

@test "a triage that fails or judges nothing is incomplete, rejects nothing and is not cached" {
    finding expert1 reentrancy 50 >stream
    rejection='verdicts: [{finding: 1, verdict: "false_positive"}]'
    for rule in '{content: {verdicts: []}}' "{content: {$rejection, error: {code: 500}}}" \
        "{content: {$rejection, notes: \"I cannot review this.\"}}" "{content: {$rejection}, finish: \"length\"}"; do
        script "$rule"
        run -3 --separate-stderr llm-triage <stream
        finds 'length == 1 and all(has("verified") | not)'
        requested 'length == 1'
    done
}

@test "many findings are triaged in batches, each with the part that shows its code" {
    many_functions Big 60 >Bank.sol
    finding expert1 integer_overflow 0 | jq -c '.location.line = range(5; 245; 4)
        | .description = "About step\((.location.line - 1) / 4)."' >stream
    AUDITAI_CONTEXT_TOKENS=4096 run -0 llm-triage <stream
    finds 'map(select(.family == "triager")) | length == 60'
    requested 'length > 2 and all(.prompt | [scan("About step(\\d+)")] - [scan("function stepBig(\\d+)")] == [])'
}

@test "multi-expert runs both experts at once, then the triager" {
    script_experts
    run -0 multi-expert Bank.sol
    meets_schema
    finds 'map([.family, .location.line]) | sort == [["expert1", 50], ["expert2", 56], ["triager", 50], ["triager", 56]]'
    holds 'length == 7 and (.[4:] | map([.family, .state]) | sort
        == [["expert1", "ok"], ["expert2", "ok"], ["triager", "ok"]])'
    requested 'map(.in_flight) == [1, 2, 1] and (map(.prompt | split("\nEND SOURCE")[0]) | unique | length) == 1'
    [ "$(targets Bank.sol | multi-expert | grep -c '"cached_requests":1')" = 3 ]
}

@test "multi-expert with nothing found, a failure, a dry run, a budget, a bad path or no endpoint" {
    run -0 multi-expert Bank.sol
    ends_as triager ok
    requested 'length == 2'

    export AUDITAI_MODEL=other AUDITAI_PRICES=0,0,1000 AUDITAI_OUTPUT_TOKENS=100
    script_experts
    run -3 --separate-stderr multi-expert --dry-run Bank.sol
    holds 'length == 3 and all(.state == "partial" and .usage.estimated and .usage.requests == 1)'
    run -3 --separate-stderr multi-expert --max-cost=0.25 Bank.sol
    ends_as triager failed --max-cost
    finds 'length == 2 and all(has("verified") | not)'
    [ -z "$(ls -A "$TMPDIR")" ]

    script '{status: 401}'
    AUDITAI_MODEL=third run -3 --separate-stderr multi-expert Bank.sol
    ends_as expert2 failed 401
    ends_as triager skipped 'no expert finished'
    run -2 multi-expert Missing.sol
    AUDITAI_API_BASE='' run -0 multi-expert Bank.sol
    holds 'length == 3 and all(.state == "skipped")'
}

@test "an interrupted multi-expert hands over the expert that had finished" {
    script_experts '{when: "economic expert", fault: "hang"}'
    for command in multi-expert 'detect --engines none --multi-expert --format ndjson'; do
        rm -rf "$AUDITAI_CACHE"
        # shellcheck disable=SC2086 # a command with its options
        auditai $command Bank.sol >out &
        eventually grep -rqs 'Clear it first' "$AUDITAI_CACHE"
        kill $!
        wait $! || true
        output=$(<out)
        finds 'map(.family) == ["expert1"]'
        ends_as expert2 failed interrupted
        [ -z "$(ls -A "$TMPDIR")" ]
    done
}

@test "only an explicit false positive rejects" {
    { finding slither reentrancy 50 && finished slither; } >stream
    while IFS='|' read -r rule code verified reason; do
        script "$rule"
        AUDITAI_MODEL=$rule AUDITAI_API_TIMEOUT=2 run -"$code" --separate-stderr verify <stream
        holds '.[0] | .verified == $verified and (.verification_reason | contains($reason))' \
            --argjson verified "$verified" --arg reason "$reason"
    done <<'END'
{content: {verdict: "false_positive", reason: "Locked."}}|0|false|Locked.
{content: "FALSE POSITIVE\nLocked."}|0|false|Locked.
{content: {verdict: "true_positive", reason: "Not a false_positive."}}|0|true|Not a false_positive.
{content: {verdict: "not a false positive", reason: "Real."}}|0|true|Real.
{content: {verdict: "uncertain", reason: "Unseen code."}}|0|true|uncertain: Unseen code.
{content: "This is not a false positive."}|0|true|This is not a false positive.
{content: "It might be a false positive."}|3|true|unreadable
{content: {verdict: "false_positive"}, finish: "length"}|3|true|cut off
{content: {verdict: "false_positive", error: {message: "no code"}}}|3|true|unreadable
{fault: "hang"}|3|true|timed out
{status: 401}|3|true|AUDITAI_API_KEY
END
}

@test "verify asks five at a time, and gives up on a server that is down" {
    for name in Bank{1..30}.sol; do
        echo "contract ${name%.sol} {}" >"$name"
        finding slither reentrancy 1 "{target: \"$name\", location: {file: \"$name\", line: 1}}"
    done >stream
    script '{status: 500}'
    AUDITAI_API_RETRIES=0 run -3 --separate-stderr verify <stream
    finds 'length == 30 and all(.verified and (.verification_reason | contains("HTTP 500")))'
    requested 'length < 10'
    script '{delay: 0.3}'
    run -0 verify <stream
    requested 'length == 30 and (map(.in_flight) | max) == 5'
}

@test "verify spends nothing on informational, refuted or invented findings, and keeps statuses last" {
    { targets Bank.sol && finished slither && finding slither naming 3 '{impact: "informational"}' &&
        finding slither reentrancy 45 '{verified: false, verification_reason: "No call."}' &&
        finding mimo reentrancy 46 '{grounded: false}' && finding slither reentrancy 50 '{extra: [1]}'; } >stream
    run -0 verify <stream
    meets_schema
    [ "$(sed -n 2,4p <<<"$output")" = "$(sed -n 3,5p stream)" ]
    holds '(.[4] | .verified and .verdict == "true_positive" and .extra == [1])
        and (.[5:] | map(.family)) == ["slither", "verify"] and last.votes == false'
    requested 'length == 1'
    verify --min-impact informational <stream
    requested 'length == 2'
    script
    AUDITAI_MODEL=other run -3 --separate-stderr verify --dry-run <stream
    holds '(.[4] | has("verified") | not) and last.usage.estimated and last.usage.requests == 1'
    requested 'length == 0'
}

@test "verify shows every claim and the knowledge attached, and cites it" {
    jq -nc '{kind: "context", target: "Bank.sol", type: "reentrancy", title: "T"}
        + ({id: "near", text: "Order of effects."}, {id: "far", text: "Token hooks."})' >stream
    finding mimo reentrancy 50 '{rag_sources: [{id: "near"}], sources: [("First.", "Second.")
        | {family: "mimo", line: 50, impact: "high", description: .}]}' >>stream
    run -0 verify <stream
    finds '.[0].cited == ["near"]'
    requested '.[0].prompt | contains("[near] T\nOrder of effects.") and contains("First.")
        and contains("Second.") and (contains("Token hooks") | not)'
}

@test "a finding's path cannot draw a file from outside the target into a prompt" {
    echo 'contract Private {}' >Private.sol
    run -3 --separate-stderr verify < <(finding own reentrancy 1 '{location: {file: "Private.sol", line: 1}}')
    finds '.[0].verified'
    ends_as verify failed 'not among the audited files'
    requested 'length == 0'
}

@test "without an endpoint verify copies the stream" {
    { targets Bank.sol && finding slither reentrancy 50 && finished slither; } >stream
    AUDITAI_API_BASE='' run -0 verify <stream
    [ "$(head -n 3 <<<"$output")" = "$(<stream)" ]
    ends_as verify skipped
}

@test "detect --multi-expert runs all eight families, retrieval and verification" {
    REENTRANCY+=' + {description: "Reentrancy: the state is updated after an external call. It checks the balance,
        pays out, and only then records the payment, so the fallback of the recipient drains it."}'
    invented="$OPEN_SETTER + {type: \"delegatecall\", quote: \"to.delegatecall(data);\"}"
    script \
        '{when: "You are the triager"}' \
        '{when: "{\"verdicts\":", judges: {": logic_error, ": {verdict: "false_positive", reason: "Intended."}}}' \
        "{when: \"Audit the code above\", content: {findings: [$REENTRANCY, $invented,
            $OPEN_SETTER + {type: \"logic\", description: \"No event tells of it.\"}]}}" \
        "{content: {findings: [$REENTRANCY]}}"
    run -0 --separate-stderr auditai detect --multi-expert --format ndjson Bank.sol
    meets_schema
    for family in slither aderyn mimo ba ta expert1 expert2 triager rag verify; do
        ends_as "$family" ok
    done
    finds 'map(select(.type == "reentrancy" and .location.function == "withdraw")) | length == 1 and (.[0]
        | (["slither", "mimo", "ba", "ta", "expert1", "expert2", "triager"] - .families == [])
        and .confidence > 0.75 and .verified and (.cited | length) > 0 and .cited - [.rag_sources[].id] == [])'
    finds 'map(select(.type == "delegatecall") | .confidence) == [0]'
    finds 'map(select(.type == "logic_error" and .family == "mimo") | [.verified, .verification_reason]) == [[false, "Intended."]]'

    script '{status: 500}'
    run -0 auditai detect --multi-expert Bank.sol
    contains "$output" 'the state is updated after'
    requested 'length == 0'
}

@test "detect with a refused key, a dry run or a spent budget is incomplete, and keeps its findings" {
    script '{status: 401}'
    run -3 auditai detect --engines rules,mimo Bank.sol
    contains "$output" AUDITAI_API_KEY
    contains "$output" sellCollateral
    script
    run -3 auditai detect --engines rules,ta --types reentrancy --dry-run Bank.sol
    contains "$output" 'would send 1 request,'
    requested 'length == 0'
    AUDITAI_PRICES=0,0,1000 AUDITAI_OUTPUT_TOKENS=100 \
        run -3 auditai detect --engines rules,mimo,ba,ta --multi-expert --max-cost 0.35 Bank.sol
    contains "$output" 'left undone'
    requested 'length == 3'
}
