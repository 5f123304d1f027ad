# What a model is shown beside the code that it audits, and how a project is divided.
# shellcheck disable=SC2016,SC2030,SC2031 # jq's variables, and bats' subshells

load common
load llm

# solidity FILE CODE
solidity() {
    mkdir -p "$(dirname "$1")"
    printf 'pragma solidity ^0.8.20;\n%s\n' "$2" >"$1"
}

project() {
    rm Bank.sol && echo '[profile.default]' >foundry.toml
    solidity src/ILedger.sol 'interface ILedger { function note(address payer) external; }'
    solidity src/Ledger.sol "import './ILedger.sol';
        contract Ledger is ILedger {
            uint256 notes;
            // A remark on noting.
            function note(address) external { notes += 41; }
            function unrelated() external { notes = 42; }
        }"
    solidity src/Shop.sol "import './ILedger.sol';
        contract Shop {
            address keeper = msg.sender;
            function handOver(address heir) external { require(msg.sender == keeper); keeper = heir; }
            function buy(ILedger ledger) external { ledger.note(msg.sender); }
        }"
}

@test "the implementation behind an interface is shown, though nothing imports it" {
    project
    run -0 llm-analyze src/Shop.sol
    requested '.[0].prompt | contains("Ledger.sol (imported)") and contains("notes += 41")
        and contains("uint256 notes;") and (contains("notes = 42") or contains("A remark") | not)'
}

@test "the model is told who may call what, and who sets that" {
    project
    run -0 llm-analyze src/Shop.sol
    requested '.[0].prompt | contains("\nShop.buy: anyone\n") and contains("\nShop.handOver: only keeper\n")
        and contains("\nWho is keeper in Shop: set by constructor, handOver\n")'
}

@test "the project's notes are sent as data, unless they are links or the user says no" {
    project
    printf '\xef\xbb\xbf# Shop\r\n\r\nNo one pays twice.\r\n' >README.md
    echo 'Refunds are known to be slow.' >KNOWN_ISSUES.md
    echo 'a private key' >../secret && ln -s ../secret scope.txt
    run -0 llm-analyze .
    requested '.[0].messages[1].content | test("^BEGIN DOCS .*\nFile: KNOWN_ISSUES.md\nRefunds.*\n"
        + "File: README.md\n# Shop\nNo one pays twice.\nEND DOCS") and (contains("private key") | not)'
    script
    run -0 auditai detect --no-docs --engines mimo .
    requested 'length == 1 and (.[0].prompt | contains("pays twice") | not)'
}

@test "the README beside a lone file stays at home, and a long one is cut" {
    yes 'My shopping list.' | head -n 9000 >README.md
    run -0 llm-analyze Bank.sol
    requested '.[0].prompt | contains("shopping") | not'
    script
    run -0 llm-analyze .
    requested '.[0].prompt | contains("shopping list.\n(The rest is left out.)") and length < 40000'
}

@test "of a well-known library only the inherited functions that are called are shown" {
    solidity node_modules/@openzeppelin/Kit.sol 'library Sums {
            function plus(uint256 a) internal pure returns (uint256) { return a + 61; }
        }
        contract Token {
            uint256 supply;
            /// Many words on minting.
            function mint(uint256 amount) internal { grow(amount + 62); }
            function grow(uint256 amount) private { supply += amount + 63; }
            function burn() external { supply -= 64; }
        }'
    solidity Coin.sol 'import "@openzeppelin/Kit.sol";
        contract Coin is Token { function print() external { mint(Sums.plus(1)); } }'
    run -0 llm-analyze Coin.sol
    requested '.[0].prompt | [scan("[+=] 6[1-4]|Many words")] == ["+ 62"]'
}

@test "a large project is divided into units that belong together, and all of it is examined" {
    rm Bank.sol
    for name in A B C D; do solidity "$name.sol" "$(many_functions "$name" 130)"; done
    sed -i 's/^contract D {/import ".\/A.sol"; contract D is A {/' D.sol
    sed -i 's/^contract B {/& function wrap(C c) external { c.stepC9(77); }/; 1s/$/ import ".\/C.sol";/' B.sol
    run -0 llm-analyze .
    requested 'map([.prompt | scan("File: (.).sol\n")[0]]) | sort == [["A", "D"], ["B", "C"]]'
    holds 'last.examined == {functions: 521, of: 521}'

    script '{when: "stepB1(", content: "?"}'
    AUDITAI_MODEL=other run -3 --separate-stderr auditai detect --engines mimo .
    contains "$output" 'examined 260 of the 521 functions'
}

@test "a unit is shown with its callers in other units, and the lock that they hold" {
    rm Bank.sol
    solidity Core.sol "$(many_functions Core 260)"
    solidity Gate.sol "import './Core.sol';
        $(many_functions Gate 260 | head -n -1)
            bool busy;
            modifier alone() { require(!busy); busy = true; _; busy = false; }
            function enter(Core core) external alone { core.stepCore5(9); }
        }"
    run -0 llm-analyze .
    requested 'map(select(.prompt | contains("File: Core.sol\n")).prompt) | length == 1 and (.[0]
        | contains("Gate.sol (context)") and contains("core.stepCore5(9)") and contains("busy = true")
            and (contains("function stepGate") | not))'
}

@test "related places become evidence, if they are in the source" {
    script "{content: {findings: [$OPEN_SETTER + {related: [
        {quote: \"(bool sent, ) = msg.sender.call{value: amount}(\\\"\\\");\", note: \"Here it pays.\"},
        {quote: \"invented();\", note: \"Nowhere.\"}, 7]}]}}"
    run -0 llm-analyze Bank.sol
    meets_schema
    finds '.[0].evidence == [{file: "Bank.sol", line: 50, note: "Here it pays."}]'
}

@test "functions are counted by their headings, however they are laid out" {
    solidity Odd.sol 'contract Odd { uint256 n;
        function a() external { n = 1; } function b() external { n = 2; } function c() external view {}
        function d(function() external view f) external { f(); n = 3; }
        modifier m() { _; }
        function e() external m pure {}
    }'
    run -0 llm-analyze Odd.sol
    holds 'last.examined == {functions: 3, of: 3}'
}

@test "a unit is asked about if it ends in an interface, or only inherits its functions" {
    rm Bank.sol
    solidity node_modules/kit/Base.sol 'contract Base { uint256 n; function set() external { n = 81; } }'
    padding="/* $(yes 'word 1234567890' | head -n 1000) */"
    solidity B.sol "$padding
        contract B { uint256 n; function set() external { n = 82; } } interface I { function f() external; }"
    solidity C.sol "$padding
        import 'kit/Base.sol';
        contract C is Base {}"
    run -0 llm-analyze .
    requested '([.[].prompt | scan("n = 8.")] | unique) == ["n = 81", "n = 82"]'
}

@test "a bug in an imported library is told where the audited code takes part in it" {
    solidity Sums.sol 'library Sums { function half(uint256 a) internal pure returns (uint256) { return a / 3; } }'
    solidity Pay.sol 'import "./Sums.sol"; contract Pay { uint256 n; function cut() external { n = Sums.half(n); } }'
    script '{content: {findings: [{type: "logic_error", quote: "return a / 3;", related: [{quote: "n = Sums.half(n);"}]}]}}'
    run -0 llm-analyze Pay.sol
    finds 'map([.location.function, .evidence[0].file]) == [["cut", "Sums.sol"]]'
}
