#!/usr/bin/env bats
# evaluate, on streams small enough to count by eye.

load common

setup() {
    common_setup
    mkdir set
    cat >set/A.sol <<'SOL'
contract A {
    uint total;
    function first() public {
        total = 1;
        total = 2;
    }
    function second() public {
        total = 3;
    }
    function third() public {
        total = 4;
    }
}
SOL
    cat >set/labels.ndjson <<'JSON'
{"file":"A.sol","type":"reentrancy","line_start":4,"line_end":4}
{"file":"A.sol","type":"access_control","line_start":8}
{"file":"A.sol","type":"other","line_start":11}
JSON
}

# finding TYPE LINE [JSON]: a high finding of the family "mine", with the JSON's fields over it.
finding() {
    jq -cn --arg type "$1" --argjson line "$2" --argjson more "${3:-null}" '{kind: "finding",
        target: "set/A.sol", family: "mine", type: $type, impact: "high",
        location: {file: "set/A.sol", line: $line}, description: "A bug."} + $more'
}

judge() {
    run --separate-stderr evaluate --labels set/labels.ndjson --format ndjson "$@" <stream
}

# row BY NAME FIELDS: that row has these values.
row() {
    holds "map(select(.by == \"$1\" and .name == \"$2\")) | length == 1 and (.[0] | contains($3))"
}

@test "a finding anywhere in the labelled function finds the label, once" {
    { finding reentrancy 3 && finding reentrancy 5 && finding reentrancy 8; } >stream
    judge
    [ "$status" -eq 0 ]
    row all all '{labels: 2, found: 1, recall: 0.5, alerts: 2, matched: 1, precision: 0.5}'
    row type reentrancy '{recall: 1, precision: 0.5}'
    row type access_control '{recall: 0, precision: null}'
    holds 'map(select(.kind == "missed") | [.file, .line_start]) == [["set/A.sol", 8]]'
    holds 'map(select(.kind == "unlabelled") | .location.line) == [8]'
}

@test "rejected findings and those below the impact are no alerts" {
    { finding reentrancy 4 '{"verified":false}' && finding access_control 8 '{"impact":"low"}'; } >stream
    judge
    row all all '{found: 0, alerts: 0}'
    judge --min-impact low
    row all all '{found: 1, alerts: 1}'
}

@test "a type that is not scored adds to the reading but not to the precision" {
    { finding reentrancy 4 && finding naming 11; } >stream
    judge
    row all all '{precision: 1, alerts_per_target: 2}'
}

@test "also_types and other_locations find a label" {
    echo '{"file":"A.sol","type":"flash_loan_attack","line_start":4,"also_types":["oracle_manipulation"],
        "other_locations":[{"file":"A.sol","line_start":11}]}' | jq -c . >set/labels.ndjson
    finding oracle_manipulation 10 >stream
    judge
    row all all '{recall: 1, precision: 1}'
    row type flash_loan_attack '{found: 1}'
}

@test "each family is judged by its own impact, and each confidence has a row" {
    {
        finding reentrancy 4 '{"confidence":0.25,"sources":[{"family":"mine","impact":"high"},
            {"family":"shy","impact":"low"}]}'
        finding reentrancy 8 '{"confidence":0.125}'
        echo '{"kind":"status","target":"set/A.sol","family":"shy","state":"ok"}'
    } >stream
    judge
    row family mine '{found: 1, precision: 0.5}'
    row family shy '{found: 0, alerts: 0}'
    row confidence 0.250 '{precision: 1}'
    row confidence 0.125 '{precision: 0}'
}

@test "the table has the same figures" {
    finding reentrancy 4 >stream
    run -0 evaluate --labels set/labels.ndjson <stream
    [[ ${lines[1]} =~ ^all\ +1/2\ +0\.500\ +1/1\ +1\.000\ +1\ +1\.00$ ]]
    contains "$output" "By family"
}

@test "labels saved with a byte-order mark, CRLF and blank lines read the same" {
    { printf '\xef\xbb\xbf' && sed 's/$/\r\n/' set/labels.ndjson; } >saved && mv saved set/labels.ndjson
    finding reentrancy 4 >stream
    judge
    row all all '{labels: 2, found: 1}'
}

@test "an incomplete or empty stream gives figures and exit 3" {
    echo '{"kind":"status","target":"set/A.sol","family":"mine","state":"failed","reason":"x"}' >stream
    judge
    [ "$status" -eq 3 ]
    row all all '{found: 0}'
    run -3 evaluate --labels set/labels.ndjson </dev/null
    contains "$output" "incomplete"
}

@test "a bad label is named by its line" {
    while IFS='|' read -r label words; do
        printf '{"file":"A.sol","type":"x","line_start":1}\n%s\n' "$label" >set/labels.ndjson
        run -2 evaluate --labels set/labels.ndjson </dev/null
        contains "$output" "labels.ndjson:2: $words"
    done <<'CASES'
{"file":"A.sol","line_start":1}|a label needs a type
{"file":"A.sol","type":"x","line_start":5,"line_end":4}|a label needs a file
{"file":"B.sol","type":"x","line_start":1}|cannot read set/B.sol
{"file":"A.sol","type":"x","line_start":99}|set/A.sol has no line 99
not json|
CASES
}

@test "wrong usage is refused" {
    run -2 evaluate </dev/null
    contains "$output" "--labels"
    run -2 evaluate --labels absent </dev/null
    contains "$output" "absent"
    run -2 evaluate --labels set/labels.ndjson --min-impact huge </dev/null
    run -2 evaluate --labels set/labels.ndjson --format html </dev/null
}
