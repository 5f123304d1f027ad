#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154  # jq has its own variables, and bats sets $stderr
load common

setup() {
    common_setup
    unset AUDITAI_KNOWLEDGE
    export AUDITAI_CACHE=$BATS_TEST_TMPDIR/cache
    mkdir reports
}

# report NAME TITLE TEXT
report() {
    printf '# %s\n\n%s\n' "$2" "$3" >"reports/$1"
}

many_reports() {
    local i
    for ((i = 0; i < $1; i++)); do report "$i.md" "Finding $i" "Giraffe x$i escaped."; done
}

# finds QUERY IDS: the ids of the user's reports that the query finds, in order.
finds() {
    run -0 --separate-stderr rag-query --knowledge reports --query "$1"
    holds '[.[].id // empty | select(startswith("reports/"))] | join(" ") == $ids' --arg ids "$2"
}

@test "each bug of the sample gets its entry, at its function" {
    run -0 rag-query "$SAMPLE"
    meets_schema
    holds 'map("\(.id) \(.location.function)") | contains([
        "reentrancy/state-after-call withdraw", "access/open-setter setOwner",
        "arithmetic/unchecked-block move", "oracles/spot-reserves borrow",
        "ordering/no-slippage-bound sellCollateral"])'
    holds 'last | .kind == "status" and .family == "rag" and .state == "ok" and .votes == false'
    holds '.[:-1] | . == sort_by(-.score) and length == (unique_by(.id) | length)
        and (group_by(.type) | all(length <= 3))
        and all(.text | contains("When it is not a bug") and (contains("```") | not))'
}

@test "targets come from stdin too, and a repeated run gives the same bytes" {
    cp "$SAMPLE" A.sol
    rag-query A.sol >cold
    targets A.sol | rag-query | cmp - cold
    run -0 rag-query --limit 2 A.sol
    holds 'map(.kind) == ["context", "context", "status"]'
    sed -i 's/withdraw/takeOut/' A.sol
    run -0 rag-query A.sol
    holds 'any(.location.function == "takeOut")'
}

@test "imports that are not audited are not queried" {
    mkdir -p node_modules/dep
    echo 'contract D { function f() public { blockhash(1); } }' >node_modules/dep/D.sol
    echo 'import "dep/D.sol"; contract A { function g() public { tx.origin; } }' >A.sol
    run -0 rag-query A.sol
    holds 'any(.id == "access/tx-origin") and all(.type != "bad_randomness")'
}

@test "identifiers and words find each other" {
    run -0 rag-query --query 'round data'
    meets_schema
    holds 'first.id == "oracles/stale-feed" and (first.text | contains("```solidity"))'
    report a.md One 'It calls fetchGiraffeHeight.'
    report b.md Two 'The okapi weight is wrong.'
    finds 'giraffe height' reports/a.md
    finds 'OKAPI_WEIGHTS' reports/b.md
}

@test "the subjects of modern DeFi are found by their usual names" {
    while IFS='|' read -r query id; do
        run -0 rag-query --limit 3 --query "$query"
        holds 'any(.id == $id)' --arg id "$id"
    done <<'END'
vault inflation attack|ordering/vault-inflation
read only re-entrancy|reentrancy/read-only
stale Chainlink prices|oracles/stale-feed
fee on transfer|tokens/fee-on-transfer
permit replay|signatures/no-domain
uninitialized proxy|proxies/uninitialized-implementation
rounding direction|arithmetic/rounding-direction
sandwich|ordering/no-slippage-bound
SWC-115|access/tx-origin
END
}

@test "code is matched by what it does, whatever its names" {
    run -0 rag-query -q - <<<'function a() public { b.call{value: c[b]}(""); c[b] = 0; }'
    holds 'first.type == "reentrancy" and any(.type == "unchecked_call")'
}

@test "a query is only ever words" {
    report a.md One giraffe
    for query in '"giraffe' 'NOT giraffe' 'cues:giraffe*' "giraffe'); DROP TABLE terms; --" \
        'NEAR(giraffe' $'giraffe \xff\e[2J' '^giraffe + {a b}'; do
        finds "$query" reports/a.md
    done
    run -0 rag-query --query '*?!'
    holds 'map(.kind) == ["status"]'
}

@test "wrong usage and unusable folders are named" {
    run -2 rag-query --query ' '
    contains "$output" 'the query is empty'
    run -2 rag-query --query two words
    contains "$output" 'needs quotes'
    run -2 rag-query --limit 0 "$SAMPLE"
    run -2 rag-query --knowledge absent "$SAMPLE"
    contains "$output" 'absent: No such file'
    run -2 rag-query --knowledge "$SAMPLE" "$SAMPLE"
    contains "$output" 'Not a directory'
    run ! rag-query absent.sol
    contains "$output" absent.sol
    run -0 --separate-stderr rag-query --knowledge reports --query price
    contains "$stderr" 'reports has no .md files'
    run -2 rag-query --query - < <(yes | head -c 2000000)
    run -2 rag-query --query - < <(iconv -t UTF-16 <<<price)
    contains "$output" 'not UTF-8'
    truncate -s 300M reports/huge.md
    run -2 rag-query --knowledge reports --query price
    contains "$output" 'over the limit'
}

@test "each finding of a plain report gets a type, and reaches a target" {
    cat >reports/audit.md <<'END'
# Review of a lender

Thanks to the giraffe.

## [H-01] Re-entrancy in withdraw

The okapi is paid before balances is cleared.

### Recommendation

Clear it first.

## [M-01] Collateral is valued at the spot price

The okapi moves getReserves and can then borrow too much.
END
    finds giraffe reports/audit.md
    holds 'first | has("type") | not'
    AUDITAI_KNOWLEDGE=:reports run -0 rag-query --knowledge reports "$SAMPLE"
    meets_schema
    holds 'map(select(.id // "" | startswith("reports/")) | [.id, .type, .location.function]) | sort
        == [["reports/audit.md#L13", "oracle_manipulation", "borrow"],
            ["reports/audit.md#L5", "reentrancy", "withdraw"]]'
}

@test "front matter states the type" {
    printf -- '---\ntype: Access control\ncwe: <b>\n---\nA reentrant giraffe.\n' >reports/a.md
    finds giraffe reports/a.md
    meets_schema
    holds 'first | .type == "access_control" and .swc == "SWC-105" and .cwe == null'
}

@test "reports are followed as they are added, edited, renamed and deleted" {
    report a.md One giraffe
    finds giraffe reports/a.md
    touch -r reports/a.md before
    report a.md One gazelle
    touch -r before reports/a.md
    finds giraffe ''
    finds gazelle reports/a.md
    mv reports/a.md reports/b.md
    finds gazelle reports/b.md
    run -0 rag-query --query gazelle
    holds 'length == 1'
    rm reports/b.md
    finds gazelle ''
}

@test "a new report reaches a target whose result was cached" {
    report a.md Other giraffe
    rag-query --knowledge reports "$SAMPLE" >/dev/null
    report b.md 'Spot price' getReserves
    run -0 rag-query --knowledge reports "$SAMPLE"
    holds 'any(.id == "reports/b.md")'
}

@test "odd names, links and languages are read, and hidden files are not" {
    mkdir reports/.git reports/deep
    report '.git/a.md' Hidden giraffe
    report 'a.txt' Other giraffe
    report "deep/it's \$(a) \"b\".MARKDOWN" Odd giraffe
    report 'zh.md' '重入攻击' '提款函数存在漏洞'
    report $'caf\xe9.md' Latin okapi
    ln -s .. reports/deep/loop
    ln -s nowhere reports/gone
    finds giraffe "reports/deep/it's \$(a) \"b\".MARKDOWN"
    finds 漏洞 reports/zh.md
    finds okapi 'reports/caf�.md'
}

@test "a file that cannot be used is named on every run, and costs only itself" {
    report a.md One giraffe
    printf 'PK\0\0' >reports/b.md
    for _ in cold warm; do
        run -3 --separate-stderr rag-query --knowledge reports --query giraffe
        holds 'first.id == "reports/a.md" and last.state == "partial"
            and (last.reason | contains("reports/b.md is not a text file"))'
    done
    truncate -s 17M reports/b.md
    run -3 --separate-stderr rag-query --knowledge reports "$SAMPLE"
    holds 'any(.type == "reentrancy") and (last.reason | contains("reports/b.md"))'
    rm reports/b.md
    finds giraffe reports/a.md
}

@test "sixteen runs share one cold index" {
    many_reports 200
    seq 16 | xargs -P16 -I{} sh -c 'rag-query --knowledge reports -q x7 >out{} 2>>errors'
    [ ! -s errors ]
    finds x7 reports/7.md
    for file in out*; do [ "$(<"$file")" = "$output" ]; done
    [ "$(find "$AUDITAI_CACHE/index" -type f | wc -l)" = 2 ]
}

@test "a damaged index is rebuilt, even when only its text changed" {
    report a.md One giraffe
    rag-query --knowledge reports -q 'giraffe price' >expected
    for damage in 'truncate -s 0' 'truncate -s 5000' 'shred -n1' 'sed -i s/giraffe/gazelle/g'; do
        $damage "$AUDITAI_CACHE"/index/*
        rag-query --knowledge reports -q 'giraffe price' 2>&1 | cmp - expected
    done
}

@test "a run killed as it saves leaves the old index, and the next run tidies up" {
    many_reports 50
    finds okapi ''
    report new.md New okapi
    run bash -c 'ulimit -f 8; exec rag-query --knowledge reports -q okapi'
    [ "$status" != 0 ] || contains "$output" 'not kept for next time'
    finds okapi reports/new.md
    [ "$(find "$AUDITAI_CACHE/index" -type f | wc -l)" = 2 ]
}

@test "a cache that cannot be written costs only a warning" {
    report a.md 'Spot price' getReserves
    rag-query --knowledge reports "$SAMPLE" >expected
    touch file
    AUDITAI_CACHE=file/cache run -0 --separate-stderr rag-query --knowledge reports "$SAMPLE"
    [ "$output" = "$(<expected)" ]
    contains "$stderr" 'not kept for next time'
}

@test "indexes that are out of use go when the cache's limit is reached" {
    rag-query --query price >/dev/null
    truncate -s 3M "$AUDITAI_CACHE/index/old.db"
    touch -d yesterday "$AUDITAI_CACHE/index/old.db"
    report a.md One giraffe
    AUDITAI_CACHE_LIMIT=2 finds giraffe reports/a.md
    [ ! -e "$AUDITAI_CACHE/index/old.db" ]
    [ "$(find "$AUDITAI_CACHE/index" -type f | wc -l)" = 2 ]
}
