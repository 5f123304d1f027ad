#!/usr/bin/env bats
# Decisions: making them, keeping them, and what reports and gates make of them.
# shellcheck disable=SC2016,SC2154 # the $names in single quotes are jq's; run sets $stderr

load common
load report
load readers

setup_file() {
    fetch_readers
}

# A fresh audit of Vault.sol, with a high finding in setOwner and a medium one in pay.
audit() {
    {
        finding access_control high "$(grep -n 'owner = next' Vault.sol | cut -d: -f1)"
        finding unchecked_call medium "$(grep -n 'first.send' Vault.sol | cut -d: -f1)"
        ended ok
    } | merge
}

# id_of TYPE
id_of() {
    audit | jq -r --arg type "$1" 'select(.type == $type).id'
}

gate() {
    audit | report --decisions d.ndjson --fail-on high "$@"
}

@test "a false positive or an accepted finding passes the gate in every format; a confirmed one fails" {
    id=$(id_of access_control)
    for verdict in false_positive accepted; do
        run -0 --separate-stderr auditai decide --decisions d.ndjson "$id" "$verdict" --note 'my reason'
        for format in $FORMATS; do run -0 gate --format "$format"; done
    done
    contains "$stderr$(gate --format text)" '1 accepted'
    run -0 gate --format markdown
    contains "$output" '| H-01 | high | Missing access control in `Vault.setOwner` | Vault.sol:16 | One engine | Accepted |'
    contains "$output" 'Accepted: my reason'
    run -0 gate --format sarif --all
    meets_sarif_schema
    holds '.[0].runs[0].results[0].suppressions == [{kind: "external", justification: "Accepted: my reason"}]'

    run -0 decide --decisions d.ndjson "$id" confirmed
    contains "$output" 'my reason'
    run -1 gate
    output=$(<d.ndjson)
    meets_schema
    holds 'map(del(.code)) == [{kind: "decision", $id, verdict: "confirmed",
        about: "access_control in Vault.setOwner of Vault.sol"}]' --arg id "$id"
}

@test "a confirmed finding counts, whatever a model or a comment says" {
    for id in a6 a7; do decide --decisions d.ndjson --audit audit.ndjson "$id" confirmed; done
    run -0 report --decisions d.ndjson --format json audit.ndjson
    holds '.[0].summary | .live.high == 2 and .live.medium == 2 and .folded.rejected == 0'
}

@test "a decided impact takes the place of the engines', and a saved stream keeps both" {
    decide --decisions d.ndjson "$(id_of access_control)" confirmed --impact low --note why
    decide --decisions d.ndjson "$(id_of access_control)" confirmed
    run -0 gate -o saved.ndjson
    run -0 report --fail-on high saved.ndjson
    contains "$output" 'Confirmed, with the impact low in place of high: why'
    output=$(<saved.ndjson) meets_schema
    diff saved.ndjson <(report --format ndjson saved.ndjson)
    run -1 report --fail-on high --decisions /dev/null saved.ndjson
    run -0 report --fail-on low --baseline saved.ndjson < <(audit)
    decide --decisions d.ndjson "$(id_of unchecked_call)" confirmed --impact critical
    run -1 gate
}

@test "a decision outlasts layout and other edits, but is shown again when its code changes" {
    sed -i -e 's/address next) external/& guarded/' -e '6a modifier guarded() { require(true); _; }' Vault.sol
    audit >base
    decide --decisions d.ndjson "$(id_of access_control)" false_positive --note 'it is guarded'
    sed -i -e '3a\\n' -e 's|owner = next;|&  // a remark|; s/not sent/failed/; s/^    /\t/; s/$/\r/' Vault.sol
    run -0 gate
    cp Vault.sol judged
    for edit in 's/owner = next;/& owner = msg.sender;/' 's/require(true); //'; do
        sed "$edit" judged >Vault.sol
        for format in text markdown html sarif summary; do
            run -1 gate --format "$format" --baseline base
            contains "$output" 'The code has changed since this was judged a false positive: it is guarded'
        done
    done
    run -1 gate -o saved.ndjson
    decide --decisions d.ndjson "$(id_of access_control)" false_positive
    run -0 gate
    rm Vault.sol
    run -1 report --fail-on high saved.ndjson
}

@test "a decision is shown again when a modifier that it inherits from another file changes" {
    mkdir -p node_modules/guard
    echo '{}' >package.json
    echo 'import "./Check.sol"; contract Guard is Check { modifier guarded() { check(); _; } }' \
        >node_modules/guard/Guard.sol
    echo 'import "./Guard.sol"; contract Check { function check() internal { require(true); }
        function unused() internal { revert(); } }' >node_modules/guard/Check.sol
    sed -i -e 's/address next) external/& guarded/' \
        -e 's|^contract Vault|import "guard/Guard.sol"; & is Guard|' Vault.sol
    decide --decisions d.ndjson "$(id_of access_control)" false_positive
    sed -i 's/revert();//' node_modules/guard/Check.sol
    run -0 gate
    for edit in 's/check(); _/_/' 's/require(true);//'; do
        sed -i "$edit" node_modules/guard/*.sol
        run -1 gate
        sed -i 's/{ _/{ check(); _/' node_modules/guard/Guard.sol
    done
}

@test "decide finds an id in the project, in a recent report or in a stream, and tells if it cannot" {
    id=$(id_of access_control)
    decide --decisions by-project "$id" accepted
    audit | report >/dev/null
    mkdir ../elsewhere
    (cd ../elsewhere && decide --decisions ../work/by-report "$id" accepted)
    AUDITAI_CACHE=$PWD/empty decide --decisions by-stream --audit <(audit) "$id" accepted
    jq -e .code by-project
    cmp by-project by-report
    cmp by-project by-stream
    run -0 decide --decisions d.ndjson 0123456789abcdef accepted
    contains "$output" 'recorded, but no finding 0123456789abcdef is known here'
}

@test "wrong usage gets one sentence, and makes no file" {
    for words in '' a1 'a1 maybe' 'H-01 accepted' 'a1 accepted --impact huge' 'a1 accepted more' \
        'a9 accepted --audit audit.ndjson' '--import missing' 'a1 accepted --import audit.ndjson'; do
        # shellcheck disable=SC2086 # a list
        run -2 decide --decisions d.ndjson $words
        [ "${#lines[@]}" = 1 ]
    done
    [ ! -e d.ndjson ]
    run -2 decide a1 accepted
    run -2 report --check --decisions d.ndjson
}

@test "a damaged file gets one sentence, and neither decide nor report touches it" {
    good='{"kind":"decision","id":"a1","verdict":"accepted"}'
    for bad in '<<<<<<< HEAD' "${good:0:30}" "${good/accepted/fine}" "$(head -n 1 audit.ndjson)"; do
        printf '%s\n' "$good" "$bad" | tee d.ndjson >before
        for command in 'decide a2 accepted' 'report audit.ndjson' 'detect Vault.sol'; do
            # shellcheck disable=SC2086 # a list
            run -2 $command --decisions d.ndjson
            [[ ${#lines[@]} = 1 && $output = *'d.ndjson, line 2: '* ]]
        done
        cmp before d.ndjson
    done
    echo "$good" | tee d.ndjson >before
    run -2 report -o d.ndjson audit.ndjson
    run -3 bash -c 'ulimit -f 1; decide --decisions d.ndjson a2 accepted --note "$(seq 999)"'
    cmp before d.ndjson
}

@test "forty writers at once lose nothing, and a link and a mode are kept" {
    touch real
    chmod 600 real
    ln -s real d.ndjson
    seq 10 49 | xargs -P 40 -I{} decide --decisions d.ndjson id{} accepted 2>/dev/null
    diff <(jq -r .id real) <(seq -f id%g 10 49)
    [ -L d.ndjson ]
    [ "$(stat -c %a real)" = 600 ]
}

@test "the decisions of two branches merge, and those that differ are named" {
    for id in b d; do decide --decisions base $id accepted; done
    cp base ours
    cp base theirs
    decide --decisions ours e confirmed
    decide --decisions theirs a confirmed
    git merge-file ours base theirs
    [ "$(jq -r .id ours | xargs)" = 'a b d e' ]
    sed -n 's/confirmed/accepted/p' theirs >>ours
    run -0 report --decisions ours audit.ndjson
    contains "$output" 'two decisions on a differ'
}

@test "the page decides by keyboard, survives a reload, and saves a file that lacks nothing" {
    owner=$(id_of access_control) pay=$(id_of unchecked_call)
    decide --decisions d.ndjson gone accepted --note $'</script>\'"%41 é\n'
    decide --decisions d.ndjson "$pay" accepted
    run -1 gate -o page.html
    run -0 browse page.html keys:ja keys:u keys:fn 'keys:a <b>safe</b> key' press:Enter keys:jc4 \
        keys:ndropped press:Escape reload save:saved keys:/fa
    holds 'map(.progress)[:3] == ["1 of 2 decided", "2 of 2 decided, 1 not saved", "1 of 2 decided"]'
    holds '.[9] | .progress == "2 of 2 decided, 2 not saved" and
        (.grid[1:] | map(.[1, 4])) == ["HIGH", "False positive", "LOW", "Confirmed"]'
    holds '.[-1].progress == "2 of 2 decided" and all(.trouble == [])'

    cp d.ndjson by-hand
    decide --decisions by-hand "$owner" false_positive --note 'a <b>safe</b> key'
    decide --decisions by-hand "$pay" confirmed --impact low
    diff by-hand <(jq -c 'del(.replaces)' saved)
    run -0 report --decisions saved --fail-on medium < <(audit)

    for file in d.ndjson by-hand; do decide --decisions $file later accepted; done
    decide --decisions d.ndjson --import saved
    cmp by-hand d.ndjson
    decide --decisions d.ndjson "$owner" confirmed
    run -3 decide --decisions d.ndjson --import saved
    contains "$output" "$owner is confirmed in d.ndjson, which stays"
    run -1 gate
}
