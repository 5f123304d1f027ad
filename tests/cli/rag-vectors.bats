#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154  # jq has its own variables, and bats sets $stderr
load common

setup() {
    common_setup
    unset AUDITAI_KNOWLEDGE
    mkdir reports
    mkfifo port
    touch fault requests
    "$ROOT/tests/cli/embedding-server" "$PWD" 3>&- &
    server=$!
    AUDITAI_EMBED_BASE=http://127.0.0.1:$(timeout 60 cat port)/v1
    export AUDITAI_EMBED_BASE AUDITAI_EMBED_MODEL=themes AUDITAI_EMBED_KEY=sk-giraffe-secret
    export AUDITAI_CACHE=$BATS_TEST_TMPDIR/cache
}

teardown() {
    kill "$server"
}

# sent FILTER: true of the requests since the last call.
sent() {
    output=$(<requests) holds "$1"
    : >requests
}

@test "vectors find what shares no word with the query, and words still count" {
    echo 'A giraffe.' >reports/a.md
    AUDITAI_EMBED_BASE='' run -0 rag-query --knowledge reports --query okapi
    holds 'length == 1'
    sent 'length == 0'
    run -0 rag-query --knowledge reports --query okapi
    meets_schema
    holds 'first.id == "reports/a.md"'
    run -0 rag-query --knowledge reports --query 'round data'
    holds 'first.id == "oracles/stale-feed"'
    sent 'all(.path == "/v1/embeddings" and .model == "themes" and .key == "Bearer sk-giraffe-secret"
        and (.input | length <= 32 and all(utf8bytelength | . > 0 and . <= 1000)))'
}

@test "only new passages are embedded, and a repeated target sends nothing" {
    printf '# One\nfirst\n# Two\nsecond\n' >reports/a.md
    rag-query --knowledge reports "$SAMPLE" >cold
    sent 'map(.input[]) | any(. == "Two\nsecond") and any(contains("withdraw"))'
    rag-query --knowledge reports "$SAMPLE" | cmp - cold
    sent 'length == 0'
    mv reports/a.md reports/b.md
    sed -i s/second/third/ reports/b.md
    rag-query --knowledge reports --query price >/dev/null
    sent 'map(.input[]) == ["Two\nthird", "price"]'
    AUDITAI_EMBED_MODEL=other rag-query --knowledge reports --query price >/dev/null
    sent 'map(.input[]) | any(. == "One\nfirst")'
}

@test "a failing endpoint leaves the words' result, marked partial, and is tried again next time" {
    AUDITAI_EMBED_BASE='' rag-query "$SAMPLE" | grep -v '"status"' >words
    while read -r fault reason; do
        echo "$fault" >fault
        run -3 --separate-stderr rag-query "$SAMPLE"
        holds 'last | .state == "partial" and (.reason | contains($why))' --arg why "$reason"
        grep -v '"status"' <<<"$output" | cmp - words
        lacks "$output$stderr" "$AUDITAI_EMBED_KEY"
        sent 'length == 1'
    done <<'END'
unauthorized AUDITAI_EMBED_KEY
escaped Bearer [key] (check AUDITAI_EMBED_KEY)
no-model AUDITAI_EMBED_MODEL
short lacks a vector
words lacks a vector
END
    : >fault
    run -0 rag-query "$SAMPLE"
    run -1 grep -r "$AUDITAI_EMBED_KEY" "$AUDITAI_CACHE"
}

@test "a model swapped behind the same name is noticed" {
    rag-query --query price >/dev/null
    echo longer >fault
    run -3 --separate-stderr rag-query --query price
    holds 'length == 6 and (last.reason | contains("changed length"))'
}

@test "a dry run sends nothing" {
    AUDITAI_DRY_RUN=1 run -0 rag-query "$SAMPLE"
    holds 'any(.type == "reentrancy")'
    sent 'length == 0'
}

@test "the LLM's key is never sent, and a base that is no URL is refused" {
    AUDITAI_API_KEY=sk-other AUDITAI_EMBED_KEY='' AUDITAI_EMBED_MODEL='' run -0 rag-query -q price
    sent 'length > 0 and all(.key == null and .model == null)'
    AUDITAI_EMBED_BASE=not-a-url run -2 rag-query --query price
    contains "$output" 'AUDITAI_EMBED_BASE must be'
}
