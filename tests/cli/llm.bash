# For tests that talk to llm-server. Each gets a server and a cache of its own, and Bank.sol.
# shellcheck disable=SC2034 # the tests use these

REENTRANCY='{"type":"reentrancy","impact":"high","file":"Bank.sol","line":50,"function":"withdraw",
    "quote":"(bool sent, ) = msg.sender.call{value: amount}(\"\");",
    "description":"The balance is cleared after the call.","recommendation":"Clear it first."}'
OPEN_SETTER='{"type":"access_control","impact":"critical","file":"Bank.sol","line":56,
    "function":"setOwner","quote":"owner = newOwner;","description":"Anyone becomes the owner."}'

setup() {
    common_setup
    unset AUDITAI_{DEEP,NO_DOCS,CONTEXT_TOKENS,OUTPUT_TOKENS,CONCURRENCY,PRICES,TYPES,DRY_RUN,MAX_COST,LEDGER}
    SERVER=$BATS_TEST_TMPDIR/server
    mkdir "$SERVER"
    script '{}'
    "$ROOT/tests/cli/llm-server" "$SERVER" 3>&- &
    SERVER_PID=$!
    cp "$SAMPLE" Bank.sol
    eventually test -s "$SERVER/port"
    AUDITAI_API_BASE=http://127.0.0.1:$(<"$SERVER/port")/v1
    export AUDITAI_API_BASE AUDITAI_CACHE=$BATS_TEST_TMPDIR/cache
}

teardown() {
    kill "$SERVER_PID"
}

# script [RULE...]: the server's rules from now on, each a jq expression. Forgets past requests.
script() {
    local IFS=,
    jq -n "[$*]" >"$SERVER/rules"
    : >"$SERVER/requests"
    : >"$SERVER/written"
}

# requested FILTER [JQ_OPTION...]: the jq filter is true of the array of requests.
requested() {
    local output
    output=$(<"$SERVER/requests")
    holds "$@"
}

has_requests() {
    [ "$(wc -l <"$SERVER/requests")" -ge "$1" ]
}

eventually() {
    for _ in {1..1500}; do
        "$@" && return
        sleep 0.02
    done
    return 1
}

# ends_as FAMILY STATE [PART OF THE REASON]
ends_as() {
    # shellcheck disable=SC2016 # jq's variables
    holds 'map(select(.kind == "status" and .family == $family))
        | length == 1 and .[0].state == $state and (.[0].reason // "" | contains($part))' \
        --arg family "$1" --arg state "$2" --arg part "${3-}"
}

# finds FILTER: the jq filter is true of the array of findings.
finds() {
    holds "map(select(.kind == \"finding\")) | $1"
}

# many_functions CONTRACT COUNT: prints a contract whose functions each hold a unique number.
many_functions() {
    echo "contract $1 {"
    echo "    uint256 total$1;"
    for ((i = 1; i <= $2; i++)); do
        printf '    function step%s%d(uint256 amount) external {\n' "$1" "$i"
        printf '        require(amount > %d, "the amount is too small for this step");\n' "$i"
        printf '        total%s += amount; // end of step%s%d.\n    }\n' "$1" "$1" "$i"
    done
    echo "}"
}
