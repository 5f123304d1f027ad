# Servers as they really behave, and as they fail.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's variables, bats' subshells and $stderr

load common
load llm

@test "429 waits for Retry-After, and 5xx backs off" {
    script '{times: 1, status: 429, headers: {"Retry-After": "2"}}'
    run -0 llm-analyze Bank.sol
    requested 'length == 2 and .[1].time - .[0].time >= 2'
    script '{times: 2, status: 503}'
    run -0 llm-ba Bank.sol
    requested 'length == 3 and .[1].time - .[0].time >= 0.25 and .[2].time - .[1].time >= 0.5'
}

@test "Gemini: the wait after a 429 is read from the body" {
    limited='status: 429, body: [{error: {code: 429, message: "Check your plan and billing details.",
        details: [{retryDelay: $delay}]}}]'
    script "\"2.5s\" as \$delay | {times: 1, $limited}"
    run -0 llm-analyze Bank.sol
    requested 'length == 2 and .[1].time - .[0].time >= 2.5'
    script "\"9000s\" as \$delay | {$limited}"
    run -3 --separate-stderr llm-ba Bank.sol
    ends_as ba failed 'billing details. (a retry would wait 9000 s); this is a rate limit'
}

@test "retries end, and a wait beyond the timeout is not begun" {
    script '{status: 500}'
    AUDITAI_API_RETRIES=1 run -3 --separate-stderr llm-analyze Bank.sol
    ends_as mimo failed 'scripted (tried 2 times)'
    script '{status: 429, headers: {"Retry-After": "86400"}}'
    run -3 --separate-stderr llm-analyze Bank.sol
    ends_as mimo failed 'a retry would wait 86400 s'
}

@test "what no retry can cure fails at once, naming the setting to change" {
    for i in 1 2 3; do echo "contract C$i {}" >"C$i.sol"; done
    export AUDITAI_API_KEY=sk-not-a-real-key AUDITAI_CONCURRENCY=1
    while IFS='|' read -r rule cure; do
        script "$rule"
        run -3 --separate-stderr llm-ta C?.sol
        holds 'length == 3 and all(.state == "failed" and (.reason | contains($cure)))' --arg cure "$cure"
        requested 'length == 1'
    done <<'END'
{status: 401}|check AUDITAI_API_KEY
{status: 402}|top up the account, or change AUDITAI_API_KEY
{status: 429, body: {error: {type: "insufficient_quota", message: "quota"}}}|top up
{status: 400, body: {error: {message: "Param Incorrect", param: "Not supported model x"}}}|set AUDITAI_MODEL
{status: 404, body: {error: "model 'x' not found"}}|set AUDITAI_MODEL
{status: 404, body: "404 page not found"}|check AUDITAI_API_BASE
{status: 400, body: [{error: {code: 400, message: "API key not valid. Please pass a valid API key."}}]}|valid API key.; check AUDITAI_API_KEY
{status: 400, body: {error: {type: "invalid_request_error", message: "Your credit balance is too low."}}}|top up
{status: 404, body: [{error: {code: 404, message: "models/x is not found for API version v1main"}}]}|set AUDITAI_MODEL
{status: 400, body: [{error: {message: "User location is not supported for the API use."}}]}|does not serve this region
{status: 429, body: [{error: {details: [{violations: [{quotaId: "RequestsPerDayPerProject"}]}]}}]}|quota for the day
{body: {error: {code: 400, message: "Provider returned error", metadata: {raw: "Insufficient Balance"}}}}|Balance); top up
{status: 307, headers: {Location: "/elsewhere"}}|check AUDITAI_API_BASE
END
}

@test "blocked content and a forbidden key are not retried" {
    for rule in '{status: 421}' '{status: 400, body: {error: {code: "content_filter", message: "No."}}}' \
        '{status: 400, body: {error: {message: "Output blocked by content filtering policy"}}}'; do
        script "$rule"
        run -3 --separate-stderr llm-analyze Bank.sol
        ends_as mimo failed 'blocked the content'
        lacks "$stderr" AUDITAI_MODEL
        requested 'length == 1'
    done
    script '{status: 403}'
    MIMO_API_KEY=sk-not-a-real-key run -3 --separate-stderr llm-analyze Bank.sol
    ends_as mimo failed 'check MIMO_API_KEY'
    requested 'length == 1'
}

@test "MiMo's variables work, a base may end in a slash, and loopback bypasses a proxy" {
    export MIMO_API_BASE=$AUDITAI_API_BASE/ http_proxy=${AUDITAI_API_BASE%/v1} no_proxy=''
    AUDITAI_API_BASE='' MIMO_API_KEY=$'tp-not-a-real-key\r' run -0 llm-analyze Bank.sol
    requested '.[0] | .path == "/v1/chat/completions" and .key == "Bearer tp-not-a-real-key"'
}

@test "the key is in no output or cache file, even when the server repeats it" {
    export AUDITAI_API_KEY=sk-not/a-real-key
    script '{status: 401, body: "{\"error\":{\"message\":\"bad: sk-not\\/a-real-key\"}}"}'
    run -3 llm-analyze Bank.sol
    contains "$output" 'bad: [key]'
    lacks "$output" a-real-key
    script "{content: {findings: [$REENTRANCY + {description: \"Your key is $AUDITAI_API_KEY\"}]}}"
    run -0 llm-analyze Bank.sol
    lacks "$output" a-real-key
    grep -rq 'Your key is' "$AUDITAI_CACHE"
    run -1 grep -r a-real-key "$AUDITAI_CACHE" "$TMPDIR"

    for echoed in 'sk-not%2Fa%2dreal-key' 'sk-not\\u002fa\\u002Dreal-key' 'sk-not&#x2F;a&#45;real-key'; do
        for rule in "{status: 401, body: \"<p>$echoed</p>\"}" "{content: \"What is $echoed?\"}" \
            "{content: ({findings: [$REENTRANCY + {description: \"@\"}]} | tojson | sub(\"@\"; \"$echoed\"))}"; do
            script "$rule"
            AUDITAI_MODEL=model$((++round)) run llm-analyze Bank.sol
            contains "$output" '[key]'
            lacks "$output" real-key
        done
    done
    run -1 grep -r real-key "$AUDITAI_CACHE"

    script
    AUDITAI_API_KEY=$'sk-not-a-real-key\nX-Extra: 1' run -3 llm-ba Bank.sol
    lacks "$output" a-real-key
    requested 'length == 0'
}

@test "OpenAI's reasoning models get nothing that they refuse; other servers get what they know" {
    script '{refuse: ["temperature", "max_tokens"]}'
    run -0 llm-analyze Bank.sol
    requested 'length == 1'
    script '{refuse: ["response_format", "max_completion_tokens"]}'
    run -0 llm-ba Bank.sol
    requested 'length == 3 and last.max_tokens == 32768'
}

@test "DeepSeek and Ollama get the user's limit on the reply under the name that they honour" {
    script '{writes: 9000, honours: ["max_tokens"]}'
    AUDITAI_OUTPUT_TOKENS=500 run -0 llm-analyze Bank.sol
    holds 'last.usage.output_tokens == 500'
}

@test "a limit on the reply that the model does not allow is lowered, once for all requests" {
    script '{times: 1, status: 400, body: {error: {message: "The valid range of max_tokens is [1, 8192]"}}}'
    AUDITAI_CONCURRENCY=1 run -0 llm-ta --types reentrancy,front_running Bank.sol
    requested 'map(.max_completion_tokens) == [32768, 8192, 8192]'
}

@test "OpenRouter: an error inside a 200 is an error, and its price is taken" {
    script '{times: 1, body: {error: {code: 502, message: "upstream"}}}' \
        '{usage: {prompt_tokens: 9000, completion_tokens: 5, cost: 0.25}}'
    AUDITAI_MODEL=some/model run -0 llm-analyze Bank.sol
    holds 'last.usage.cost == 0.25'
    script '{body: {choices: [{message: {content: "{\"findings\":[]}"}, error: {code: 402, message: "no credit"}}]}}'
    run -3 --separate-stderr llm-ba Bank.sol
    ends_as ba failed 'no credit'
}

@test "DeepSeek: keep-alive lines are passed over, and an empty reply is asked for again" {
    script '{times: 1, content: ""}' "{before: \"\n\n\r\n\", content: {findings: [$REENTRANCY]},
        usage: {prompt_tokens: 9000, prompt_cache_hit_tokens: 640, completion_tokens: 5}}"
    run -0 llm-analyze Bank.sol
    finds 'length == 1'
    holds 'last.usage | .requests == 2 and .cached_tokens == 640'
    requested 'all(.response_format == {type: "json_object"} and (.prompt | test("json"; "i")))'
}

@test "a server that reports no usage gets an estimate" {
    script '{usage: null}'
    run -0 llm-analyze Bank.sol
    holds 'last.usage | .estimated and .input_tokens > 1000'
}

@test "Ollama's silent cut and llama.cpp's error both lead to a split that fits" {
    many_functions Big 120 >Big.sol
    for cuts in '"half"' '"whole"' false; do
        script "{window: 4096, cuts: $cuts, content: {findings: [{type: \"overflow\", quote: \"require(amount > 77,\"}]}}"
        AUDITAI_MODEL=$cuts run -0 --separate-stderr llm-analyze Big.sol
        finds 'map(.location.function) == ["stepBig77"]'
        contains "$stderr" 'split for 4096 tokens'
        requested '[.[].prompt | select(length * 2 / 7 <= 4096) | scan("end of step\\w+")] | unique | length == 120'
    done
}

@test "Ollama's cut is noticed when the prompt is barely too long, whatever the window" {
    many_functions Big 90 >Big.sol
    script
    tokens=$(llm-analyze Big.sol | jq .usage.input_tokens)
    for window in 4096 $((tokens - 1)); do
        script "{window: $window, cuts: \"half\", content: {findings: [{type: \"overflow\", quote: \"require(amount > 7,\"}]}}"
        AUDITAI_MODEL=$window run -0 --separate-stderr llm-analyze Big.sol
        finds 'map(.location.function) == ["stepBig7"]'
    done
}

@test "each provider's way of saying that a prompt is too long leads to a split for its limit" {
    many_functions Big 120 >Big.sol
    while read -r rule; do
        script "$rule + {window: 5000}"
        AUDITAI_MODEL=model$((++round)) AUDITAI_API_RETRIES=$((round < 7)) run -0 --separate-stderr llm-analyze Big.sol
        contains "$stderr" 'split for 5000 tokens'
        requested '(map(select(.prompt | length * 2 / 7 > 5000)) | length) == 1'
    done <<'END'
{status: 400, body: [{error: {message: "The input token count (6123) exceeds the maximum number of tokens allowed (5000)."}}]}
{status: 429, body: {error: {message: "Request too large for m on tokens per min (TPM): Limit 5000, Requested 6123."}}}
{status: 400, body: {message: "max_tokens=32768 cannot be greater than max_model_len=max_total_tokens=5000."}}
{status: 400, body: {message: "The prompt (length 6123) is longer than the maximum model length of 5000."}}
{status: 400, body: {error: {message: "This model's maximum context length is 5000 tokens."}}}
{status: 400, body: {error: {message: "prompt is too long: 6123 tokens > 5000 maximum"}}}
{status: 429, body: [{error: {details: [{violations: [{quotaId: "InputTokensPerMinute", quotaValue: "5000"}]}]}}]}
END
}

@test "a prompt that fills a window by chance is not taken for a cut one" {
    script '{times: 1, usage: {prompt_tokens: 2048}}' '{usage: {prompt_tokens: 2062}}'
    run -0 --separate-stderr llm-analyze Bank.sol
    [ -z "$stderr" ]
    requested 'length == 2 and all(.max_completion_tokens == 32768)'
}

@test "a window too small for any prompt is a failure that names the setting" {
    for cuts in '"half"' '"whole"' false; do
        script "{window: 512, cuts: $cuts}"
        run -3 --separate-stderr llm-analyze Bank.sol
        ends_as mimo failed AUDITAI_CONTEXT_TOKENS
    done
}

@test "a server that drips, hangs, closes mid-body or never ends costs only that request" {
    while IFS='|' read -r fault seconds reason; do
        script "{when: \"type \\\"front_running\\\"\", fault: \"$fault\"}" "{content: {findings: [$REENTRANCY]}}"
        llm-ta --types reentrancy Bank.sol
        AUDITAI_TIMEOUT=$seconds AUDITAI_API_RETRIES=1 \
            run -3 --separate-stderr llm-ta --types reentrancy,front_running Bank.sol
        finds 'length == 1'
        ends_as ta partial "$reason"
    done <<'END'
drip|1|timed out after 1 s
hang|1|timed out after 1 s
close|60|broke
endless|60|over the limit of 16 MB
END
    script '{times: 1, fault: "close"}'
    run -0 llm-ba Bank.sol
}

@test "a server that has gone away is named" {
    kill "$SERVER_PID" && wait "$SERVER_PID" || true
    sleep 60 3>&- &
    SERVER_PID=$!
    run -3 --separate-stderr llm-analyze Bank.sol
    ends_as mimo failed 'check AUDITAI_API_BASE'
}

@test "Ctrl-C and SIGTERM keep what was finished, and leave nothing behind" {
    for signal in INT TERM; do
        script "{when: \"type \\\"access_control\\\"\", content: {findings: [$OPEN_SETTER]}}" '{fault: "hang"}'
        AUDITAI_MODEL=$signal AUDITAI_PRICES=1,1,1 AUDITAI_CONCURRENCY=1 \
            env --default-signal llm-ta --max-cost 5 Bank.sol >out 2>/dev/null &
        eventually has_requests 2
        kill -"$signal" $!
        wait $! || code=$?
        output=$(<out)
        [ "$code" = 3 ]
        finds 'length == 1'
        ends_as ta partial 'interrupted; left undone: flash_loan_attack, front_running'
        [ -z "$(ls -A "$TMPDIR")" ]
    done
}

@test "the limit on requests holds across processes that share no folder" {
    script '{delay: 0.3}'
    mkdir run{1..4}
    printf '%s\n' run{1..4} | AUDITAI_CONCURRENCY=3 xargs -P4 -I{} \
        env TMPDIR="$PWD/{}" AUDITAI_CACHE="$PWD/{}" HOME="$PWD/{}" llm-ta Bank.sol
    requested 'length == 24 and (map(.in_flight) | max) == 3'
}

@test "a slot is awaited for a bounded time, and a killed process frees its own" {
    export AUDITAI_CONCURRENCY=1
    script '{times: 1, fault: "hang"}'
    llm-analyze Bank.sol 3>&- &
    holder=$!
    eventually has_requests 1
    AUDITAI_API_TIMEOUT=0.05 run --separate-stderr llm-ba Bank.sol
    kill -KILL "$holder"
    ends_as ba failed AUDITAI_CONCURRENCY
    run -0 llm-ba Bank.sol
}
