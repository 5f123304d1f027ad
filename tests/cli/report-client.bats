#!/usr/bin/env bats
# What is handed to others: the client's report, CSV, and the summary for a pull request.
# shellcheck disable=SC2016 # the $names and backquotes in single quotes are not the shell's

load common
load report
load readers

setup_file() {
    fetch_readers
}

# Makes the checkout acme, and prints an audit of it by its absolute path.
audit_of_acme() {
    mkdir -p acme/src
    touch acme/foundry.toml
    cp Vault.sol acme/src
    git -C acme init -q
    git -C acme add .
    git -C acme -c user.name=test -c user.email=test@example.invalid commit -qm first
    targets "$PWD/acme"
    {
        finding access_control high 16 rules "$PWD/acme/src/Vault.sol" |
            jq -c '.check = "open-authority" | .description = "See (\(.location.file):5)."'
        ended ok rules
    } | jq -c --arg target "$PWD/acme" '.target = $target' | merge
    llm-analyze "$PWD/acme"
}

@test "a client's report has the name, commit, date and scope, and neither our paths nor our keys" {
    audit_of_acme >stream
    grep -q API_KEY stream
    for format in markdown html; do
        SOURCE_DATE_EPOCH=86400 run -0 report --format "$format" stream
        for words in 'Security audit of acme' "$(git -C acme rev-parse HEAD)" 1970-01-02 '1 file' \
            H-01 'Anyone can make themselves the owner in ' src/Vault.sol:16 'One engine' Open; do
            contains "$output" "$words"
        done
        for words in API_KEY "${PWD##*/}/acme" uncommitted; do lacks "$output" "$words"; done
    done
    run -0 report --format markdown --title 'Acme *v2*' stream
    [ "${lines[0]}" = '# Security audit of Acme \*v2\*' ]
}

@test "a saved stream keeps its commit, changes are told, and nothing of the repository's runs" {
    audit_of_acme >stream
    first=$(git -C acme rev-parse HEAD)
    report -o saved.ndjson stream
    output=$(<saved.ndjson) meets_schema
    git -C acme -c user.name=test -c user.email=test@example.invalid commit -qm second --allow-empty
    echo '*.sol filter=spy diff=spy' >acme/.gitattributes
    for key in core.fsmonitor core.pager filter.spy.clean filter.spy.smudge diff.spy.textconv; do
        git -C acme config "$key" "touch $PWD/ran; cat"
    done
    sed -i 's/$/\r/' acme/src/Vault.sol
    lacks "$(report --format markdown stream)" uncommitted
    echo '// more' >>acme/src/Vault.sol
    contains "$(report --format markdown stream)" ', with uncommitted changes in 1 file'
    report --format markdown saved.ndjson | grep -qxF -- "- **Commit:** $first"
    [ ! -e ran ]
    git -C acme status </dev/null
    [ -e ran ]
}

@test "a project that git does not track has no commit" {
    audit_of_acme >/dev/null
    cp Vault.sol acme/Loose.sol
    run -0 report --format markdown < <(targets acme/Loose.sol && ended ok mine acme/Loose.sol)
    lacks "$output" Commit
}

@test "an auditor's own finding is whole in every format, and reaches the gate" {
    cat >mine.md <<'END'
# [H-07] The *owner* can be replaced

## Impact

One <script>alert(1)</script> has `a < b` and **all**.

1. first
2. second

| Who | Gain |
|---|---|
| Eve | 1 |

```solidity
function setOwner(address next) external {
    owner = next;

}
END
    ended ok >stream
    for format in $FORMATS; do
        run -1 report --findings mine.md --fail-on high --format "$format" stream
        contains "$output" 'can be replaced'
        contains "$output" 'owner = next;'
    done
    run -0 render_markdown < <(report --findings mine.md --format markdown stream)
    for words in '<h4>Impact</h4>' '&lt;script&gt;' '<code>a &lt; b</code> and <strong>all</strong>' \
        '<td>Eve</td>' $'{\n    owner = next;\n\n}\n</code>' '<h2>Scope</h2>' 'Found by the auditor'; do
        contains "$output" "$words"
    done
    run -0 report --findings mine.md --format html stream
    for words in '<h4>Impact</h4>' '&lt;script&gt;' '<code>a &lt; b</code> and <b>all</b>' \
        '<li value=2>second' '<td>Eve<td>1' $'{\n    owner = next;\n\n}\n</code>'; do
        contains "$output" "$words"
    done
    report --findings mine.md -o saved.ndjson stream
    run -0 report --findings mine.md saved.ndjson
    contains "$output" $'\n1 finding in Vault.sol'
    run -2 report --findings mine.md -o mine.md stream
    run -2 report --check --findings missing.md
}

@test "own findings of one title get ids of their own, and no report is written among them" {
    mkdir ours
    printf '# [H-1] A fee is lost\n\nLocation: Vault.sol:16\n' | tee ours/fee.md >theirs.md
    run -0 report --findings ours --findings theirs.md --format json < <(ended ok)
    holds '.[0].findings | map(.id) | unique | length == 2'
    for name in fee new; do
        run -2 report --findings ours -o "ours/$name.md" audit.ndjson
        contains "$output" 'among your findings in ours'
    done
    cmp ours/fee.md theirs.md
    run -0 report --findings ours -o ours/report.html audit.ndjson
}

@test "csv has a row for each finding, and no cell that a spreadsheet would run" {
    {
        finding x high 1 | jq -c '.description = ("=1+1", " @SUM(A1)", "－2", "a;=cmd", "b\n+c", "\"é\", d")'
        ended failed
    } >stream
    run -3 report -o table.csv stream
    run -0 python3 -c 'import csv, json
for row in csv.DictReader(open("table.csv", encoding="utf-8-sig", newline="")): print(json.dumps(row))'
    holds '.[0].status == "Incomplete" and (.[1:] | map(.description)) ==
        ["\($q)=1+1", "\($q)@SUM(A1)", "\($q)－2", "a;\($q)=cmd", "b\n\($q)+c", "\"é\", d"]' --arg q "'"
    holds '.[1] | .number == "H-01" and .file == "Vault.sol" and .line == "1"'
}

@test "an ending that names a document format which we do not write is refused; others give text" {
    for name in report.pdf report.DOCX report.xlsx report.odt; do
        run -2 report -o "$name" audit.ndjson
        [[ ${#lines[@]} = 1 && ! -e $name ]]
    done
    run -2 detect -o report.pdf Vault.sol
    report -o report.log audit.ndjson
    diff report.log <(report audit.ndjson)
}

@test "every format tells what is new, what is fixed and what is still open" {
    { finding unchecked_call medium 20 && finding reentrancy high 10 && ended ok; } | merge >base
    { finding unchecked_call medium 20 && finding access_control high 16 && ended ok; } | merge >now
    for format in text markdown html sarif summary; do
        run -0 report --baseline base --still-open --format "$format" now
        contains "$output" '1 new, 1 fixed, 1 still open'
        [[ $output =~ Fixed.*Reentrancy\ in ]]
        [[ $format = sarif || $output =~ Still\ open.*Unchecked\ call\ result\ in ]]
    done
    run -0 report --baseline base --format csv now
    [ "$(cut -d, -f4 <<<"$output" | xargs)" = 'status New Still open Fixed' ]
    run -0 report --baseline base --format json now
    holds '.[0] | .summary.still_open == 1 and .fixed[0].title == "Reentrancy in `Vault.withdraw`"'
}

@test "a summary fits in a comment, and says how many findings it leaves out" {
    run -0 report --format summary < <(finding x high 1 | jq -c '.id = (range(3000) | tostring)' && ended ok)
    [ "${#output}" -lt 65536 ]
    [[ $output =~ And\ 2[0-9]{3}\ more.*\</details\>$ ]]
}

@test "a model's finding is titled by its first sentence, cut between words" {
    run -0 report --format json < <(finding logic_error high 16 ba | jq -c '.location.function = "f" |
        .description = ("The fee, e.g. 1.5%, is\ntaken twice. So it is.", "é " * 60, "")' && ended ok ba)
    holds '.[0].findings | map(.title | sub("^[^:]+ in `f`"; "")) | sort ==
        ["", ": The fee, e.g. 1.5%, is taken twice", ": \("é " * 49)é..."]'
}

@test "a title tells what an engine's check found, and every title belongs to a check" {
    run -0 report --format json < <(finding access_control high 16 slither |
        jq -c '.location.function = "setOwner" | .check = ("tx-origin", "a-new-check")' && ended ok slither)
    holds '.[0].findings | map(.title) | sort == ["Missing access control in `setOwner`",
        "The caller is checked by tx.origin in `setOwner`"]'
    run -0 awk -F'\t' '$1 == "check" { known[$3] } $1 == "title" { titled = titled " " $3 }
        END { for (i = split(titled, name, " "); i; i--) if (!(name[i] in known)) print name[i] }' \
        "$ROOT/lib/data/taxonomy.tsv"
    [ -z "$output" ]
}

@test "a client's report holds the test that was written for a reproduced finding" {
    cp "$SAMPLE" Bank.sol
    detect --engines rules --prove --effort 20000 --tests "$PWD/out" -o proved.ndjson Bank.sol
    test=$(jq -rs 'map(select(.type == "reentrancy"))[0].proof.test' proved.ndjson)
    written=$(<"$test")
    contains "$written" 'function test'
    rm -r out
    run -0 report --format markdown proved.ndjson
    contains "$output" "$written"
    contains "$output" '| Reproduced | Open |'
    lacks "$output" "$PWD"
}
