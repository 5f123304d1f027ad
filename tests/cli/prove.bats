#!/usr/bin/env bats
# prove and run-fuzz on the real EVM, and their tests under the real forge.
# shellcheck disable=SC2016 # jq's variables

load common
load prove

# take FIXTURE: copies it here, with its findings in "claims".
take() {
    cp "$FIXTURES/prove/$1" .
    marked "$1" >claims
}

@test "the sample's five bugs are reproduced, and their tests fail until it is fixed" {
    cp "$SAMPLE" Bank.sol
    run -0 --separate-stderr auditai detect --engines rules --prove --tests proofs --format ndjson .
    meets_schema
    holds 'map(select(.proof.state? == "reproduced").location.function) | sort
        == ["borrow", "move", "sellCollateral", "setOwner", "withdraw"]'
    cmp "$SAMPLE" Bank.sol
    replays proofs 5 Failure
    sed -i -f "$FIXTURES/prove/fix-sample.sed" Bank.sol
    replays proofs 5 Success

    run -0 targets .
    holds 'length == 1 and (.[0].files | map(ltrimstr("./"))) == ["Bank.sol"]'
}

@test "each harm is reproduced, also behind a proxy, a library or a token with hooks, and none once fixed" {
    take Harms.sol
    run -0 --separate-stderr prove --effort 100000 --tests proofs <claims
    meets_schema
    proves 'length == 10 and all(.state == "reproduced")'
    proves '[.Gain, .Proxied, .Linked, .Hooked] | all(.harm | startswith("the attacker gains"))'
    proves '.Privilege.harm | test("can call setFee|changes owner")'
    proves '.Destruction.harm == "the attacker makes Destruction destroy itself"'
    proves '.Wrap.harm | startswith("a subtraction wraps below zero, and credits")'
    proves '.Unpaid.harm | startswith("a payment fails")'
    proves '.Lock.harm | contains("can no longer get out")'
    proves '.Hooked.assumes == ["a token with hooks"] and .Gain.assumes == []'
    proves '.Late.assumes == ["an attacker who calls the initializer before the deployer does"]'
    grep -q MockProxy proofs/Proxied_*.t.sol
    replays proofs 10 Failure

    fix Harms.sol
    replays proofs 10 Success
    run -0 --separate-stderr prove --effort 100000 --tests proofs <claims
    proves 'length == 10 and all(.state == "not_reproduced")'
    diff claims <(jq -c 'select(.kind == "finding") | del(.proof)' <<<"$output")
    run -1 compgen -G 'proofs/*.t.sol'
}

@test "the example of each check of run-fuzz raises that check at its mark, and its fixed twin nothing" {
    mkdir src
    explain --family fuzz --format json | jq -r '.[] | "//// src/\(.check).sol", .example' |
        awk '$1 == "////" { close(file); file = $2; next } { print >file }'
    diff <(grep -ohE '"[a-z0-9]+(-[a-z0-9]+)+"|"insolvency"' "$ROOT/lib/execution/fuzz.c" | tr -d '"' | sort -u) \
        <(basename -a -s .sol src/*.sol | sort)

    run-fuzz --effort 64000 src/*.sol >found
    jq -r 'select(.kind == "finding") | "src/\(.check).sol:\(.location.line)"' found |
        diff <(grep -n 'reported here$' src/*.sol | cut -d: -f1,2) -
    run -0 --separate-stderr prove --tests proofs <found
    holds 'any(.[].coverage.blocked[]?.reason; test("^addTwo reverts .*never-succeeds.sol:8"))'
    meets_schema
    replays proofs 15 Failure

    sed -i -f "$FIXTURES/prove/fix-examples.sed" src/*.sol
    replays proofs 15 Success
    run -0 --separate-stderr run-fuzz --effort 64000 src/*.sol
    holds 'length == 15 and all(.coverage | .deployed == 1 and .succeeded == .entries)'
}

@test "bugs that take a trick are reproduced until they are fixed" {
    take Tricks.sol
    run -0 --separate-stderr prove --effort 200000 --tests proofs <claims
    proves 'length == 11 and all(.state == "reproduced")'
    proves '.Tickets.harm | startswith("by re-entering")'
    proves '.Cheques.harm | contains("signs once")'
    proves '.Throne.harm | startswith("the attacker refuses a payment")'
    proves '.Skimmed.assumes == ["a token that takes a fee on transfer"]'
    proves '.Trusting.assumes[0] | startswith("a token that returns false")'
    replays proofs 11 Failure
    fix Tricks.sol
    replays proofs 11 Success
}

@test "a sale, an accepted bet, a shared fee and virtual shares are no harm; a call that cannot succeed is" {
    run -0 --separate-stderr run-fuzz --effort 100000 "$FIXTURES/prove/Sound.sol"
    holds 'length == 1 and (.[0].coverage | .deployed == 5 and .succeeded == .entries)'
    run -0 --separate-stderr run-fuzz --effort 16000 "$FIXTURES/prove/Dead.sol"
    holds 'map(.proof.harm // empty) | sort == [
        "initialize can never succeed: it runs into its own initializer'\''s lock",
        "unwrap can never succeed: ether is sent to the contract, which has no receive function",
        "zap can never succeed: tokens are pulled from the contract, which never approves that"]'
}

@test "tests import each target's own files, and the files that those import" {
    local version
    for version in v1 v2; do
        mkdir -p "$version/base"
        cp "$FIXTURES/prove/Gate.sol" "$version/base"
        printf '%s\n' 'pragma solidity ^0.8.20;' 'import "./base/Gate.sol";' 'import "hardhat/console.sol";' \
            'contract Fee {' 'uint256 public fee;' \
            'function setFee(uint256 next) external { fee = next; } // access_control; fixed: function setFee(uint256) external { revert(); }' \
            '}' >"$version/Fee.sol"
        marked "$version/Fee.sol"
    done >claims
    run -0 --separate-stderr prove --effort 16000 --tests proofs <claims
    fix v2/Fee.sol
    diff <("$ROOT/tests/cli/replay" proofs | cut -f1,2) <(printf '%s\t%s\n' Failure Fee_setFee.t.sol Success Fee_setFee_2.t.sol)
}

@test "a test is in its source's Solidity, be that 0.4, the same on one core, and never over a user's file" {
    take Old.sol
    run -0 --separate-stderr prove --effort 50000 --tests proofs <claims
    replays proofs 2 Failure
    local core
    core=$(taskset -pc $$ | grep -oP ': \K\d+')
    diff <(echo "$output") <(taskset -c "$core" prove --effort 50000 --tests proofs <claims)
    diff <(run-fuzz --effort 50000 --seed 7 Old.sol) <(taskset -c "$core" run-fuzz --effort 50000 --seed 7 Old.sol)
    fix Old.sol
    replays proofs 2 Success

    cp "$FIXTURES/prove/Old.sol" .
    prove --tests proofs </dev/null
    echo '// Mine.' | tee expected >proofs/OldBank_withdraw.t.sol
    run -0 --separate-stderr prove --effort 50000 --tests proofs <claims
    proves '.OldBank.test == "proofs/OldBank_withdraw_2.t.sol"'
    cmp expected proofs/OldBank_withdraw.t.sol
}

@test "a failed deployment names the contract and the require, and the manual's set-up contract cures it" {
    take Gate.sol
    run -0 --separate-stderr prove <claims
    proves '.Gate | .state == "not_run" and (.reason | test("^Gate could not be deployed: .*wrong word"))'
    proves '.Gate.reason | contains("Gate.sol:8")'
    run -0 --separate-stderr run-fuzz Gate.sol
    holds '.[0].coverage | [.contracts, .deployed, .entries, .succeeded, .undeployed[0].contract]
        == [1, 0, 1, 0, "Gate"]'

    sed -n '/^pragma/,/^}/p' "$ROOT/man/auditai-prove.1" >SetUp.sol
    run -0 --separate-stderr prove --setup SetUp.sol --tests proofs <claims
    replays proofs 1 Failure

    sed -i 's/sesame/barley/' SetUp.sol
    run -3 --separate-stderr prove --setup SetUp.sol <claims
    proves '.Gate | .state == "not_run" and (.reason | test("set-up contract failed.*wrong word"))'
}

@test "code that loops, recurses, creates or allocates without end costs only its budget" {
    take Endless.sol
    run -0 --separate-stderr run-fuzz --effort 1000 Endless.sol
    holds 'length == 1 and (.[0].coverage | .calls < 1000 and .succeeded <= 2
        and (.undeployed | map(.contract)) == ["Unborn"])'
    [ ! -e cheated ]
}

@test "names and strings of the audited code stay text" {
    local name='a"); } contract Injected {} *.sol'
    cp "$FIXTURES/prove/Hostile.sol" "$name"
    marked "$name" >claims
    run -0 --separate-stderr prove --effort 20000 --tests proofs <claims
    proves 'map_values(.state) == {Attacker: "reproduced", Vm: "reproduced", "$alice": "reproduced",
        Refusing: "not_run"}'
    replays proofs 3 Failure
    run -1 compgen -G 'proofs/out/*/Injected.json'
    lacks "$(report --all <<<"$output")" $'\e'
}
