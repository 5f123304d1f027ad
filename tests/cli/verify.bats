# What the verifier makes of many claims on one piece of code.
# shellcheck disable=SC2016,SC2030,SC2031 # jq's variables and bats' subshells

load common
load llm

# claim FAMILY TYPE LINE [MORE]: a finding on Bank.sol. Lines 50 and 51 share a function.
claim() {
    jq -nc "{kind: \"finding\", target: \"Bank.sol\", family: \"$1\", type: \"$2\", impact: \"high\",
        location: {file: \"Bank.sol\", line: $3}, description: \"$1$3\"} + ${4-null}"
}

# Merges and scores the claims on standard input, as a complete audit.
prepare() {
    { cat && echo '{"kind":"status","target":"Bank.sol","family":"mimo","state":"ok"}'; } |
        merge | score >stream
}

judged() {
    script "{judges: $1}"
    AUDITAI_MODEL=$1 run -0 verify <stream
    meets_schema
}

@test "all claims on one part share a request, unless they are too many" {
    claim slither odd 1 | jq -c '.location.line = range(1; 31)' >stream
    run -0 verify <stream
    finds 'length == 30 and all(.verdict == "true_positive")'
    requested 'length == 1'
    tac stream | verify --max-cost 0
    requested 'length == 1'

    script
    claim slither odd 1 | jq -c '.location.line = range(1; 43)' | verify
    requested 'map([.prompt | scan("\nFinding \\d+:")] | length) == [21, 21]'
}

@test "an impact is corrected either way, and the gate follows" {
    { claim mimo reentrancy 50 && claim ba access_control 56 '{impact: "low"}'; } | prepare
    judged '{mimo50: {impact: "Low"}, ba56: {impact: "whatever"}}'
    finds 'map([.impact, .claimed_impact]) == [["low", "high"], ["low", null]]'
    run -0 report --fail-on medium <<<"$output"
    judged '{mimo50: {impact: "medium"}, ba56: {impact: "critical"}}'
    run -1 report --fail-on critical <<<"$output"
    contains "$output" 'claimed to be low'
}

@test "a false claim gives way to a true one in its finding, and loses its vote" {
    { claim mimo reentrancy 50 '{quote: "x"}' && claim slither reentrancy 51; } | prepare
    judged '{mimo50: {verdict: "false_positive"}}'
    finds 'map([.verified, .description, .location.line, .quote, .families, .confidence, .sources[1].verified])
        == [[true, "slither51", 51, null, ["slither"], 0.125, false]]'

    { claim mimo reentrancy 50 && claim ba reentrancy 51 '{grounded: false}'; } | prepare
    judged '{mimo50: {verdict: "false_positive"}}'
    finds 'map(.verified) == [false]'
}

@test "one bug told under two types in two functions is reported once, with both votes" {
    { claim mimo reentrancy 50 && claim ba logic_error 56; } | prepare
    ids=$(jq -sc 'map(.id // empty)' stream)
    judged '{ba56: {same_as: 1}, mimo50: {impact: "medium"}}'
    finds "map([.id, .sources[1].origin.id]) == [$ids]"
    finds '.[0] | .families == ["ba", "mimo"] and .confidence == 0.25 and .impact == "medium"
        and (.sources[1] | [.description, .origin.type, .origin.function] == ["ba56", "logic_error", "setOwner"])'
    [ "$(merge <<<"$output" | grep '"finding"')" = "$(grep '"finding"' <<<"$output")" ]

    { claim mimo reentrancy 50 && claim ba logic_error 56; } >stream
    judged '{mimo50: {same_as: 2}}'
    finds 'map([.type, .families]) == [["logic_error", ["ba", "mimo"]]]'
}

@test "a finding with a second bug stays when its first is told elsewhere" {
    { claim mimo reentrancy 50 && claim ba logic_error 56 && claim ta logic_error 56; } | prepare
    judged '{ba56: {same_as: 1}}'
    finds 'map([.description, .families]) == [["mimo50", ["ba", "mimo"]], ["ta56", ["ta"]]]'
}

@test "no claim hides behind itself, a missing one, a false one or a doubtful one" {
    { claim mimo reentrancy 50 && claim ba logic_error 56; } | prepare
    for first in '{same_as: 1}' '{same_as: 9}' '{verdict: "false_positive"}' '{verdict: "uncertain"}'; do
        judged "{mimo50: $first, ba56: {same_as: $([[ $first = *same* ]] && echo 2 || echo 1)}}"
        finds 'length == 2 and .[1].verified'
    done
    judged '{mimo50: {same_as: 2}, ba56: {same_as: 1}}'
    finds 'map([.verified, .families]) == [[true, ["ba", "mimo"]]]'
}

@test "a bug noticed beside a false claim reaches the gate, under the id that merge would give" {
    claim slither reentrancy 56 | prepare
    judged "{slither56: {verdict: \"false_positive\", noticed: [$OPEN_SETTER,
        $REENTRANCY + {quote: \"invented();\"}]}}"
    finds 'map([.family, .verified, .grounded]) == [["slither", false, null], ["verify", true, true], ["verify", null, false]]'
    finds ".[1].id == $(claim mimo access_control 56 | merge | jq .id) and .[0].confidence == 0.125"
    run -1 report --fail-on critical <<<"$output"
    contains "$output" 'Anyone becomes the owner.'

    claim slither access_control 56 | prepare
    judged "{slither56: {verdict: \"false_positive\", noticed: $OPEN_SETTER}}"
    finds 'map([.verified, .description, (.sources | length)]) == [[true, "Anyone becomes the owner.", 2]]'
}

@test "an omitted claim is asked about alone, and is never taken for checked" {
    { claim mimo reentrancy 50 && claim ba logic_error 56; } | prepare
    first='{when: "Finding 2:", content: {verdicts: [{finding: 1, verdict: "false_positive"}]}}'
    script "$first" '{content: {verdicts: []}}'
    run -3 --separate-stderr verify <stream
    finds 'map(.verdict) == ["false_positive", "uncertain"] and (.[1].verification_reason | startswith("not checked"))'
    ends_as verify partial 'left undone: logic_error at Bank.sol:56'
    script
    run -0 verify <stream
    finds 'map(.verdict) == ["false_positive", "true_positive"]'
    requested 'length == 1'
}

@test "a reply that was cut off rejects, lowers and joins nothing" {
    { claim mimo reentrancy 50 && claim ba logic_error 56 && claim ta odd 61; } | prepare
    script '{finish: "length", judges: {mimo50: {impact: "low"}, ba56: {same_as: 1}, ta61: {verdict: "false_positive"}}}'
    run -3 --separate-stderr verify <stream
    finds 'length == 3 and all(.verified and .impact == "high")'
}

@test "a model or a user's brief that gives single verdicts is asked claim by claim" {
    { claim mimo reentrancy 50 && claim ba logic_error 56; } | prepare
    script '{when: "ba56", content: {verdict: "false_positive"}}' '{content: {verdict: "true_positive"}}'
    run -0 verify <stream
    finds 'map(.verified) == [true, false]'
    requested 'length == 3'

    mkdir -p data/prompts
    echo 'Answer {"verdict":"..."}' >data/prompts/verify.md
    script
    AUDITAI_DATA=$PWD/data run -0 verify <stream
    finds 'all(.verdict == "true_positive")'
    requested 'length == 2'
}

@test "a dry run counts the verification of what the models have yet to find" {
    llm-ba --dry-run Bank.sol >stream || true
    run -3 --separate-stderr verify --dry-run <stream
    ends_as verify partial 'would send 1 request,'
    requested 'length == 0'
}

@test "a baseline knows a bug under whichever of its ids it was told" {
    claim ba logic_error 56 | prepare
    mv stream alone
    { claim mimo reentrancy 50 && claim ba logic_error 56; } | prepare
    judged '{ba56: {same_as: 1}}'
    echo "$output" >joined
    run -0 report --fail-on high --baseline alone <joined
    run -0 report --fail-on high --baseline joined <stream
    run -1 report --fail-on high --baseline alone <stream
}

@test "a true claim that merge joined to a false one gets its own id and place back" {
    words='{description: "The balance of the holder is cleared too late."}'
    { claim mimo reentrancy 50 "$words" && claim ba logic_error 51 "$words"; } | prepare
    judged '{"line 50": {verdict: "false_positive"}}'
    finds "map([.id, .type, .location.line, .families, .sources[1].origin.type])
        == [[$(claim ba logic_error 51 | merge | jq .id), \"logic_error\", 51, [\"ba\"], \"reentrancy\"]]"
}

@test "a note is sent once, and only for a claim that it resembles" {
    { jq -nc '{kind: "context", target: "Bank.sol", type: "odd", title: "T", score: 1}
        + ({id: "feed", text: "A stale price from a feed."}, {id: "fee", text: "Tokens with a transfer fee."})' &&
        claim mimo odd 50 '{description: "The feed may give a stale price."}' &&
        claim ba odd 56 '{description: "Here too the price of the feed is stale."}' && claim ta odd 61; } | prepare
    run -0 verify <stream
    finds 'map(.cited) == [["feed"], ["feed"], null]'
    requested '[.[].prompt | scan("\\[fee.*")] == ["[feed] T"]'
}

@test "a claim that joins a finding in another file is still shown in its own" {
    many_functions Other 1 >Other.sol
    { claim mimo reentrancy 50 '{target: "."}' &&
        claim slither odd 4 '{target: ".", location: {file: "Other.sol", line: 4}}'; } |
        merge >stream
    judged '{slither4: {same_as: 1}}'
    output=$(report --format sarif <<<"$output" || true)
    holds '.[0].runs[0].results | length == 1 and (.[0].relatedLocations[0].physicalLocation
        | [.artifactLocation.uri, .region.startLine] == ["Other.sol", 4])'
}
