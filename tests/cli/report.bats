#!/usr/bin/env bats
# The text and ndjson reports, the exit codes and the options.

load common
load report

@test "text gives the worst first, and for each the place, lines, evidence, fix and agreement" {
    run -0 report <audit.ndjson
    [ "$(grep -oE '^[A-Z]{3,}' <<<"$output" | xargs)" = 'CRITICAL HIGH MEDIUM LOW' ]
    contains "$output" 'Vault.sol:10 in Vault.withdraw'
    contains "$output" '>    10 |     (bool sent, ) = msg.sender.call{value: amount}("");'
    contains "$output" '>    12 |     balances[msg.sender] = 0;'
    contains "$output" 'line 12: the balance is cleared too late'
    contains "$output" 'Certainty Agreed by two engines (rules, slither)'
    contains "$output" 'Id        a1'
    lacks "$output" confidence
    contains "$output" 'Require that the caller is the owner.'
    contains "$output" "$(awk -F'\t' '$2 == "reentrancy" { print $6; exit }' "$ROOT/lib/data/taxonomy.tsv")"
    contains "$output" 'State written after a call (reentrancy/state-after-call)'
}

@test "text ends with the counts, the engines and the cost" {
    run -0 report audit.ndjson
    diff - <(tail -n 5 <<<"$output") <<'END'
4 findings in Vault.sol: 1 critical, 1 high, 1 medium, 1 low
  Not shown 1 rejected, 1 ungrounded, 1 suppressed, 1 informational (--all shows them)
  Engines   mimo, rules, slither: ok
            aderyn: skipped (this Solidity version is not supported)
  LLM use   2 requests and 1 from the cache, 1200 tokens in (400 cached), 300 out, $0.0125
END
}

@test "text explains its terms, and names the command that explains a rule's check" {
    run -0 report --all audit.ndjson
    contains "$output" 'support 2 of 3; confidence 0.222'
    contains "$output" 'it is not a probability'
    run -0 report < <(finding front_running high 10 rules |
        jq -c '.check = ("no-deadline", "no-slippage-bound", "unknown")' | merge && ended ok rules)
    grep -x '  Read more auditai explain no-deadline no-slippage-bound' <<<"$output"
    lacks "$output" probability
}

@test "a dry run's estimate is not told as money spent" {
    run -3 report < <(jq -c 'if .usage then .usage.estimated = true | .state = "partial" else . end' audit.ndjson)
    contains "$output" 'Estimate  2 requests'
    lacks "$output" 'LLM use'
}

@test "--all unfolds with the reasons, and leaves the gate alone" {
    run -0 report audit.ndjson
    lacks "$output" 'An invented call'
    run -0 report --all --fail-on high < <(grep -v -e '"a1"' -e '"a2"' audit.ndjson)
    contains "$output" 'An invented call'
    contains "$output" 'rejected: the arithmetic is checked'
    contains "$output" "suppressed: a day's delay is coarse enough"
    contains "$output" 'The pragma allows many compilers.'
}

@test "many low findings stay within a screen" {
    { for line in {1..27}; do finding shadowing low "$line"; done && ended ok; } >lows.ndjson
    run -0 report lows.ndjson
    [ "${#lines[@]}" -lt 12 ]
    contains "$output" 'and 22 more'
}

@test "on a narrow screen, low findings name their file once and keep their code" {
    { finding x low 9 && finding x low 10 && ended ok; } >lows.ndjson
    NO_COLOR=1 run -0 script -qec 'stty cols 40; report lows.ndjson' /dev/null
    contains "${output//$'\r'/}" '  At        Vault.sol:9
        9 | uint256 amount = balances...
       10 | (bool sent, ) = msg.sende...
'
}

@test "colour and wrapping are for terminals, and NO_COLOR is respected" {
    export TERM=xterm
    run -0 script -qec 'stty cols 60; report audit.ndjson' /dev/null
    contains "$output" $'\e[1;31mHIGH\e[0m'
    NO_COLOR=1 run -0 script -qec 'stty cols 60; report audit.ndjson' /dev/null
    lacks "$output" $'\e'
    contains "$output" $'  Why       The caller gets control before\r\n            `balances'
    run -0 script -qec 'report audit.ndjson -o out; report audit.ndjson | cat; cat out' /dev/null
    lacks "$output" $'\e'
}

@test "--fail-on gates on live findings, in every format" {
    for format in $FORMATS; do
        run -1 report --format "$format" --fail-on critical audit.ndjson
        contains "$output" '1 finding reaches --fail-on critical'
        run -0 report --format "$format" --fail-on critical < <(grep -v '"a2"' audit.ndjson)
    done
    { finding style informational 2 && ended ok; } >style.ndjson
    run -0 report --fail-on low style.ndjson
    run -1 report --fail-on informational style.ndjson
    contains "$output" 'my words'
}

@test "an incomplete audit wins over the gate, keeps its findings and names what failed" {
    for format in $FORMATS; do
        run -3 --separate-stderr report --format "$format" --fail-on low audit.ndjson <(ended partial)
        contains "$output" 'Anyone can become the owner.'
        contains "$output" 'my reason'
    done
}

@test "an empty stream is never clean" {
    for format in $FORMATS; do
        run -3 --separate-stderr report --format "$format" </dev/null
        contains "$output" 'the stream is empty'
        lacks "$output" 'No findings'
    done
    run -3 report audit.ndjson /dev/null
}

@test "a stream cut at any line is incomplete, and its ndjson report stays so" {
    for count in $(seq 0 $(($(wc -l <audit.ndjson) - 1))); do
        run -3 --separate-stderr report --format ndjson < <(head -n "$count" audit.ndjson)
        first=$output
        run -3 --separate-stderr report --format ndjson <<<"$first"
        [ "$output" = "$first" ]
        run -3 report audit.ndjson - <<<"$first"
    done
    output=$first meets_schema
    run -3 report < <(cat audit.ndjson && head -n 4 audit.ndjson)
    run -3 report < <(head -n 12 audit.ndjson && cat audit.ndjson)
    run -3 report < <(head -n 4 audit.ndjson && cat audit.ndjson)
}

@test "half a line is named, and the rest is reported" {
    run -2 report < <(cat audit.ndjson && printf '{"kind":"fin')
    contains "$output" 'line 16'
    contains "$output" 'The audit is incomplete. 4 findings so far in Vault.sol'
}

@test "a target that no detector examined is not clean" {
    run -3 report < <(ended skipped)
    contains "$output" 'every engine skipped'
    run -3 report < <(ended ok rag | jq -c '.votes = false')
    run -3 report < <(ended ok && ended skipped mine Other.sol)
    run -0 report < <(ended ok && ended skipped aderyn)
    [ "${lines[0]}" = 'No findings in Vault.sol' ]
}

@test "a user's minimal finding is shown in every format" {
    for format in $FORMATS; do
        run -0 report --format "$format" < <(finding my_own_type medium 16 && ended ok)
        contains "$output" 'my words'
        contains "$output" my_own_type
    done
}

@test "ndjson drops nothing, and marks" {
    run -0 report --format ndjson --min-impact high audit.ndjson
    meets_schema
    diff <(jq -c . audit.ndjson) <(jq -c 'del(.filtered, .suppressed, .suppression_reason)' <<<"$output")
    holds 'map(select(.filtered).id) == ["a5", "a4", "a3", "a6"]'
    holds 'map(select(.suppressed).id) == ["a6"]'
    run -0 report --format ndjson <<<"$output"
    holds 'any(.filtered) | not'
}

@test "--min-impact and --min-confidence fold, but never for want of a score" {
    run -0 report --min-impact high audit.ndjson
    contains "$output" '2 findings in Vault.sol: 1 critical, 1 high'
    run -0 report --min-confidence 0.222 --fail-on critical audit.ndjson <(finding x medium 3)
    contains "$output" '2 findings in Vault.sol: 1 high, 1 medium'
    run -0 report --min-impact informational audit.ndjson
    contains "$output" '1 low, 1 informational'
}

@test "a batch of thousands is summarised, and every failure is named" {
    jq -nc 'range(3000) | "c\(.).sol" as $target | {kind: "target", $target, files: [$target]},
        {kind: "status", $target, family: "aderyn", state: "skipped", reason: "version \(. % 9)"},
        {kind: "status", $target, family: "slither", reason: "crash",
         state: (if . % 100 == 7 then "failed" else "ok" end)}' >batch.ndjson
    run -3 report batch.ndjson
    contains "$output" 'slither: ok on 2970, failed on 30'
    contains "$output" 'aderyn: skipped on 3000 (version 0; version 1; and 7 more)'
    [ "$(grep -c '7.sol: slither failed: crash' <<<"$output")" = 30 ]
    [ "${#lines[@]}" = 33 ]
}

@test "no format lets a control character through" {
    hostile_audit
    for format in $FORMATS; do
        run -3 report --all --format "$format" hostile.ndjson
        for control in $'\e' $'\a' $'\xc2\x9b' $'\xe2\x80\xae'; do lacks "$output" "$control"; done
    done
    run -3 report hostile.ndjson
    contains "$output" '<U+001B>[2J'
    run -1 grep -E '^ *(::|# )' <<<"$output"
}

@test "excerpts come only from the target's Solidity" {
    mkdir ../elsewhere
    echo 'SECRET' | tee .env ../elsewhere/Other.sol >/dev/null
    ln -s .env Link.sol
    ln -s ../elsewhere folder
    mkfifo Pipe.sol
    for file in .env Link.sol ../elsewhere/Other.sol folder/Other.sol Pipe.sol Missing.sol; do
        finding x high 1 mine "$file" && finding x low 1 mine "$file"
    done >findings.ndjson
    finding x high 99999 >>findings.ndjson
    for format in text markdown html; do
        run -0 report --format "$format" findings.ndjson <(ended ok)
        lacks "$output" SECRET
        contains "$output" Missing.sol:1
    done
}

@test "a very long line is cut" {
    printf 'contract C { %s }\n' "$(printf '中%.0s' {1..5000})" >Vault.sol
    run -0 report < <(finding x high 1 && ended ok)
    contains "$output" '中中...'
    [ "$(wc -c <<<"$output")" -lt 1000 ]
}

@test "-o replaces the file whole, keeps its mode and links, and implies a format" {
    echo old >private.json
    chmod 600 private.json
    ln private.json old.json
    ln -s private.json link.json
    run -0 report -o link.json audit.ndjson
    [ "$output" = '' ]
    [ -L link.json ]
    [ "$(stat -c %a private.json) $(jq .complete private.json) $(cat old.json)" = '600 true old' ]
    report -o link.json --format text audit.ndjson
    diff private.json <(report -o - audit.ndjson)
    report -o /dev/stdout audit.ndjson >>old.json
    diff old.json <(echo old && cat private.json)
}

@test "a failed write is an error, and leaves the old report" {
    run -3 report -o /dev/full audit.ndjson
    contains "$output" 'cannot write /dev/full: No space left'
    run -3 sh -c 'report audit.ndjson >/dev/full'
    mkdir out
    echo old >out/report.html
    run -3 bash -c 'ulimit -f 1; report -o out/report.html audit.ndjson'
    contains "$output" 'cannot write out/report.html'
    [ "$(ls -A out) $(cat out/report.html)" = 'report.html old' ]
}

@test "--check refuses what the real run would, and touches nothing" {
    for options in '--format pdf' '--fail-on severe' '--min-impact 3' '--min-confidence 50' \
        '--min-confidence nan' '-o missing/x' '-o .' '-o Vault.sol/x' '-o Vault.sol' '--baseline missing' \
        '--baseline Vault.sol' '--baseline .'; do
        read -ra words <<<"$options"
        run -2 report --check "${words[@]}"
        [ "${#lines[@]}" = 1 ]
        contains "$output" "${words[1]}"
        run -2 report "${words[@]}" audit.ndjson
    done
    run -0 sh -c 'echo unread | { report --check -o new.html --baseline audit.ndjson && cat; }'
    [ "$output" = unread ]
    [ ! -e new.html ]
}

@test "a reader that stops early ends it quietly" {
    jq -c 'range(2000) as $n | .' audit.ndjson >long.ndjson
    run -0 sh -c 'report long.ndjson | head -n 1'
    [ "${#lines[@]}" = 1 ]
}

@test "what was left out of the audit is named" {
    mkdir -p project/{src,test}
    touch project/foundry.toml
    cp Vault.sol project/src
    cp Vault.sol project/test
    for format in text markdown html; do
        run -0 report --format "$format" < <(targets project && ended ok mine project)
        [[ $output =~ Left\ out[^$'\n']*\ (project/)?test ]]
    done
}

@test "a file out of an explorer's reply is shown by its own name, with its lines" {
    jq -Rs '{language: "Solidity", sources: {"src/Vault.sol": {content: .}}}' Vault.sol >reply.json
    targets reply.json >stream
    unpacked=$(jq -r '.files[0]' stream)
    finding x high 16 mine "$unpacked" | jq -c '.target = "reply.json"' >>stream
    ended ok mine reply.json >>stream
    run -0 report stream
    contains "$output" 'src/Vault.sol:16 of reply.json'
    contains "$output" 'owner = next;'
    run -0 report --format sarif stream
    contains "$output" '"uri":"src/Vault.sol"'
}

@test "tokens without a price are not called free" {
    run -0 report < <(jq -c 'del(.usage.cost)' audit.ndjson)
    contains "$output" '300 out, cost unknown'
}

@test "a cause that several engines share is told once" {
    run -3 report < <(ended failed rules && ended failed slither)
    [ "$(grep Missing <<<"$output")" = '  Missing   Vault.sol: rules, slither failed: my reason' ]
}

@test "a long description keeps its lines, and is whole with --all" {
    { finding x high 1 | jq -c '.description = ([range(20)] | join(".\n"))' && ended ok; } >long.ndjson
    run -0 report long.ndjson
    contains "$output" $'4.\n  |         (15 more lines with --all)'
    run -0 report --all long.ndjson
    contains "$output" $'18.\n  |         19\n'
}

@test "an excerpt has the lines of the evidence, and marks where it skips" {
    run -0 report < <(finding x high 20 | jq -c '.evidence = [{line: 5, note: "n"}]' && ended ok)
    contains "$output" $'5 | address public owner;\n          :\n       19 | function pay'
}

@test "what an option leaves out is in no report for people" {
    for format in text markdown sarif html; do
        run -0 report --format "$format" --min-impact critical audit.ndjson
        lacks "$output" 'can withdraw again'
        run -0 report --format "$format" --baseline audit.ndjson audit.ndjson
        lacks "$output" 'can withdraw again'
    done
}
