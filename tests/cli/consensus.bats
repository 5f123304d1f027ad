#!/usr/bin/env bats
# merge and score, and how every stage reads a stream.

load common
load records

setup() {
    common_setup
    write_bank
}

merged() {
    run -0 --separate-stderr auditai merge <in
    meets_schema
}

scored() {
    run -0 --separate-stderr bash -o pipefail -c 'auditai merge <in | auditai score'
    meets_schema
}

id_of() {
    finding slither reentrancy high "$1" | auditai merge | jq -r .id
}

@test "merge joins the lines of one function, and keeps overloads and types apart" {
    { finding slither reentrancy low 5 && finding aderyn reentrancy high 7 &&
        finding slither reentrancy low 10 && finding slither access_control low 6; } >in
    merged
    holds 'length == 3'
    holds 'map(select(.families == ["aderyn", "slither"]))[0] | .impact == "high" and
        .location.function == "take" and .location.contract == "Bank" and .swc == "SWC-107" and
        (.sources | map([.family, .line, .impact, .description])) ==
        [["aderyn", 7, "high", "aderyn says so"], ["slither", 5, "low", "slither says so"]]'
}

@test "outside a function, the line is the location" {
    { finding slither odd low 3 && finding aderyn odd low 3 && finding aderyn odd low 4; } >in
    merged
    holds 'map(.families) == [["aderyn", "slither"], ["aderyn"]] and .[0].id != .[1].id'
}

@test "an LLM's finding wins over a static one, unless it casts no vote" {
    { finding slither reentrancy high 6 && finding mimo reentrancy low 7; } >in
    merged
    holds '.[0] | .family == "mimo" and .impact == "low"'
    { finding slither reentrancy low 6 && finding mimo reentrancy high 7 '.grounded = false'; } >in
    merged
    holds '.[0] | .family == "slither" and .families == ["slither"] and .grounded != false'
}

@test "a merged finding is rejected only when all its sources are" {
    finding expert1 reentrancy high 6 '.verified = false' >in
    finding expert2 reentrancy high 7 '.verified = false' >>in
    scored
    holds '.[0] | .verified == false and .confidence == 0'
    finding slither reentrancy low 6 >>in
    scored
    holds '.[0] | .verified != false and .confidence == 0.125 and (.sources | length) == 3'
}

# told FAMILY TYPE IMPACT LINE DESCRIPTION [JQ_EDIT], about a contract where line 2 calls line 6
told() {
    printf '%s\n' 'contract Bank {' 'function leave() external { _settle(); }' \
        'function quit() external { debt = 0; }' 'function _settle() internal {' \
        'payOut(msg.sender);' 'shares[msg.sender] = 0;' '}}' >Bank.sol
    finding "$1" "$2" "$3" "$4" ".description = \"$5\" | ${6:-.}"
}
STALE='Shares are cleared but totalShares is not reduced, so the remaining holders are underpaid.'
RETOLD='Clearing the shares never reduces totalShares, which dilutes every remaining holder.'
OTHER='A recipient that reverts in payOut blocks the settlement for good.'

@test "two models agree on one bug under two types, in caller and callee, or by evidence" {
    for place in '6 .' '5 .' '2 .' '3 .evidence=[{file:"Bank.sol",line:6,note:"here"}]'; do
        { told mimo logic_error high 6 "$STALE" && told ba precision_loss medium "${place% *}" "$RETOLD" "${place#* }"; } >in
        scored
        holds 'map([.type, .impact, .families, .confidence, .sources[1].origin.type])
            == [["logic_error", "high", ["ba", "mimo"], 0.25, "precision_loss"]]'
        auditai merge <in >once
        auditai merge <once >twice && cmp once twice
        tac in | auditai merge | cmp - once
        cat in once | auditai merge | cmp - once
        contains "$(auditai report <once || true)" 'dilutes every'
    done
}

@test "other bugs stay apart: in other words, in a sibling, from one model or from a static engine" {
    while read -r family line description; do
        { told mimo logic_error high 6 "$STALE" && told "$family" odd high "$line" "$description"; } >in
        merged
        holds 'length == 2'
    done <<END
ba 6 $OTHER
ba 3 $RETOLD
mimo 6 $RETOLD
slither 6 $RETOLD
END
    { told mimo logic_error high 6 "$STALE" && told ba odd low 6 "$RETOLD" && told ta odd low 5 "$OTHER"; } >in
    merged
    holds 'length == 2'
}

@test "a claim that is like two bugs of one model does not make them one" {
    { told mimo logic_error high 6 "$STALE" && told mimo odd high 5 "$OTHER" &&
        told ba precision_loss high 6 "$STALE $OTHER"; } >in
    merged
    holds 'length == 2'
    auditai merge <in >once
    auditai merge <once >twice && cmp once twice
}

@test "what one model told in two functions stays apart, however alike the words" {
    { told mimo logic_error high 6 "$STALE" && told mimo logic_error high 2 "$STALE" &&
        told ba logic_error high 6 "$STALE"; } >in
    merged
    holds 'length == 2'
}

@test "a joined finding has the type that more models chose" {
    for types in 'odd precision_loss' 'precision_loss odd'; do
        { told mimo "${types% *}" high 6 "$STALE" && told ba "${types% *}" high 6 "$STALE" &&
            told ta "${types#* }" high 6 "$RETOLD"; } >in
        merged
        holds "map(.type) == [\"${types% *}\"]"
    done
}

@test "a baseline knows a joined finding by its own id" {
    { told mimo logic_error high 6 "$STALE" && told ba odd medium 2 "$RETOLD"; } >in
    auditai merge <in >joined
    told ba odd medium 2 "$RETOLD" | auditai merge >alone
    run --separate-stderr auditai report --format ndjson --baseline joined <alone
    holds '.[0].known'
}

@test "one file under two spellings is one file, and two targets are two" {
    finding slither reentrancy low 6 >in
    finding mine reentrancy low 6 '.location.file = "./Bank.sol"' >>in
    finding mine reentrancy low 6 '.target = "."' >>in
    merged
    holds 'map([.target, .families]) == [[".", ["mine"]], ["Bank.sol", ["mine", "slither"]]]'
}

@test "an id survives moved lines, edits elsewhere and another folder" {
    inside=$(id_of 6) outside=$(id_of 4)
    mkdir elsewhere
    { echo '// new' && sed 's/total = 0/total = 1/; s/uint256 amount/uint256  sum/' Bank.sol; } >elsewhere/Bank.sol
    cd elsewhere
    [ "$(id_of 7)" = "$inside" ]
    [ "$(id_of 5)" = "$outside" ]
}

@test "the recipe of an id, which baselines store, is fixed" {
    [ "$(id_of 6)" = "$(printf '%s\0' reentrancy Bank.sol Bank 'take(uint256)' | sha256sum | head -c 16)" ]
    [ "$(id_of 4)" = "$(printf '%s\0' reentrancy Bank.sol '' '0 Bank uint256 other;' | sha256sum | head -c 16)" ]
}

@test "a merged stream merges to itself when the source has gone" {
    { finding slither reentrancy low 6 && finding slither reentrancy low 10; } | auditai merge >in
    rm Bank.sol
    merged
    [ "$(sort <<<"$output")" = "$(sort in)" ]
}

@test "merge cites the contexts that matched the function, or else those of the type" {
    finding slither reentrancy high 6 >in
    jq -cn '{kind: "context", target: "Bank.sol", type: "reentrancy", title: "T"} |
        . + ({id: "best", score: 9}, {id: "other", type: "odd", score: 99},
             {id: "here", score: 1, location: {file: "Bank.sol", line: 5}})' >>in
    merged
    holds 'map(.rag_sources // empty) == [[{id: "here", title: "T"}]]'
    sed -i /here/d in
    merged
    holds 'map(.rag_sources // empty) == [[{id: "best", title: "T"}]]'
}

@test "three of eight families give 0.375, and a family votes once" {
    for family in slither slither aderyn mimo; do finding "$family" reentrancy high 6; done >in
    finding slither reentrancy low 7 >>in
    scored
    holds 'map(.confidence) == [0.375]'
}

@test "another family joins the count only on a target where it ran" {
    { finding slither reentrancy high 6 && state rules ok && state mine skipped &&
        state far ok '.target = "Other.sol"' && state rag ok && state verify ok '.votes = false'; } >in
    scored
    holds '.[0].confidence == 0.111'
}

@test "support counts the families that completed and can detect the type" {
    { finding mimo flash_loan_attack high 6 && state mimo ok && state ba ok && state slither ok &&
        state ta ok '.types = ["reentrancy"]' && state expert1 failed && state expert2 skipped; } >in
    scored
    holds '.[0].support == {agree: 1, of: 2}'
}

@test "unknown records and fields pass through, byte for byte" {
    note='{"kind":"note","wei":115792089237316195423570985008687907853269984665640564039457584007913129639935,"text":"a\u0000b\ud800"}'
    { echo "$note" && finding mimo odd low 6 '.won = [1]' && finding mine odd low 6 '.lost = 2'; } >in
    scored
    contains "$output" "$note"
    output=${lines[0]}
    holds '.[0] | .won == [1] and .sources[1].lost == 2'
}

@test "a stream saved with a BOM, CRLF, blank lines or as UTF-16 reads the same" {
    { finding slither reentrancy high 6 '.description = "重入"' && state slither ok; } >in
    expected=$(auditai merge <in)
    [ "$({ printf '\xEF\xBB\xBF' && sed 's/$/\r\n/' in; } | auditai merge)" = "$expected" ]
    [ "$(iconv -t UTF-16 -f UTF-8 in | auditai merge)" = "$expected" ]
    [ "$(head -c -1 in | auditai merge)" = "$expected" ]
}

@test "a bad line is named by its number, loses nothing, and is never clean" {
    { finding slither reentrancy high 6 && echo '{"kind":"finding"' &&
        finding slither odd grave 6 && state slither ok; } >in
    for stage in merge score; do
        run -2 --separate-stderr auditai "$stage" <in
        contains "${stderr?}" 'line 2: not valid JSON'
        contains "$stderr" 'line 3: "impact" must be'
        holds 'map(select(.kind == "finding")) | length == 1'
        run -3 auditai report <<<"$output"
    done
}

@test "a line or nesting past the limit is refused in bounded memory" {
    run -2 --separate-stderr within_memory 400 auditai merge </dev/zero
    contains "$stderr" 'line 1: longer than the limit of 64 MiB'
    run -2 --separate-stderr within_memory 100 auditai score < <(head -c 1000000 /dev/zero | tr '\0' '[')
    contains "$stderr" 'nested deeper than the limit of 1000'
}

@test "a closed pipe ends a stage quietly, and a full disk loudly" {
    yes "$(finding mine odd low 6)" | head -n 5000 >in
    run -0 --separate-stderr bash -c 'auditai score <in | head -n 1'
    [ -z "$stderr" ]
    run -3 bash -c 'auditai score <in >/dev/full'
    contains "$output" 'No space left'
}
