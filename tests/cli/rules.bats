#!/usr/bin/env bats
# What holds for the rules as a whole. each-rule compares their findings with the fixtures' marks.

load common
load rules

@test "every rule has a fixture, and every fixture belongs to a rule or is shared" {
    cd "$FIXTURES/rules"
    diff <(rule_names) <(printf '%s\n' [![:upper:]]* | sed -E 's/(\..+)?\.sol$//' | sort -u)
}

@test "every check is marked in a fixture, and every mark names a check" {
    diff <(basename -a -s .md "$ROOT"/lib/data/checks/*.md | sort) \
        <(marks "$FIXTURES"/rules/*.sol | awk '{ print $NF }' | sort -u)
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

@test "what an inherited function does in an audited hook is reported in that hook" {
    mkdir -p node_modules/vaults
    echo 'pragma solidity ^0.8.20;
        abstract contract Vault {
            mapping(address => uint256) public shares;
            function entering(address to) internal virtual;
            function leaving(address from) internal virtual;
            function deposit(uint256 amount, address to) external payable {
                require(msg.value == amount);
                entering(to);
                shares[to] += amount;
            }
            function withdraw(uint256 amount, address to, address from) external {
                require(msg.sender == from);
                leaving(from);
                shares[from] -= amount;
                payable(to).transfer(amount);
            }
        }' >node_modules/vaults/Vault.sol
    echo 'pragma solidity ^0.8.20; import "vaults/Vault.sol";
        contract Term is Vault {
            mapping(address => uint256) since;
            function entering(address to) internal override { since[to] = block.timestamp; }
            function leaving(address from) internal view override {
                require(block.timestamp > since[from] + 1 days);
            }
        }' >Term.sol
    run -0 --separate-stderr run-rules Term.sol
    holds 'map(select(.check == "restarted-wait") | .location.function) == ["entering"]'
}
