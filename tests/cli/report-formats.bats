#!/usr/bin/env bats
# JSON, Markdown, SARIF and HTML, each read by the kind of program that it is meant for.
# shellcheck disable=SC2016 # the $names in single quotes are jq's

load common
load report
load readers

setup_file() {
    fetch_readers
}

@test "json has the summary and every record, with findings worst first" {
    run -0 report --format json audit.ndjson
    holds '.[0] | .complete and .summary.usage.cost == 0.0125 and
        .summary.live == {critical: 1, high: 1, medium: 1, low: 1, informational: 0} and
        (.summary.folded | add == 4) and (.statuses | length == 4) and (.contexts | length == 1) and
        [.findings[] | .id] == ["a2", "a1", "a3", "a4", "a7", "a8", "a6", "a5"] and
        [.findings[4:][] | .standing] == ["rejected", "ungrounded", "suppressed", "informational"] and
        (.findings[1] | .title == "Reentrancy in `Vault.withdraw`" and .number == "H-01" and .recommendation != null)'
    output=$(jq -c '(.targets, .contexts, .findings, .statuses)[]' <<<"$output") meets_schema
    run -3 --separate-stderr report --format json </dev/null
    holds '.[0] | .complete == false and .findings == [] and .statuses[0].state == "failed"'
}

@test "every format tells each bug of a function, with its own evidence and fix" {
    {
        finding front_running high 20 | jq -c '.description = "no slippage bound"'
        finding front_running medium 20 | jq -c '.description = "no deadline" |
            .recommendation = "take a time limit" | .evidence = [{line: 19, note: "the way in"}]'
        finding front_running medium 20 other | jq -c '.description = "another view"'
        finding front_running low 21 third | jq -c '.description = "a second trade"'
        finding shadowing low 9 | jq -c '.description = ("one low bug", "two low bugs")'
        ended ok
    } | merge >merged
    for format in ${FORMATS% summary}; do
        run -0 report --format "$format" merged
        for words in 'no slippage bound' 'no deadline' 'take a time limit' 'another view' \
            'a second trade' 'one low bug' 'two low bugs'; do
            contains "$output" "$words"
        done
        [[ $format = @(sarif|csv) ]] || contains "$output" 'the way in'
    done
    [ "$(report merged | grep -c 'no slippage bound')" = 1 ]
}

@test "each line of a reason stays a line of its own, and stays text" {
    local reason=$'a file is missing\r\n\n::error::x\n# run npm ci'
    { ended failed && ended skipped other; } | jq -c --arg reason "$reason" '.reason = $reason' >stream
    run -3 report stream
    [ "$(grep -cxE '  \| +(::error::x|# run npm ci\)?)' <<<"$output")" = 4 ]
    run -3 --separate-stderr report --format sarif stream
    holds '.[0].runs[0].invocations[0].toolExecutionNotifications[0].message.text |
        endswith("a file is missing\n::error::x\n# run npm ci")'
    # shellcheck disable=SC2154 # run sets it
    [ "$(tail -n 2 <<<"$stderr")" = $'report: ::error::x\nreport: # run npm ci' ]
    run -0 render_markdown < <(report --format markdown stream 2>/dev/null)
    contains "$output" $'missing<br>\n::error::x<br>\n# run npm ci</li>'
    contains "$output" 'missing<br>::error::x<br># run npm ci)</td>'
    run -3 report -o page.html stream
    run -0 browse page.html
    holds '.[0].text | contains("missing\n::error::x\n# run npm ci\n")'
}

@test "markdown renders as a document" {
    run -0 render_markdown < <(report --format markdown audit.ndjson)
    [ "$(grep -oP '(?<=<h2>).*(?=</h2>)' <<<"$output" | xargs)" = 'Summary Findings Scope Method' ]
    contains "$output" '<h3>H-01: Reentrancy in <code>Vault.withdraw</code></h3>'
    contains "$output" '<td>Agreed by two engines</td>'
    contains "$output" 'before <code>balances[msg.sender]</code> is cleared'
    contains "$output" '<code class="language-solidity">'
    contains "$output" '<td>skipped (this Solidity version is not supported)</td>'
}

@test "in markdown, hostile text stays text" {
    hostile_audit
    run -0 render_markdown < <(report --all --format markdown hostile.ndjson 2>/dev/null)
    [ "$(grep -oP '(?<=<)\w+' <<<"$output" | sort -u | xargs)" = \
        'br code h1 h2 h3 li ol p pre strong table tbody td th thead tr ul' ]
    [ "$(grep -c '<h1>' <<<"$output") $(grep -c '<h3>' <<<"$output")" = '1 5' ]
    contains "$output" '<td>&lt;b&gt;|x.sol:2</td>'
    contains "$output" '<p>1. &lt;/code&gt;'
    contains "$output" '[link](https://x.invalid) ![i](x) www.x.invalid | ``` {0} **b** %s%n'
}

@test "sarif meets its schema for findings, and for clean, incomplete and hostile audits" {
    hostile_audit
    ended ok >clean.ndjson
    { finding mine high 3 && ended ok; } >minimal.ndjson
    for stream in audit.ndjson clean.ndjson /dev/null hostile.ndjson minimal.ndjson; do
        run --separate-stderr report --all --baseline audit.ndjson --format sarif "$stream"
        meets_sarif_schema
        holds '.[0].runs[0] | .invocations[0].executionSuccessful == ($code == 0) and
            all(.results[]; .partialFingerprints["auditai/v1"] != "")' --argjson code "$status"
    done
    output=$(jq -c '.runs[0].results[0].level = "severe"' <<<"$output")
    run ! meets_sarif_schema
}

@test "sarif has what code scanning needs" {
    run -0 report --format sarif audit.ndjson
    holds '.[0].runs[0] | .tool.driver.rules as $rules |
        all($rules[]; .shortDescription.text and .fullDescription.text and .help.text) and
        [$rules[].properties["security-severity"]] == ["9.5", "8.0", "5.5", "3.0"] and
        all(.results[]; $rules[.ruleIndex].id == .ruleId) and
        [.results[].level] == ["error", "error", "warning", "note"] and
        all(.results[]; has("suppressions") | not) and
        (.results[1] | .partialFingerprints == {"auditai/v1": "a1"} and
            [.relatedLocations[].physicalLocation.region.startLine] == [12] and
            [.codeFlows[0].threadFlows[0].locations[].location.physicalLocation.region.startLine]
                == [9, 10, 12])'
    run -0 report --all --format sarif audit.ndjson
    holds '[.[0].runs[0].results[].suppressions[0].kind] ==
        [null, null, null, null, "external", "external", "inSource", null]'
    holds 'all(.[0].runs[0].results[]; .suppressions | type == "array")'
}

@test "a sarif rule has one impact, and its id does not depend on the other findings" {
    rules() {
        for impact; do finding reentrancy "$impact" 10; done | cat - <(ended ok) |
            report --format sarif | jq -r '.runs[0] | .tool.driver.rules as $rules | .results[] |
                $rules[.ruleIndex] | .id, .properties["security-severity"]' | xargs
    }
    [ "$(rules low high critical high)" = \
        'reentrancy/critical 9.5 reentrancy 8.0 reentrancy 8.0 reentrancy/low 3.0' ]
    [ "$(rules low)" = 'reentrancy/low 3.0' ]
}

@test "the impact at which a type is its own sarif rule id does not follow the checks" {
    for usual in delegatecall:high oracle_manipulation:high denial_of_service:medium \
        precision_loss:low storage_misuse:low missing_validation:informational; do
        finding "${usual%:*}" "${usual#*:}" 10
    done >findings
    run -0 report --all --format sarif findings <(ended ok)
    holds '.[0].runs[0].results | length == 6 and all(.ruleId | contains("/") | not)'
}

@test "a clean audit writes a sarif file, so that old alerts close" {
    echo old >audit.sarif
    report -o audit.sarif < <(ended ok)
    jq -e '.runs[0] | .results == [] and .invocations[0].executionSuccessful' audit.sarif
}

@test "sarif stays within GitHub's limits, keeps the worst findings, and says what it left out" {
    { finding x low 1 | jq -c '.id = (range(25001) | tostring)' && finding x high 9 && ended ok; } >many
    run -0 report -o many.sarif many
    contains "$output" 'only the worst 25000 of 25002 findings'
    jq -e '.runs[0] | (.results | length == 25000 and .[0].level == "error") and
        any(.invocations[0].toolExecutionNotifications[]; .level == "warning")' many.sarif
    run -0 report -o many.sarif < <(tail -n 5002 many)
    contains "$output" 'keep only the worst 5,000 of these 5001 results'

    head -c 10500000 /dev/urandom | base64 -w 100000 |
        jq -Rc --argjson finding "$(finding x high 1)" '$finding + {description: .}' >large
    run -0 report -o large.sarif large <(ended ok)
    contains "$output" 'of 140 findings'
    [ "$(gzip -1 <large.sarif | wc -c)" -le 10000000 ]
    jq -e '.runs[0].results | length > 100' large.sarif
}

@test "a sarif column counts characters" {
    echo '/* 合约 */ contract A {}' >Vault.sol
    run -0 report --format sarif < <(finding x high 1 | jq -c '.location.column = 14' && ended ok)
    meets_sarif_schema
    holds '.[0].runs[0].results[0].locations[0].physicalLocation.region.startColumn == 10'
}

@test "sarif paths start at the top of the repository, wherever the audit did" {
    mkdir -p repository/{.git,'my src',sub/.git}
    uri() {
        (cd "$1" && report --format sarif < <(finding x high 1 mine "$2" && ended ok)) |
            jq -r '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri'
    }
    [ "$(uri repository './my src/A#.sol')" = my%20src/A%23.sol ]
    [ "$(uri 'repository/my src' A.sol)" = my%20src/A.sol ]
    [ "$(uri repository/sub '../my src/A.sol')" = my%20src/A.sol ]
    [ "$(uri / "$PWD/repository/my src/A.sol")" = my%20src/A.sol ]
    [ "$(uri repository sub/A.sol)" = sub/A.sol ]

    touch 'repository/my src/A.sol'
    ln -s 'my src/A.sol' repository/Link.sol
    ln -s 'my src' repository/linked
    ln -s ../Vault.sol repository/Outside.sol
    ln -s repository alias
    [ "$(uri repository Link.sol)" = my%20src/A.sol ]
    [ "$(uri alias linked/A.sol)" = my%20src/A.sol ]
    [ "$(uri repository Outside.sol)" = Outside.sol ]
}

@test "the page shows the summary, the grid and the excerpts, and its filters work" {
    report -o page.html audit.ndjson
    run -0 browse page.html 'click:#grid tbody tr:nth-child(2) a' select:impact=3 \
        select:family=slither select:impact=0 'click:[name=agreed]' 'click:[name=agreed]' \
        select:family= 'click:[name=folded]' 'type:SETOWNER zero' width:360 noscript
    holds '.[0] | .styled and .summary == ["1 critical", "1 high", "1 medium", "1 low"] and
        .grid[0] == ["No.", "Impact", "Finding", "Certainty", "Status", "mimo", "rules", "slither"] and
        .grid[2] == ["H-01", "HIGH", "Reentrancy in Vault.withdraw Vault.sol:10",
            "Agreed by two engines", "Open", "○", "●", "●"] and
        .marked[0] == "16 owner = next;" and .count == "4 of 8 shown" and .alert == []'
    holds '.[1].target | endswith("Reentrancy in Vault.withdraw")'
    holds 'map(.findings | length) == [4, 4, 2, 1, 3, 1, 3, 4, 8, 1, 1, 4]'
    holds 'all((.grid | length) == (.findings | length) + 1 and .trouble == [] and (.overflows | not))'
}

@test "the page of a hostile, incomplete audit is only text, and says what is missing" {
    hostile_audit
    run -3 report --all -o page.html hostile.ndjson
    run -0 browse page.html width:360
    holds 'all(.trouble == [] and (.overflows | not))'
    holds '.[0] | (.verdict | startswith("The audit is incomplete")) and (.alert | length == 2) and
        (.findings | length == 5) and .count == "5 of 5 shown" and
        (.marked[0] | contains("</script><img src=x onerror=alert(1)>") and contains("<U+001B>[2J")) and
        (.tags - ["a", "article", "b", "button", "code", "dd", "details", "div", "dl", "dt", "footer", "form",
            "h1", "h2", "h3", "header", "input", "kbd", "label", "li", "main", "ol", "option", "output", "p",
            "pre", "select", "span", "summary", "table", "tbody", "td", "th", "thead", "tr", "ul"] == [])'
}
