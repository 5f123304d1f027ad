# --deep: requests for more code, invariants, leads and the further classes.
# shellcheck disable=SC2016,SC2030,SC2031 # jq's variables, and bats' subshells

load common
load llm

STATES='{when: "Do not look for bugs yet", content: {invariants: [
    {statement: "Only the owner names <b>the next</b>.", state: ["VulnerableBank.owner"]},
    {statement: "Balances are backed.", state: ["balances", "nothing"]}]}}'

# A base with code that an audit of Shop.sol does not show at first.
shop() {
    mkdir -p node_modules/solady
    echo 'pragma solidity ^0.8.20;
        contract Base {
            uint256 debt;
            function lend() internal { raise(); }
            function raise() private { debt += 71; }
            function forgive() external { debt = 72; }
            function again() external { raise(); /* 73 */ }
        }' >node_modules/solady/Base.sol
    echo 'pragma solidity ^0.8.20; import "solady/Base.sol";
        contract Shop is Base { function buy() external { lend(); } }' >Shop.sol
    export AUDITAI_DEEP=1
}

@test "a model is given the source, the callers and the writers that it asks for" {
    shop
    script '{when: "BEGIN REQUESTED", content: {findings: [{type: "logic_error", quote: "lend();"}]}}' \
        '{content: {need: [{source: "Shop.raise()"}, {callers: "Base.raise"}, {writers: "Shop.debt"}]}}'
    run -0 llm-analyze Shop.sol
    finds 'map(.location.function) == ["buy"]'
    requested 'map([.prompt | scan("[=*] 7[123]")] | length) == [0, 3]'
    requested '.[1].prompt | contains("\ncallers of Base.raise: Base.lend Base.again\n")'
    script
    run -0 llm-analyze Shop.sol
    finds 'length == 1'
    holds 'last.usage | .requests == 0 and .cached_requests == 2'
}

@test "a request reaches no file, and one without end is stopped" {
    shop
    echo 'contract Secret { uint256 pin = 9731; }' >../Secret.sol
    script '{content: {need: [{source: "../Secret.sol"}, {source: "Secret"}, {file: "Shop.sol"}, 5, {}, []]}}'
    run -3 --separate-stderr llm-analyze Shop.sol
    ends_as mimo partial 'still asked for more code after 2 rounds'
    holds 'last.examined.functions == 0'
    requested 'length == 3 and all(.prompt | contains("9731") | not) and (.[2].prompt
        | contains("source of Secret: the project has no such thing") and contains("no more code"))'
}

@test "a model that asks for too much at once is told so" {
    script '{when: "BEGIN REQUESTED", content: {findings: []}}' '{content: {need: [range(30) | {source: "f\(.)"}]}}'
    AUDITAI_DEEP=1 run -0 llm-analyze Bank.sol
    requested '.[-1].prompt | contains("Only the first 24 requests") and (contains("of f24:") | not)'
}

@test "without --deep a request for code is no clean audit" {
    script '{content: {need: [{source: "VulnerableBank.withdraw"}]}}'
    run -3 --separate-stderr llm-analyze Bank.sol
    ends_as mimo failed unreadable
    requested 'length == 1 and (.[0].prompt | contains("\"need\"") | not)'
}

@test "invariants are stated, checked against their writers, and listed in every report" {
    script "$STATES" "{when: \"BEGIN INVARIANTS\", content: {findings: [$OPEN_SETTER + {invariant: 1}]}}"
    run -0 llm-invariants Bank.sol
    meets_schema
    finds 'map([.family, .location.function]) == [["invariants", "setOwner"]]'
    holds 'last.invariants | map(.outcome) == ["broken", "unbroken"]'
    requested '.[1].prompt | contains("\n2. Balances are backed.\n")
        and test("writers of VulnerableBank.owner:.* VulnerableBank.setOwner")
        and contains("writers of nothing: the project has no such thing")'
    echo "$output" >stream
    for format in text markdown html; do
        contains "$(report --format $format <stream)" 'No breach found: Balances are backed.'
    done
    contains "$(report <stream)" $'  Invariants\n'
    contains "$(report --format html <stream)" 'Broken: Only the owner names &lt;b&gt;'
}

@test "invariants that could not be checked say so" {
    script "$STATES" '{content: "?"}'
    run -3 --separate-stderr llm-invariants Bank.sol
    ends_as invariants partial 'the check of the invariants'
    holds 'last.invariants | map(.outcome) == ["unchecked", "unchecked"]'
}

@test "a weak suspicion of the rules becomes a question" {
    echo 'pragma solidity ^0.8.20;
        contract Coin {
            mapping(address => mapping(address => uint256)) public allowance;
            mapping(address => uint256) public balanceOf;
            function approve(address spender, uint256 sum) external returns (bool) {
                allowance[msg.sender][spender] = sum;
                return true;
            }
            function transferFrom(address from, address to, uint256 sum) external returns (bool) {
                allowance[from][msg.sender] -= sum;
                balanceOf[from] -= sum;
                balanceOf[to] += sum;
                return true;
            }
        }' >Coin.sol
    llm-ba Coin.sol && AUDITAI_DEEP=1 llm-ba Coin.sol
    requested 'map(.prompt | test("BEGIN LEADS .*\nCoin.sol line 6: ")) == [false, true]'
}

@test "--deep adds the invariants and seven classes, in few requests" {
    script "$STATES"
    run -0 auditai detect --deep --engines ta,invariants --format ndjson Bank.sol
    holds 'map(select(.family == "ta"))[0] | (.classes | length) == 13 and .types == null'
    requested 'length == 5 and ([.[].prompt | scan("\n## (\\w+)\n")] | unique | length) == 13'
    run -0 auditai detect --deep --format ndjson Bank.sol
    ends_as invariants ok
    run -0 auditai detect --format ndjson Bank.sol
    holds 'all(.family != "invariants")'
    run -0 llm-ta --types rounding Bank.sol
    holds 'last.classes == ["rounding"]'
}

@test "a dry run counts both requests for invariants, and the limit on cost stops the rounds" {
    run -3 --separate-stderr llm-invariants --dry-run Bank.sol
    ends_as invariants partial 'would send 2 requests'
    requested 'length == 0'
    script '{content: {need: [{source: "withdraw"}]}, usage: {prompt_tokens: 2917, completion_tokens: 11000}}'
    AUDITAI_DEEP=1 run -3 --separate-stderr llm-analyze --max-cost 0.012 Bank.sol
    ends_as mimo partial --max-cost
    requested 'length == 1'
}

@test "a model that was stopped for asking is asked again by the next run" {
    script '{content: {need: [{source: "withdraw"}]}}'
    AUDITAI_DEEP=1 run -3 --separate-stderr llm-analyze Bank.sol
    script
    AUDITAI_DEEP=1 run -0 llm-analyze Bank.sol
    requested 'length == 1'
}

@test "the later rounds of many targets are in flight together" {
    for name in A B C; do many_functions "$name" 1 >"$name.sol"; done
    script "$STATES" '{delay: 1}'
    AUDITAI_CONCURRENCY=3 run -0 llm-invariants A.sol B.sol C.sol
    requested 'map(select(.prompt | contains("BEGIN INVARIANTS")).in_flight) | max == 3'
    contains "$(report <<<"$output")" 'No breach found in B.sol: Balances'
}

@test "without invariants nothing counts as examined, and a blank form states none" {
    run -0 llm-invariants Bank.sol
    holds 'last.examined | .functions == 0 and .of > 0'
    script '{content: {invariants: [{statement: "...", state: []}]}}'
    AUDITAI_MODEL=other run -3 --separate-stderr llm-invariants Bank.sol
    ends_as invariants failed unreadable
}

@test "one finding may break several invariants" {
    for said in '[1, 2]' '"1 and 2"'; do
        script "$STATES" "{content: {findings: [$OPEN_SETTER + {invariant: $said}]}}"
        AUDITAI_MODEL=$said run -0 llm-invariants Bank.sol
        holds 'last.invariants | map(.outcome) == ["broken", "broken"]'
    done
}

@test "an invariant is not checked if a writer of its state was not shown" {
    shop
    script '{when: "Do not look for bugs yet", content: {invariants: [
        {statement: "A.", state: [range(30) | "idle\(.)"]}, {statement: "B.", state: ["Shop.debt"]}]}}'
    run -0 llm-invariants Shop.sol
    requested 'all(.prompt | contains("debt = 72") | not)'
    holds 'last.invariants | map(.outcome) == ["unbroken", "unchecked"]'
}

@test "in code that does not compile, writers are guessed from names" {
    echo 'import "./Gone.sol";' >>Bank.sol
    script "$STATES"
    run --separate-stderr llm-invariants Bank.sol
    requested '.[1].prompt | test("writers of VulnerableBank.owner:.* VulnerableBank.setOwner")'
}

@test "two inherited bugs of one type are both told, though two requests found them" {
    shop
    script '{when: "BEGIN REQUESTED", content: {findings: [{type: "logic_error", quote: "debt = 72;"}]}}' \
        '{content: {findings: [{type: "logic_error", quote: "debt += 71;"}], need: [{source: "forgive"}]}}'
    run -0 llm-analyze Shop.sol
    finds 'map(.evidence[0].line) == [5, 6]'
}
