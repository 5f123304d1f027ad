# Run by tests/live/run. What the model says varies, so these hold whatever it says, and print it.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables, bats' subshells and $stderr

load ../cli/common

setup() {
    common_setup
    # The sample's first bug alone, since every token costs time on a plain CPU.
    sed -n '2p; 25p; 32p; 44,53p; $p' "$SAMPLE" >Bank.sol
    export AUDITAI_API_BASE=${LIVE_BASE?run make test-live} AUDITAI_MODEL=$LIVE_MODEL \
        AUDITAI_CONTEXT_TOKENS=3072 AUDITAI_OUTPUT_TOKENS=${LIVE_OUTPUT_TOKENS:-96} AUDITAI_CONCURRENCY=1
}

tell() {
    jq -r 'select(.usage) | "# \(.family): \(.state), \(.usage | "\(.requests) sent, \(.input_tokens)"
        + " tokens in (\(.cached_tokens) cached), \(.output_tokens) out"). \(.reason // "" | .[:160])"' \
        <<<"$output" >&3
}

@test "the whole audit runs, and is called complete only if every reply was read" {
    run --separate-stderr auditai detect --multi-expert --format ndjson Bank.sol
    tell
    meets_schema
    holds 'map(select(.kind == "status")) | (if any(.state | IN("failed", "partial")) then 3 else 0 end) == $code' \
        --argjson code "$status"
    holds 'map(select(.usage)) | (["mimo", "ba", "ta", "expert1", "expert2", "verify"] - map(.family) == [])
        and all(.reason // "" | test("HTTP|cannot reach|cut the prompt|timed out") | not)
        and all(.usage | .input_tokens > 400 and .output_tokens <= .requests * $most and (.estimated | not))
        and any(.usage.cached_tokens > 400)' --argjson most "$AUDITAI_OUTPUT_TOKENS"
    holds 'any(.kind == "finding" and .type == "reentrancy" and .verdict and any(.families[]; . == "slither"))'
}

@test "the triager is asked, and an expert's finding survives whatever it says" {
    run --separate-stderr llm-triage < <(jq -nc '{kind: "finding", target: "Bank.sol", family: "expert1",
        type: "reentrancy", impact: "high", location: {file: "Bank.sol", line: 10}, description: "Pays first."}')
    tell
    holds '.[0].family == "expert1" and (last | .family == "triager" and .usage.input_tokens > 400)'
}

@test "the dry run's count of input tokens is close to the server's" {
    export AUDITAI_CACHE=$PWD/cache AUDITAI_OUTPUT_TOKENS=1
    run -3 --separate-stderr llm-ba --dry-run Bank.sol
    estimate=$(jq .usage.input_tokens <<<"$output")
    run --separate-stderr llm-ba Bank.sol
    echo "# estimated $estimate, counted $(jq -s last.usage.input_tokens <<<"$output")" >&3
    holds "$estimate / last.usage.input_tokens | . > 0.9 and . < 1.4"
}

@test "a prompt that the server finds too long is split until it fits" {
    for name in {A..R}; do sed "s/VulnerableBank/$name/" Bank.sol; done >Many.sol
    AUDITAI_CONTEXT_TOKENS=100000 AUDITAI_OUTPUT_TOKENS=1 run --separate-stderr llm-ba Many.sol
    tell
    contains "$stderr" 'split for 3072 tokens'
    holds 'last | .usage.requests > 2 and .usage.input_tokens > 3072 and (.reason // "" | contains("HTTP") | not)'
}
