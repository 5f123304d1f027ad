#!/usr/bin/env bats
# Projects and saved files through the real compiler and Slither: the bug is found, on its line.
# shellcheck disable=SC2016 # jq's variables, and names that are meant literally

load common
load projects

# finds_bank COUNT: as many targets are complete, each with the one reentrancy of Bank.sol.
finds_bank() {
    holds 'map(select(.kind == "status") | .state) == [range($count) | "ok"]' --argjson count "$1"
    holds 'map(select(.check == "reentrancy-eth") | .location | [.line, .function]) ==
        [range($count) | [13, "withdraw"]]' --argjson count "$1"
}

audit() {
    targets "$@" | run-slither
}

@test "every kind of project compiles, and is left as it was" {
    local kinds=(foundry_project hardhat_project truffle_project pnpm_project monorepo) kind before
    for kind in "${kinds[@]}"; do
        mkdir -p "lib/test/$kind"
        (cd "lib/test/$kind" && $kind)
    done
    put solc '#!/bin/sh' "touch '$PWD/ran'"
    chmod +x solc
    echo "solc = '$PWD/solc'" >>lib/test/foundry_project/foundry.toml
    before=$(find . -printf '%p %T@\n')
    run -0 --separate-stderr audit "${kinds[@]/#/lib/test/}"
    finds_bank 5
    holds 'all(.location.file // "" | test("node_modules|_project/lib/") | not)'
    [ "$(find . -printf '%p %T@\n')" = "$before" ]
}

@test "files as people save them give the clean file's result" {
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$BANK"; } >windows.sol
    tr '\n' '\r' <"$BANK" >mac.sol
    iconv -t UTF-16 "$BANK" >wide.sol
    sed 's/    /\t/g; s/Pays/提款 💸/' "$BANK" >chinese.sol
    sed 's/Pays/Caf\xe9/' "$BANK" >latin.sol
    sed 's/    /\xc2\xa0\xc2\xa0/g; s/Pays/\xe2\x80\xa8/' "$BANK" >pasted.sol
    sed '2s|.*|// pragma solidity 0.4.11;|' "$BANK" >unpinned.sol
    sed '2s/.*/pragma solidity >=0.7.0; pragma solidity 0.4.11 || ^0.8.0;/' "$BANK" >ranges.sol
    sed '1s/MIT/© Us, all rights reserved/' "$BANK" >licence.sol
    { sed '3s/.*/pragma abicoder v2;/' "$BANK" && printf '\xef\xbb\xbf' && head -n 2 "$BANK" &&
        echo 'pragma experimental ABIEncoderV2; pragma abicoder v2; contract More {}'; } >flat.sol
    cp "$BANK" bank.txt
    run -0 --separate-stderr audit ./*
    finds_bank 11
}

@test "odd paths, links and a saved reply" {
    local folder='a "b" $(touch ran):=合约'
    bank "$folder/-it's.sol" './\u5408.sol' './\u7ea6.sol'
    put "$folder/合.sol" 'contract One {}'
    put "$folder/约.sol" 'contract Two {}'
    ln -s "$folder/-it's.sol" Link.sol
    jq --raw-input --slurp '{result: [{SourceCode: ., ContractName: "Bank"}]}' "$BANK" >reply.json
    run -0 --separate-stderr audit Link.sol
    finds_bank 1
    run -0 --separate-stderr audit "$folder" Link.sol reply.json
    finds_bank 2
    holds 'any(.location.file == $file)' --arg file "$folder/-it's.sol"
    [ ! -e ran ]
}

@test "a contract that only via-IR can generate code for" {
    local names
    names=$(printf 'a%d,' {1..20})
    names=${names%,}
    cp "$BANK" Deep.sol
    echo "contract Deep { function f(${names//a/uint a}) external pure returns (uint) {
        return ${names//,/+}; } }" >>Deep.sol
    run -0 --separate-stderr audit Deep.sol
    finds_bank 1
}

@test "Hardhat's console needs no Hardhat" {
    bank Bank.sol hardhat/console.sol
    echo 'contract Noisy { function f() external view {
        console.log("%s %s %s", 1, true, msg.sender); console.logBytes4(msg.sig); } }' >>Bank.sol
    resolves Bank.sol
    lists imports
    run -0 --separate-stderr audit Bank.sol
    finds_bank 1
}

@test "a missing import costs only its importers, and the audit is partial" {
    bank Bank.sol
    contract Broken.sol ./Gone.sol
    contract User.sol ./Broken.sol
    run -3 --separate-stderr audit .
    holds 'any(.check == "reentrancy-eth") and (last | .state == "partial" and
        (.reason | contains("Broken.sol:2") and contains("Gone.sol") and contains("User.sol")))'
}

@test "an engine takes a bare record, and passes on a failure before it" {
    foundry_project
    run -0 --separate-stderr run-slither <<<'{"kind":"target","target":"mine","files":["src/Bank.sol"]}'
    finds_bank 1
    run --separate-stderr audit missing.sol src/Bank.sol
    holds 'map(select(.kind == "status") | [.family, .state]) == [["targets", "failed"], ["slither", "ok"]]'
}
