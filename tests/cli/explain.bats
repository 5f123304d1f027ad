#!/usr/bin/env bats
# The descriptions in lib/data/checks, and all that is made from them.
# shellcheck disable=SC2016 # jq's variables, and Markdown's backticks

load common

CHECKS=$ROOT/lib/data/checks

described() {
    basename -a -s .md "$CHECKS"/*.md | sort
}

# example CHECK
example() {
    explain --family rules --format json "$1" | jq -r '.[0].example'
}

# A user's taxonomy.tsv in ./mine: the bundled one, and these rows with tabs for their commas.
own_taxonomy() {
    mkdir -p mine
    { cat "$ROOT/lib/data/taxonomy.tsv" && printf '%s\n' "$@" | tr , '\t'; } >mine/taxonomy.tsv
    export AUDITAI_DATA=$PWD/mine
}

# own_description SED_SCRIPT: a user's edit of tx-origin.md in ./mine.
own_description() {
    mkdir -p mine/checks
    sed "$1" "$CHECKS/tx-origin.md" >mine/checks/tx-origin.md
    export AUDITAI_DATA=$PWD/mine
}

@test "each example raises its own check at the marked lines, with its type, impact and fix" {
    explain --format json >checks.json
    jq -r '.[] | "//// \(.check).sol", .example' checks.json |
        awk '$1 == "////" { close(file); file = $2; next } { print >file }'
    grep -n '// <- reported here$' -- *.sol | cut -d: -f1,2 | sort >marked
    diff <(described) <(sed 's/\.sol:.*//' marked | sort -u)

    run -0 --separate-stderr run-rules .
    jq -r 'select(.kind == "finding" and .location.file == .check + ".sol")
        | "\(.location.file):\(.location.line)"' <<<"$output" | sort | diff marked -
    holds '($checks[0] | INDEX(.check)) as $by_name | map(select(.kind == "finding"))
        | all([.type, .impact, .recommendation] == ($by_name[.check] | [.type, .impact, .fix]))' \
        --slurpfile checks checks.json
}

@test "the checks that the rules can report are those that have a description" {
    # A name with a hyphen is a check wherever it stands. One without is known by its use.
    {
        grep -rhoE '"[a-z0-9]+(-[a-z0-9]+)+"' "$ROOT/lib/analysis/rules" | tr -d '"'
        grep -rhozP 'audit_report\(\s*\w+,\s*"\K[^"]+' "$ROOT/lib/analysis" | tr '\0' '\n'
        grep -rhoP '// finds: *\K.*' "$FIXTURES/rules" | tr -s ' ' '\n'
    } | sort -u | diff <(described) -
}

@test "every description has a type that the taxonomy defines, and a title of its own" {
    run -0 explain --format json
    holds '.[0] | all(.cwe) and length == (unique_by(.title) | length)'
}

@test "auditai-checks(7) is current; if not, run man/make-checks-page >man/auditai-checks.7" {
    "$ROOT/man/make-checks-page" "$(command -v auditai)" | diff "$ROOT/man/auditai-checks.7" -
    diff <(described) <(awk '$1 == ".It" { print $3 }' "$ROOT/man/auditai-checks.7" | sort)
}

@test "a check of the rules is explained in full, and the text loses no word of its file" {
    words() { tr -s '[:space:]' '\n' | sed -n '/^What$/,$p'; }
    for format in text markdown; do
        run -0 explain --format $format stale-price
        contains "$output" "A feed's price is used however old it is"
        contains "$output" 'Family: rules. Impact: medium. Type: oracle_manipulation, CWE-345.'
        diff <(sed '/^```/d; s/^## //' "$CHECKS/stale-price.md" | words) \
            <(sed '/^```/d; s/^### //' <<<"$output" | words)
    done
    [ -z "$(explain stale-price | sed '/^Example$/,/^The attack$/d' | awk 'length > 80')" ]
}

@test "with no name, the checks of the rules or of another family are listed" {
    run -0 explain
    diff <(described) <(awk '/^  / { print $1 }' <<<"$output" | sort)
    grep -qE '^  tx-origin +high +The contract authorizes by tx.origin$' <<<"$output"
    run -0 explain --family aderyn
    diff <(awk -F '\t' '$1 == "check" && $2 == "aderyn" { print $3 }' "$ROOT/lib/data/taxonomy.tsv" | sort) \
        <(awk '/^  / { print $1 }' <<<"$output" | sort)
}

@test "other engines' checks and the types get what the taxonomy knows" {
    run -0 explain --format json reentrancy-eth tx-origin access_control
    holds '.[0] | map([.family, .check // .type]) == [["slither", "reentrancy-eth"],
        ["rules", "tx-origin"], ["slither", "tx-origin"], [null, "access_control"]]'
    holds '.[0][0] | .impact == "low" and .swc == "SWC-107" and (.fix | startswith("Update all"))'
    holds '.[0][2].fix == "Check msg.sender, not tx.origin."'
    holds '.[0][3].checks | (.rules | index("open-mint")) and (.slither | index("suicidal"))'
    run -0 explain --family slither tx-origin
    contains "$output" 'Family: slither'
    lacks "$output" 'Family: rules'
    run -0 explain bad_randomness
    contains "$output" $'Checks of the family rules\n    weak-randomness'
}

@test "a name may be typed loosely, but an exact one comes first" {
    run -0 explain --format json Stale_Price swc-107 'Access control' timestamp_dependence \
        timestamp-dependence
    holds '.[0] | map(.check // .type) == ["stale-price", "reentrancy", "access_control",
        "timestamp_dependence", "timestamp-dependence"]'
}

@test "an unknown name is refused, with near names, and nothing else is printed" {
    run -2 --separate-stderr explain tx-origin stail-price
    [ -z "$output" ]
    contains "${stderr?}" "no check or type is named 'stail-price'; the nearest names are: stale-price"
    run -2 explain signature
    contains "$output" signature-fork
    run -2 explain --family slither open-mint
    contains "$output" "no check of slither is named 'open-mint'"
    for name in '' ../taxonomy $'\e[2J\xff' "$(printf 'x%.0s' {1..9999})"; do
        run -2 explain "$name"
        contains "$output" 'no check or type is named'
        lacks "$output" $'\e'
    done
    run -2 explain --family mine
    contains "$output" 'aderyn, fuzz, rules, slither'
    run -2 explain --format html
}

@test "a check's name with any one letter wrong leads to that check" {
    local names name at
    mapfile -t names < <(described)
    RANDOM=10
    for _ in {1..30}; do
        name=${names[RANDOM % ${#names[@]}]}
        at=$((RANDOM % ${#name}))
        run -2 explain "${name:0:at}9${name:at+1}"
        contains "$output," "are: $name,"
    done
}

@test "a row for a check of the rules in the user's taxonomy stands whole" {
    example tx-origin >Origin.sol
    example stale-price >Price.sol
    example open-mint >Mint.sol
    own_taxonomy check,rules,tx-origin,logic_error,low 'check,rules,stale-price,mine,critical,Ask us.' \
        'type,logic_error,-,-,Ours,Our fix for the type.'
    run -0 --separate-stderr run-rules .
    holds 'map(select(.kind == "finding") | [.check, .type, .impact, (.recommendation | .[:7])])
        == [["open-mint", "access_control", "high", "Let onl"],
            ["tx-origin", "logic_error", "low", null], ["stale-price", "mine", "critical", "Ask us."]]'
    run -0 report <<<"$output"
    contains "$output" 'Our fix for the type.'
    run -0 explain --format json stale-price
    holds '.[0][0] | [.type, .impact, .fix] == ["mine", "critical", "Ask us."] and .example'
}

@test "the rules count as able to find a type only while one of their checks has it" {
    able() {
        jq -nc '{kind: "finding", family: "mine", type: "bad_randomness", impact: "high",
                 location: {file: "A.sol", line: 1}, description: "A draw."},
                {kind: "status", family: ("mine", "rules"), state: "ok"} | .target = "A.sol"' |
            score | jq '.support.of // empty'
    }
    [ "$(able)" = 2 ]
    own_taxonomy check,rules,weak-randomness,logic_error,low
    [ "$(able)" = 1 ]
}

@test "a rule in SARIF has the help of each check that reported under it, once" {
    example tx-origin | tee Origin.sol >Again.sol
    example open-mint >Mint.sol
    example stale-price >Price.sol
    run-rules . | merge >found
    jq -c 'select(.check == "stale-price") | del(.sources, .id) | .type = "mine" | .check = "none"' found >other
    run -0 report --format sarif found other
    holds '.[0].runs[0].tool.driver.rules | INDEX(.id) | map_values(.help.markdown
        | [scan("(?m)^## `(.*?)`")[]] | sort) == {access_control: ["open-mint", "tx-origin"],
            "oracle_manipulation/medium": ["stale-price"], mine: []}'
    holds '.[0].runs[0].tool.driver.rules[] | select(.id == "oracle_manipulation/medium").help
        | (.markdown | contains($page)) and (.text | contains("The attack\n    The feed stops"))
            and (.text | contains("{") | not)' --arg page "$(explain --format markdown stale-price)"
}

@test "a user's description replaces that one alone, however their editor saved it" {
    own_description 's/^impact: high/impact: low/; s/^Compare.*/Ask \x1b[2Jus./'
    run -0 explain --family rules tx-origin open-mint
    contains "$output" 'Impact: low'
    contains "$output" 'Ask <U+001B>[2Jus.'
    contains "$output" 'open-mint: Anyone'

    own_description '1s/^/\xef\xbb\xbf/; /^\(#\|-\|[a-z]*:\)/s/$/ /; s/$/\r/'
    diff <(explain tx-origin) <(AUDITAI_DATA='' explain tx-origin)
}

@test "a faulty description is refused, by its path and its fault" {
    refuses() {
        own_description "$1"
        run -2 explain open-mint
        contains "$output" "mine/checks/tx-origin.md: $2"
    }
    refuses d 'it must begin with a title'
    refuses '/^title/d' "'title' is missing or empty"
    refuses '/^type/p' "'type' is given twice"
    refuses 's/^impact: high/impact: grave/' 'the impact must be'
    refuses 's/^## The fix/## Cure/' "'Cure' is not a part"
    refuses '/^Compare/d' "'The fix' is missing or empty"
    refuses '/^```$/d' 'the example must be one block'
    refuses '6s/^/Lost words./' 'there is text before'
    refuses 's/Wallet/\xe9/' 'it is not UTF-8'
}

@test "the examples in auditai-explain(1) work" {
    literals() { sed -n '/^\.Bd/,/^\.Ed/{/^\./d; s/\\e/\\/; p}'; }
    sed -n '/^\.Sh EXAMPLES/,$p' "$ROOT/man/auditai-explain.1" | literals >examples
    run -0 bash -e -o pipefail examples
    contains "$output" $'\nopen-selfdestruct\n'
    contains "$output" 'Impact: high. Type: oracle_manipulation'

    sed '/^\.Sh EXAMPLES/,$d' "$ROOT/man/auditai-explain.1" | literals >mine/checks/tx-origin.md
    AUDITAI_DATA=mine run -0 explain tx-origin
    contains "$output" 'It passes over uses that authorize nothing.'
}
