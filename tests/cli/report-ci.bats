#!/usr/bin/env bats
# Baselines and auditai-ignore comments.
# shellcheck disable=SC2016 # the $names in single quotes are jq's

load common
load report

# An engine that reports each `.send(` in the files, as the family $FAMILY and with $IMPACT.
sends() {
    grep -Hn '\.send(' "$@" | jq -Rc 'split(":") | {kind: "finding", target: .[0], check: "send",
        family: (env.FAMILY // "mine"), type: "unchecked_call", impact: (env.IMPACT // "medium"),
        location: {file: .[0], line: (.[1] | tonumber)}, description: "unchecked"}'
    for file; do ended ok "${FAMILY:-mine}" "$file"; done
}

gate() {
    merge | report --baseline "$BATS_TEST_TMPDIR/work/base" --fail-on low "$@"
}

@test "a baseline survives moved lines, edits elsewhere and another checkout" {
    sends Vault.sol | merge >base
    mkdir -p ../other/checkout
    sed -e '3a\\n\n' -e 's/not sent/failed/; s/second/other/g; s/^    /\t/' Vault.sol >../other/checkout/Vault.sol
    cd ../other
    run -0 gate < <(sends checkout/Vault.sol)
    contains "$output" 'No new findings'
    contains "$output" '1 known from the baseline'
    run -0 gate --format ndjson < <(sends "$PWD/checkout/Vault.sol")
    meets_schema
    holds 'map(select(.kind == "finding").known) == [true]'
}

@test "a bug in another function is new, and only it is shown" {
    sends Vault.sol | merge >base
    sed -i 's/owner = next;/payable(next).send(1);/' Vault.sol
    run -1 gate < <(sends Vault.sol)
    contains "$output" '1 new finding in'
    contains "$output" Vault.setOwner
    lacks "$output" Vault.pay
}

@test "a second bug of a type in a known function is new, merged or not; fixing one is not" {
    sends Vault.sol | merge >base
    run -0 report --baseline base --fail-on low < <(sends Vault.sol)
    sed -i '21a first.send(2);' Vault.sol
    run -1 gate < <(sends Vault.sol)
    run -1 report --baseline base --fail-on low < <(sends Vault.sol)
    sed -i '20,21d' Vault.sol
    run -0 gate < <(sends Vault.sol)
}

@test "more agreement is not news, but a silent engine's other line is" {
    { sends Vault.sol && ended ok rules && ended ok mimo; } | merge >base
    run -0 gate < <(sends Vault.sol && FAMILY=rules sends Vault.sol)
    run -0 gate < <(sends Vault.sol && finding unchecked_call medium 19 newcomer)
    run -0 gate < <(sends Vault.sol && finding unchecked_call medium 19 mimo)
    run -1 gate < <(sends Vault.sol && finding unchecked_call medium 19 rules)
}

@test "a finding that got worse, or is no longer refuted, is new" {
    IMPACT=low sends Vault.sol | merge >base
    run -1 gate < <(sends Vault.sol)
    sends Vault.sol | merge | jq -c '.verified = false' >base
    run -1 gate < <(sends Vault.sol)
}

@test "a known file does not excuse its copy in another project" {
    mkdir a z
    cp Vault.sol a
    cp Vault.sol z
    sends z/Vault.sol | merge >base
    run -1 gate < <(sends a/Vault.sol z/Vault.sol)
    contains "$output" a/Vault.sol:20
    lacks "$output" z/Vault.sol:20
}

# audit ARGUMENT...: the merged stream of `sends` on whole folders, with their target records.
audit() {
    local target files
    for target; do
        targets "$target"
        mapfile -t files < <(targets "$target" | jq -r '.files[]')
        sends "${files[@]}" | jq -c --arg target "$target" '.target = $target'
    done | merge
}

@test "a bug fixed in one project does not excuse the same bug in its twin" {
    mkdir -p top/{a,b}/src
    cd top
    touch {a,b}/foundry.toml
    cp ../Vault.sol a/src
    sed '/send(/d' ../Vault.sol >b/src/Vault.sol
    audit a b >../base
    cp -r . ../copy
    run -0 gate < <(audit ../copy/b ../copy/a)

    mv a/src/Vault.sol swap && mv b/src/Vault.sol a/src && mv swap b/src/Vault.sol
    for targets in 'a b' b "$PWD/a $PWD/b"; do
        # shellcheck disable=SC2086 # a list
        run -1 gate < <(audit $targets)
    done
    mv a/src/Vault.sol a/src/Renamed.sol
    mv ../top ../moved
    run -1 gate < <(audit ../moved/a ../moved/b)
}

@test "a project's baseline does not excuse its neighbour, but follows a move or another checkout" {
    mkdir -p top/{.git,a/src,b/src}
    cd top
    touch {a,b}/foundry.toml
    echo 'contract Token {}' | tee a/src/Token.sol >b/src/Token.sol
    cp ../Vault.sol a/src
    audit . >../whole
    audit a >../base
    cp -r . ../clone
    cp ../Vault.sol b/src
    run -0 gate < <(audit ../clone/a)
    run -1 gate < <(audit b)
    run -1 gate < <(audit b/src/Vault.sol)
    rmdir .git
    run -1 report --baseline ../whole --fail-on low < <(audit b)
    mkdir .git
    rm a/src/Vault.sol
    run -1 gate < <(audit b)
    rm -r a
    run -0 gate < <(audit b)
}

@test "with no project marker, a baseline matches from any folder and checkout" {
    mkdir -p one/src/core one/other
    cp Vault.sol one/src/core
    echo 'contract Token {}' >one/src/core/Token.sol
    sed '/send(/d' Vault.sol >one/other/Vault.sol
    cp -r one two
    local views=('one .' 'one src' 'one/src .' 'one/src/core .' '. two' 'two/other ../src'
        "/ $PWD/two/src/core/Vault.sol") old new
    for old in "${views[@]}"; do
        (cd "${old% *}" && audit "${old#* }") >base
        for new in "${views[@]}"; do
            (cd "${new% *}" && gate --all < <(audit "${new#* }")) || { echo "$old, then $new" && false; }
        done
    done

    (cd one/src/core && audit .) >base
    cp one/other/Vault.sol one/src/core
    cp Vault.sol one/other
    run -1 gate < <(audit one)
}

@test "a finding names the heirs that run its code, and one more makes it new" {
    mkdir code && mv Vault.sol code
    local pay='function pay(address payable a, address payable b) external override'
    echo "import {Vault as Base} from './Vault.sol';
        abstract contract Middle is Base {}
        contract Plain is Middle {}
        contract Calling is Base { $pay { super.pay(a, b); } }
        contract Replacing is Base { $pay {} }" >code/Heirs.sol
    echo 'contract Vault {} contract Stranger is Vault {}' >code/Namesake.sol
    audit code >base
    jq -se 'map(.affects // empty) == [["Calling", "Plain"]]' base
    for format in text markdown sarif html; do
        contains "$(report --format "$format" base)" 'Calling, Plain'
    done
    sed -i /Calling/d code/Heirs.sol
    run -0 gate < <(audit code)
    echo "import './Vault.sol'; contract Plain is Vault {}" >code/Second.sol
    run -1 gate < <(audit code)
    contains "$output" 'code/Heirs.sol:Plain, code/Second.sol:Plain'
}

@test "a second heir that drops its check is new, even where another engine blamed both" {
    cp "$FIXTURES"/report/released/src/Heirs.sol .
    both() { run-rules Heirs.sol && FAMILY=mine sends Heirs.sol | jq -c '.type = "access_control"'; }
    both | merge >base
    jq -se 'map(select(.type == "access_control" and .family).affects // empty) == [["Open"]]' base
    run -0 gate < <(both)
    sed -i 's/require(msg.sender == owner);//' Heirs.sol
    run -1 gate < <(both)
    contains "$output" 'Open, Shut'
    sed -i 's/selfdestruct(to);//' Heirs.sol
    run -0 gate --min-impact medium < <(both | jq -c 'select(.type != "unchecked_call")')
}

@test "another check on a known line is a second bug" {
    sends Vault.sol | merge >base
    run -1 gate < <(sends Vault.sol | jq -c '., .check = "second"')
}

@test "a bug that takes a fixed one's place is new, but the harmless rest of that one is not" {
    IMPACT=high sends Vault.sol | merge >base
    run -1 gate < <(sends Vault.sol | jq -c '.check = "other"')
    run -0 gate < <(IMPACT=low sends Vault.sol | jq -c '.check = "other"')
}

@test "bugs that share a line stay apart, however the file is saved" {
    found() {
        run-rules "$1" | merge | jq -c 'select(.kind == "finding") |
            [.type, .location.function, (.sources | length)]' | sort
    }
    sed -i '/\/\//d' Vault.sol
    found Vault.sol >clean
    grep -qx '\["unchecked_call","pay",2\]' clean
    tr -d '\n' <Vault.sol >Minified.sol
    { tr '\n' '\r' <Vault.sol && echo; } >Mac.sol
    awk '{ printf "%s%s", $0, NR % 3 ? "\r" : "\n" }' Vault.sol >Mixed.sol
    for file in Minified.sol Mac.sol Mixed.sol; do diff clean <(found "$file"); done
    contains "$(run-rules Minified.sol | merge | report)" '| ...first.send(1);'

    echo 'contract A { uint a; uint b; function f() {} function g() {} }' >Vault.sol
    run -0 merge < <(finding x low 1 | jq -c '.location += ({column: (14, 22, 30)}, {function: "g"})')
    holds 'map(.id) | unique | length == 4'
}

@test "each source of a finding without columns excuses one bug of its line" {
    echo 'contract A { function e() {} function f() {} function g() {} function h() {} }' >Vault.sol
    at() {
        finding x high 1 "$1" | jq -c --arg function "$2" '.location += {$function}'
        ended ok "$1"
    }
    { at one e && at two e; } | merge >base
    run -0 gate < <(at one f && at two g)
    run -1 gate < <(at one f && at two g && at two h)
    run -1 gate < <(at one f && at two f && at two g)
}

@test "the first release's stream opens whole, and its baseline still knows every finding" {
    cp -r "$FIXTURES"/report/released .
    cd released
    run -0 merge <stream.ndjson
    # That release took all of a minified line for its first function.
    holds '[., $saved | map(select(.location.file != "src/Minified.sol").id // empty)] |
        .[0] == .[1] and (.[0] | length > 8)' --slurpfile saved baseline.ndjson
    run -0 report --format ndjson baseline.ndjson
    holds '. == $saved' --slurpfile saved baseline.ndjson
    for target in . src; do
        run -0 report --baseline baseline.ndjson --fail-on informational < <(
            targets "$target" | fan-out run-rules | merge |
                jq -c 'select(.kind != "finding" or (.check | IN($saved[].sources[]?.check)))' \
                    --slurpfile saved baseline.ndjson)
        contains "$output" 'known from the baseline'
    done
}

@test "a baseline works as people save it" {
    sends Vault.sol | merge >now
    for saver in 'jq .' 'jq -s .' 'jq -sc .' 'sed s/$/\r/' 'sed 1s/^/\xef\xbb\xbf/' 'sed G' \
        'iconv -t UTF-16' 'head -c -1' 'report --format json' 'report --format ndjson --baseline now'; do
        $saver <now >base
        run -0 gate <now
    done
    run -0 report --fail-on low --baseline <(cat now) now
    run -0 bash -c 'exec 5< <(cat now); report --check --baseline /dev/fd/5 &&
        report --fail-on low --baseline /dev/fd/5 now'
    run -0 gate -o base --format ndjson <now
    run -0 gate <now
    : >base
    run -1 gate <now
}

@test "what is no baseline is refused with the cause" {
    sends Vault.sol >base
    run -2 gate <audit.ndjson
    contains "$output" 'has not been through merge'
    report --format sarif audit.ndjson >base
    run -2 gate <audit.ndjson
    contains "$output" 'this is SARIF'
    { head -n 3 audit.ndjson && echo '<<<<<<< HEAD'; } >base
    run -2 gate <audit.ndjson
    contains "$output" 'line 4'
}

@test "a comment suppresses its type at its place, is counted, and yields to --no-ignore" {
    sed -i '19i // auditai-ignore unchecked_call: tips may fail' Vault.sol
    { sends Vault.sol && finding reentrancy low 21; } | merge >now
    run -0 report --fail-on medium now
    contains "$output" '1 finding in Vault.sol: 1 low'
    contains "$output" '1 suppressed'
    run -1 report --fail-on medium --no-ignore now
    report -o marked.ndjson now
    rm Vault.sol
    run -0 report --all --fail-on medium marked.ndjson
    contains "$output" 'suppressed: tips may fail'
    run -1 report --fail-on medium --no-ignore marked.ndjson
}

@test "a comment on one bug does not hide the next, but serves for all engines" {
    sed -i '20s|$| // auditai-ignore unchecked_call: a tip|' Vault.sol
    run -1 report --fail-on low < <(sends Vault.sol | merge)
    contains "$output" 'Vault.sol:20: line 21 has this finding too'
    sed -i '21s|$| // auditai-ignore unchecked_call: a tip|' Vault.sol
    run -0 report --fail-on low < <({ sends Vault.sol && finding unchecked_call high 19 mimo; } | merge)
}

@test "a comment on one check's line does not hide another check's bug" {
    sed -i '20s|$| // auditai-ignore unchecked_call: a tip|' Vault.sol
    run -1 report --fail-on low < <(sends Vault.sol | jq -c '.check = "at \(.location.line)"' | merge)
}

@test "a comment can name any type that an engine uses" {
    sed -i '16s|$| // auditai-ignore My-own.check: fine|' Vault.sol
    run -0 report --fail-on low < <(finding My-own.check high 16 && ended ok)
}

@test "a comment without a reason or a known type has no effect, and says so" {
    sed -i '19i // auditai-ignore unchecked_call' Vault.sol
    run -1 report --fail-on low < <(sends Vault.sol)
    contains "$output" 'Vault.sol:19: this comment has no effect'
    sed -i '19s/unchecked_call/uncheked_call: a typo/' Vault.sol
    cp Vault.sol Typo.sol
    run -1 report --fail-on low < <(sends Typo.sol)
    contains "$output" 'no finding has the type uncheked_call'
}
