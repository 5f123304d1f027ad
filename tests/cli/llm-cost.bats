# --dry-run and --max-cost, also against servers that count or charge in their own ways.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables, bats' subshells and $stderr

load common
load llm

@test "--dry-run estimates, sends nothing, needs no endpoint and is not a clean audit" {
    run -3 --separate-stderr llm-ta --dry-run Bank.sol
    meets_schema
    ends_as ta partial 'dry run: would send 6 requests'
    holds 'last.usage | .estimated and .requests == 6 and .cost > 0'
    requested 'length == 0'
    estimate=$(jq .usage.input_tokens <<<"$output")
    AUDITAI_API_BASE='' AUDITAI_DRY_RUN=1 run -3 --separate-stderr llm-ta Bank.sol
    holds "last.usage.input_tokens == $estimate"
    run -0 llm-ta Bank.sol
    holds "$estimate / last.usage.input_tokens | . > 0.9 and . < 1.5"
    run -3 --separate-stderr llm-ta --dry-run Bank.sol
    holds 'last.usage | .requests == 0 and .cached_requests == 6 and .cost == 0'
}

@test "--max-cost stops short of the limit, says what is undone, and a later run does the rest" {
    export AUDITAI_PRICES=0,0,1000 AUDITAI_OUTPUT_TOKENS=100 # ten cents a reply
    run -3 --separate-stderr llm-ta --max-cost 0.25 Bank.sol
    ends_as ta partial '--max-cost $0.25; left undone: '
    holds 'last | .usage.cost == 0.2 and (.reason | split(",") | length) == 4'
    run -3 --separate-stderr llm-ta --max-cost 0 Bank.sol
    requested 'length == 2'
    run -0 llm-ta --max-cost 0.45 Bank.sol
    requested 'length == 6'
}

@test "processes that share a ledger share the limit" {
    export AUDITAI_PRICES=0,0,1000 AUDITAI_OUTPUT_TOKENS=100 AUDITAI_MAX_COST=0.55 AUDITAI_LEDGER=ledger
    script '{delay: 0.2}'
    run --separate-stderr xargs -P3 -L1 auditai <<<$'llm-ta Bank.sol\nllm-ba Bank.sol\nllm-expert 1 Bank.sol'
    requested 'length == 5'
}

@test "a tight budget shortens the allowance for the reply, and unknown prices spend nothing" {
    run -0 llm-ta --max-cost 0.01 Bank.sol
    requested 'length == 6 and all(.max_completion_tokens * 0.87e-6 < 0.01)'
    script
    AUDITAI_MODEL=other run -3 --separate-stderr llm-ba --max-cost 5 Bank.sol
    ends_as ba failed AUDITAI_PRICES
    requested 'length == 0'
    AUDITAI_MODEL=other run -0 llm-ba Bank.sol
    holds 'last.usage | has("cost") | not'
}

# written FILTER: the jq filter is true of the tokens that the server wrote in all.
written() {
    output=$(<"$SERVER/written") holds "add | $1"
}

@test "--max-cost holds, over concurrent processes, however a server counts, limits or charges" {
    export AUDITAI_MAX_COST=0.10 # 10,000 tokens at the server's price
    while IFS='|' read -r prices rule; do
        script "{delay: 0.1, writes: 3000, honours: [\"max_completion_tokens\"]} + $rule"
        round=$((round + 1))
        AUDITAI_PRICES=$prices AUDITAI_MODEL=model$round AUDITAI_LEDGER=ledger$round \
            run --separate-stderr xargs -P3 -L1 auditai <<<$'llm-ta Bank.sol\nllm-ba Bank.sol\nllm-analyze Bank.sol'
        contains "$stderr" 'stopped to stay within --max-cost'
        holds 'map(.usage.cost) | add | . > 0.08 and . <= 0.1'
        written '. >= 8000 and . <= 10000'
    done <<'END'
0,0,10|{bills: "total"}
0,0,10|{honours: ["max_tokens"], writes: 30000}
0,0,10|{refuse: ["max_tokens"], writes: 30000}
0,0,10|{bills: "byok"}
0,0,10|{bills: "byok", writes: 30000}
0,0,1|{bills: "byok"}
END
}

@test "a server that ignores every limit is named, and gets no request that its like would not fit" {
    script '{delay: 0.1, writes: 3000}'
    AUDITAI_PRICES=0,0,10 AUDITAI_OUTPUT_TOKENS=1000 run -3 --separate-stderr llm-ta --max-cost 0.10 Bank.sol
    contains "$stderr" 'the server ignores the limit on the reply'
    written '. == 9000'
}

@test "a try that may have been billed counts against the limit, as does a reply without counts" {
    export AUDITAI_PRICES=0,0,1000 AUDITAI_OUTPUT_TOKENS=100 # ten cents a reply
    for rule in '{fault: "close"}' '{usage: null}' \
        '{body: {error: {code: 502}, usage: {prompt_tokens: 2500, completion_tokens: 100}}}'; do
        script "$rule"
        AUDITAI_MODEL=$rule run -3 --separate-stderr llm-ta --max-cost 0.25 Bank.sol
        requested 'length == 2'
    done
}

@test "under --max-cost no request goes without a limit, and an ample one holds none back" {
    script '{refuse: ["max_tokens", "max_completion_tokens"]}'
    run -3 --separate-stderr llm-analyze --max-cost 1 Bank.sol
    ends_as mimo failed 'takes a limit on the reply'
    requested 'all(.max_tokens or .max_completion_tokens)'
    script '{delay: 1}'
    run -0 llm-ta --max-cost 20 Bank.sol
    requested '(map(.in_flight) | max) == 6'
}
