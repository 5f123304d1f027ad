#!/usr/bin/env bats
# Each contract in fixtures/rules marks the lines to be reported with "// finds: CHECK...". The
# checks that a file names must report those lines and no others.

load common

expected() {
    grep -Hn '// finds:' "$@" |
        awk '{ split($0, at, ":"); sub(/.*\/\/ finds: */, ""); for (i = 1; i <= NF; i++) print at[1], at[2], $i }' |
        sort
}

# Reads a stream; $1 is a file of what `expected` printed.
reported() {
    jq -r 'select(.kind == "finding") | "\(.location.file) \(.location.line) \(.check)"' |
        awk 'NR == FNR { named[$1 " " $3]; next } ($1 " " $3) in named' "$1" - | sort
}

@test "each rule reports its vulnerable contracts, and not its safe ones" {
    cp "$FIXTURES"/rules/*.sol .
    local files=(*.sol)
    expected "${files[@]}" >marks
    run -0 --separate-stderr run-rules "${files[@]}"
    diff marks <(reported marks <<<"$output")
    meets_schema
    holds 'map(select(.kind == "finding")) | all(.evidence | length >= 2)'
}

@test "a lock is trusted exactly when its check fails on the value that it holds" {
    local operators=('==' '!=' '<' '<=' '>' '>=') operator bound held
    RANDOM=5
    echo 'pragma solidity ^0.8.20;' >Locks.sol
    for i in {1..80}; do
        operator=${operators[RANDOM % 6]} bound=$((RANDOM % 3)) held=$((RANDOM % 3))
        printf '%s\n' "contract Lock$i { uint256 gate; mapping(address => uint256) credit;" \
            "function leave() external { require(gate $operator $bound); gate = $held;" \
            '(bool paid,) = msg.sender.call{value: credit[msg.sender]}(""); require(paid);' \
            'credit[msg.sender] = 0; gate = 3; } }' >>Locks.sol
        if (("$held $operator $bound")); then echo "Lock$i"; fi
    done | sort >open
    run -0 --separate-stderr run-rules Locks.sol
    jq -r 'select(.type == "reentrancy") | .location.contract' <<<"$output" | sort | diff open -
    [ -s open ]
}

@test "a dependency's function that an empty hook leaves open is reported at the hook" {
    mkdir -p node_modules/base
    echo 'pragma solidity ^0.8.20;
        abstract contract Base {
            function authorize() internal virtual;
            function run(address code) external {
                authorize();
                (bool done,) = code.delegatecall("");
                require(done);
            }
        }' >node_modules/base/Base.sol
    echo 'pragma solidity ^0.8.20; import "base/Base.sol";
        contract Open is Base { function authorize() internal override {} }
        contract Shut is Base {
            function authorize() internal view override { require(msg.sender == address(99)); }
        }' >Hooks.sol
    run -0 --separate-stderr run-rules Hooks.sol
    holds 'map(select(.check == "open-delegatecall") | .location | [.contract, .function])
        == [["Open", "authorize"]]'
}

@test "a dependency's getter that gives a pool's price is reported where it is used" {
    mkdir -p node_modules/prices
    echo 'pragma solidity ^0.8.20;
        interface IPair { function getReserves() external view returns (uint112, uint112, uint32); }
        interface IPrices {
            function one() external view returns (uint256);
            function other() external view returns (uint256);
        }
        contract Prices is IPrices {
            IPair pair;
            function one() external view returns (uint256) {
                (uint256 a, uint256 b,) = pair.getReserves();
                return b * 1e18 / a;
            }
            function other() external pure returns (uint256) { return 1e18; }
        }' >node_modules/prices/Prices.sol
    echo 'pragma solidity ^0.8.20; import "prices/Prices.sol";
        contract Lender {
            IPrices prices;
            function moved(uint256 n) external view returns (uint256) { return n * prices.one(); }
            function firm(uint256 n) external view returns (uint256) { return n * prices.other(); }
        }' >Lender.sol
    run -0 --separate-stderr run-rules Lender.sol
    holds 'map(select(.check == "spot-price") | .location.function) == ["moved"]'
}
