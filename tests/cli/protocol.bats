#!/usr/bin/env bats
# Calls between a project's own contracts: how they are resolved, and what that costs the cache.
# shellcheck disable=SC2016 # jq's variables

load common

# solidity FILE CODE
solidity() {
    printf 'pragma solidity ^0.8.20;\n%s\n' "$2" >"$1"
}

# ledger BODY: the contract behind ILedger, which nothing imports.
ledger() {
    solidity src/Ledger.sol "import './ILedger.sol';
        contract Ledger is ILedger {
            uint256 count;
            function note(address payer) external { $1 }
        }"
}

# A shop that writes after a call, which is harmless unless the ledger runs the payer's code.
shop() {
    mkdir src && echo '[profile.default]' >foundry.toml
    solidity src/ILedger.sol 'interface ILedger { function note(address payer) external; }'
    solidity src/Shop.sol "import './ILedger.sol';
        contract Shop {
            ILedger immutable ledger;
            mapping(address => uint256) credit;
            constructor(ILedger given) { ledger = given; }
            function pay() external payable { credit[msg.sender] += msg.value; }
            function refund() external {
                uint256 amount = credit[msg.sender];
                ledger.note(msg.sender);
                payable(msg.sender).transfer(amount);
                credit[msg.sender] = 0;
            }
        }"
    ledger 'count++;'
}

CALLS_PAYER='(bool done,) = payer.call(""); require(done);'

# callees_of ENTRY JSON
callees_of() {
    holds 'map(select(.name == $name).steps[].callee[]? | "\(.contract).\(.name)") | sort == $list' \
        --arg name "$1" --argjson list "$2"
}

@test "the callee is found in a file that is neither imported nor audited" {
    shop
    for path in . src/Shop.sol; do
        run -0 --separate-stderr facts $path
        callees_of refund '["Ledger.note"]'
        holds 'any(.steps[]?.callee[]?.location | .line == 5 and (.file | endswith("src/Ledger.sol")))'
    done
    holds 'all(.contract != "Ledger")'
}

@test "a callee is known by creation, by type, by inheritance or by its functions" {
    solidity All.sol 'interface IBell { function ring() external; }
        interface IHorn { function honk() external; function level() external view returns (uint8); }
        contract Low is IBell { function ring() external {} }
        contract High is IBell { function ring() external {} }
        contract Horn { uint8 public level; function honk() external {} }
        contract Goose { function honk() external {} }
        contract Tower {
            IBell immutable own = new Low();
            function byCreation() external { own.ring(); }
            function byType(High bell) external { bell.ring(); }
            function byInheritance(IBell bell) external { bell.ring(); }
            function byFunctions(IHorn horn) external { horn.honk(); }
        }'
    run -0 --separate-stderr facts All.sol
    callees_of byCreation '["Low.ring"]'
    callees_of byType '["High.ring"]'
    callees_of byInheritance '["High.ring", "Low.ring"]'
    callees_of byFunctions '["Horn.honk"]'
}

@test "a type with very many implementers is not followed into each" {
    solidity Many.sol "interface IBell { function ring() external; }
        contract Tower { function toll(IBell bell) external { bell.ring(); } }
        $(printf 'contract Bell%d is IBell { function ring() external {} }\n' {1..32})"
    run -0 --separate-stderr facts Many.sol
    holds '[.[] | select(.name == "toll").steps[].callee[]?] | length == 32'
    echo 'contract Last is IBell { function ring() external {} }' >>Many.sol
    run -0 --separate-stderr facts Many.sol
    callees_of toll '[]'
}

@test "an edit to the callee changes the caller's verdict, from the cache and in a batch too" {
    shop
    for audit in run-rules 'auditai batch --engines rules --format ndjson'; do
        ledger 'count++;'
        run --separate-stderr sh -c "$audit src/Shop.sol"
        holds 'any(.family == "rules" and .state == "ok") and all(.type != "reentrancy")'
        ledger "$CALLS_PAYER"
        run --separate-stderr sh -c "$audit src/Shop.sol"
        holds 'any(.type == "reentrancy" and .location.function == "refund")'
    done
}

@test "a type that is imported under another name still leads to its implementers" {
    shop
    sed -i "s/^import .*/import {ILedger as Books} from '.\/ILedger.sol';/; /import/!s/ILedger/Books/" \
        src/Shop.sol
    run -0 --separate-stderr run-rules src/Shop.sol
    holds 'any(.family == "rules" and .state == "ok") and all(.type != "reentrancy")'
    ledger "$CALLS_PAYER"
    run -0 --separate-stderr run-rules src/Shop.sol
    holds 'any(.type == "reentrancy" and .location.function == "refund")'

    solidity src/Spare.sol "import {ILedger as Base} from './ILedger.sol';
        contract Spare is Base { function note(address) external {} }"
    run -0 --separate-stderr facts src/Shop.sol
    callees_of refund '["Ledger.note", "Spare.note"]'
}

@test "an edit to a file that no call leads to redoes nothing" {
    shop
    solidity src/Apart.sol 'contract Apart { uint256 public count; }'
    run -0 --separate-stderr run-rules src/Shop.sol
    find "$AUDITAI_CACHE" -type f | sort >before
    solidity src/Apart.sol 'contract Apart { uint256 public total; }'
    run -0 --separate-stderr run-rules src/Shop.sol
    find "$AUDITAI_CACHE" -type f | sort | diff before -
}

@test "a callee that does not compile is not taken for harmless" {
    shop
    ledger 'undeclared++;'
    run -0 --separate-stderr facts src/Shop.sol
    callees_of refund '[]'
}

@test "an outsider's code is seen at the far end of a cycle of calls" {
    shop
    for i in {1..12}; do
        solidity "src/Link$i.sol" "interface INext$i { function pass$((i % 12 + 1))(address) external; }
            contract Link$i {
                INext$i immutable next = INext$i(address($i));
                function pass$i(address payer) external { next.pass$((i % 12 + 1))(payer); }
            }"
    done
    echo 'interface IFirst { function pass1(address) external; }' >>src/ILedger.sol
    ledger 'IFirst(address(1)).pass1(payer);'
    run -0 --separate-stderr run-rules .
    holds 'all(.type != "reentrancy")'
    sed -i "s/external { next/external { $CALLS_PAYER next/" src/Link12.sol
    run -0 --separate-stderr run-rules .
    holds 'any(.type == "reentrancy" and .location.function == "refund")'
}

@test "signatures and selectors are the compiler's own" {
    cp "$FIXTURES/facts/Abi.sol" .
    run -0 --separate-stderr facts Abi.sol
    jq -r '., .steps[]? | select(.selector) | "\(.selector[2:]) \(.signature)"' <<<"$output" |
        sort >found
    jq -Rs '{language: "Solidity", sources: {a: {content: .}},
        settings: {outputSelection: {"*": {"*": ["evm.methodIdentifiers"]}}}}' Abi.sol |
        SOLC_VERSION=0.8.20 "$ROOT/tests/bench/stock/solc" --standard-json |
        jq -r '.contracts.a.Abi.evm.methodIdentifiers | to_entries[] | "\(.value) \(.key)"' |
        sort | diff - found
    [ "$(wc -l <found)" -eq 9 ]
}

@test "namespaces whose structs have one name are told apart" {
    solidity Spaces.sol 'library Fees { struct Layout { uint256 level; } }
        library Caps { struct Layout { uint256 level; } }
        contract Spaces {
            bytes32 constant SPARE = keccak256("spare");
            function fees(bytes32 at) private pure returns (Fees.Layout storage s) { assembly { s.slot := at } }
            function caps(bytes32 at) private pure returns (Caps.Layout storage s) { assembly { s.slot := at } }
            function set() external {
                fees(keccak256("fees")).level = 1;
                caps(keccak256("caps")).level = 2;
                fees(SPARE).level = 3;
            }
        }'
    run -0 --separate-stderr facts Spaces.sol
    holds '[.[].steps[]? | select(.step == "write").slot] ==
        ["Layout.level", "Caps.Layout.level", "SPARE.level"]'
}

@test "an entry names the roles that guard it" {
    solidity Roles.sol 'interface IRegistry { function holds(bytes32, address) external view returns (bool); }
        contract Roles {
            bytes32 constant ADMIN = 0x00;
            bytes32 constant MINTER = keccak256("minter");
            address owner = msg.sender;
            address immutable keeper = address(7);
            IRegistry immutable registry = IRegistry(address(8));
            mapping(bytes32 => mapping(address => bool)) members;
            mapping(address => bool) listed;
            uint256 count;
            modifier only(bytes32 role) { require(members[role][msg.sender]); _; }
            function list(address who) external { require(owner == msg.sender); listed[who] = true; }
            function grant(address who) external only(ADMIN) { members[MINTER][who] = true; }
            function mint() external only(MINTER) { count++; }
            function either() external { require(msg.sender == owner || msg.sender == keeper); count++; }
            function vote() external { require(listed[msg.sender]); count++; }
            function ask() external { require(registry.holds(MINTER, msg.sender)); count++; }
            function open() external { if (msg.sender == owner) count++; }
        }'
    run -0 --separate-stderr facts Roles.sol
    holds 'map(select(.entry == "external") | {(.name): (.role | sort)}) | add == {
        list: ["owner"], grant: ["ADMIN"], mint: ["MINTER"], either: ["keeper", "owner"],
        vote: ["listed[msg.sender]"], ask: ["MINTER"], open: []}'
}

@test "a hollow modifier is told once, and is as grave as the worst that it exposes" {
    solidity Safe.sol 'contract Safe {
        uint256 public fee;
        modifier auth() { _; }
        function setFee(uint256 next) external auth { fee = next; }
        function run(address code) external auth { fee = uint160(code); }
    }'
    run -0 auditai run-rules Safe.sol
    holds 'map(select(.type == "access_control")) | length == 1 and
        .[0].location.function == "auth" and .[0].impact == "high"'
    sed -i 's/fee = uint160(code);/selfdestruct(payable(code));/' Safe.sol
    run -0 auditai run-rules Safe.sol
    holds 'map(select(.type == "access_control")) | length == 1 and .[0].impact == "critical"'
}
