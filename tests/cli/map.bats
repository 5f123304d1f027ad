#!/usr/bin/env bats
# map: what it says of a small protocol, and each format as its reader takes it.
# shellcheck disable=SC2016 # jq's variables, and backquotes in text

load common
load readers

setup_file() {
    fetch_readers
}

setup() {
    common_setup
    cp -R "$FIXTURES/map/protocol" src
}

# about KIND CONTRACT NAME FILTER: the jq filter is true of the one such record in $output.
about() {
    holds "map(select(.map == \"$1\" and (.contract // .name) == \"$2\" and .name == \"$3\"))
        | length == 1 and (.[0] | $4)"
}

grants() {
    about role "$1" "$2" "[.granted_by[] | \"\(.callers): \(.contract).\(.entry)\"] == $3"
}

browse_map() {
    node "$ROOT/tests/cli/browse-map.cjs" "$@"
}

@test "contracts have their size and inheritance, and entry points their selectors" {
    run -0 map --format ndjson src
    meets_schema
    about contract Share Share '.nsloc == 20 and .bases == ["Roles"] and .linearization == ["Share", "Roles"]'
    about contract Roles Roles '.type == "abstract"'
    about contract Fees Fees '.functions ==
        [{signature: "on(uint256,uint256)", visibility: "internal", line: 11, nsloc: 3, complexity: 2}]'
    about contract Vault Vault '.complexity == 12 and .features == ["assembly", "create", "payable"]'
    about file src/Vault.sol src/Vault.sol '[.nsloc, .sloc, .comments, .lines] == [82, 85, 2, 106]'
    holds '[.[] | select(.map == "entry" and .contract == "Share") | .name] ==
        ["constructor", "mint", "burn", "holds", "grant", "revoke", "balanceOf", "ROOT_ROLE"]'
    about entry Share mint '.selector == "0x40c10f19" and .modifiers == ["only"] and .events == ["Transfer"]'
    about entry Share balanceOf '.selector == "0x70a08231" and .entry == "getter"'
    about entry Vault withdraw '.selector == "0x2e1a7d4d" and .writes == ["credit"] and
        .requires == ["credit[msg.sender] >= amount"] and [.runs[].function] == ["Fees.on", "Vault.pay"]'
    holds '.[-1] | .family == "map" and .state == "ok"'
}

@test "a role is named, with who grants it and what it can do" {
    run -0 map --format ndjson src
    about entry Share mint '.roles == ["MINTER_ROLE"] and .access == "privileged"'
    about entry Share grant '.roles == ["HIRER_ROLE", "ROOT_ROLE"]'
    about entry Vault initialize '.once and .callers == "the first caller"'
    about entry Vault sweep '.access == "member" and .callers == "owner or keeper (open to outsiders)"'
    grants Share MINTER_ROLE '["HIRER_ROLE: Share.grant"]'
    grants Share BURNER_ROLE '["ROOT_ROLE: Share.grant"]'
    grants Share ROOT_ROLE '["the deployer: Share.constructor", "ROOT_ROLE: Share.grant"]'
    grants Vault owner '["the first caller: Vault.initialize", "owner: Vault.setOwner"]'
    grants Vault keeper '["anyone: Vault.setKeeper"]'
    grants Vault 'registry.governor()' '["the deployer: Registry.constructor", "heir: Registry.accept"]'
    about role Vault owner '.can_call == ["sweep", "setOwner"] and .can_write == ["owner"] and
        .moves_funds_in == ["sweep"]'
}

@test "each kind of guard is put in words" {
    cp "$FIXTURES/map/Guards.sol" .
    run -0 map --format ndjson Guards.sol
    diff <(sed -nE 's|.*function (\w+)\(.* // (.*)|\1: \2|p' Guards.sol) \
        <(jq -r 'select(.contract == "Guards" and .entry == "function") | "\(.name): \(.callers)"' <<<"$output")
    [ "$(facts Guards.sol | jq -c 'select(.name == "asSystem").role')" = '["SYSTEM","BOOTLOADER"]' ]
    about entry Guards inPart '.partly == ["friend"]'
    about entry Guards relay '.funds == [{action: "moves", through: "Payer.pay"}]'
    about entry Deeds mint '.funds == [{action: "mints", asset: "own", amount: "id", to: "msg.sender"}]'
    grants Guards due '["owner: Guards.schedule"]'
    grants Guards 'wardens.vet()' '["chief: Wardens.enlist"]'
}

@test "storage is laid out, with its namespace and its writers" {
    run -0 map --format ndjson --view storage --contract Vault src
    holds '[.[] | select(.map) | [.name, .slot[-2:], .offset]] == [["owner", "0", 0], ["rate", "0", 20],
        ["ready", "0", 22], ["token", "1", 0], ["share", "2", 0], ["registry", "3", 0], ["credit", "4", 0],
        ["total", "00", 0], ["keeper", "01", 0]]'
    about storage Vault keeper '.namespace == "example.main" and .written_by == ["setKeeper"]'
    about storage Vault credit '.written_by == ["deposit", "withdraw"]'
    run -0 map --format ndjson --view storage --contract Roles src
    about storage Roles groups '.written_by == ["grant", "revoke"]'
}

@test "selectors, slots and bases are those of Slither's printers" {
    run -0 "$ROOT/tests/cli/compare-with-printers" 0.8.20 src
    [ "$(cut -d ' ' -f 1,3 <<<"$output" | sort | uniq -c | xargs)" = '1 both base 20 both selector 11 both slot' ]
}

@test "the text tells who calls, what moves and what is called" {
    run -0 map src
    contains "$output" '14 entry points change state; outsiders can call 5.'
    contains "$output" '
  0x6e553f65  deposit(uint256,address)
      who    anyone
      funds  takes `amount` of `token` from `msg.sender`
             mints `amount` of `share` to `receiver`
      calls  token.transferFrom (IToken)
             share.mint (Share)
'
    contains "$output" 'pays `Fees.on(amount, rate)` of `token` to `msg.sender`'
    contains "$output" 'calls  asks Registry: governor'
    contains "$output" 'burns `amount` of its own token from `from`'
    [ "$(auditai targets src | map)" = "$output" ]
    run -0 map --view roles --contract 'Sh*' src
    contains "$output" 'granted by      HIRER_ROLE, in grant'
    lacks "$output" Vault
    lacks "$output" 0x40c10f19
}

@test "contracts of one name are told apart by a folder" {
    mkdir -p twins/old twins/twins
    for file in twins/A.sol twins/old/A.sol; do
        echo 'pragma solidity ^0.8.20; contract A {}' >$file
    done
    run -0 map --format ndjson twins
    holds '[.[] | select(.map == "contract") | .name] == ["twins:A", "old:A"]'
    mv twins/old/A.sol twins/twins
    run -0 map --format ndjson twins
    holds '[.[] | select(.map == "contract") | .name] == ["A.sol:A", "twins:A"]'
}

@test "Graphviz reads the three graphs" {
    edges() { map --format dot "$@" src | dot -Tplain | awk '$1 == "edge" { print $2, $3 }' | tr -d '"' | sort -u; }
    [ "$(edges | grep -v '(' | xargs)" = 'Vault IToken Vault Registry Vault Share' ]
    [ "$(edges --view inheritance)" = 'Share Roles' ]
    run -0 edges --view functions
    contains "$output" 'Vault.deposit Share.mint'
    contains "$output" $'Vault.withdraw Vault/Vault.pay\n'
    contains "$output" 'Vault/Vault.pay IToken.transfer'
}

@test "an overload, a zero constant, a renamed struct and an empty one mislead nobody" {
    echo 'pragma solidity ^0.8.20; struct Info { uint a; uint b; uint c; }' >Old.sol
    cat >New.sol <<'EOF'
pragma solidity ^0.8.20;
import {Info as OldInfo} from "./Old.sol";
struct Info { uint a; }
abstract contract Roles {
    struct Role { mapping(address => bool) members; bytes32 admin; }
    mapping(bytes32 => Role) roles;
    bytes32 public constant ADMIN = 0x00;
    function grantRole(bytes32 role, address to) public {
        require(roles[roles[role].admin].members[msg.sender]);
        roles[role].members[to] = true;
    }
}
contract New is Roles {
    bytes32 constant EMPTY = 0x00;
    OldInfo old;
    address owner = msg.sender;
    uint x;
    function set(uint a) external { x = a; }
    function set(uint a, uint b) external { require(msg.sender == owner); x = a + b; }
}
EOF
    run -0 map --format ndjson New.sol
    about storage New owner '.slot == "4"'
    holds 'map(select(.map == "role").name) | index("ADMIN") and (index("EMPTY") | not)'
    style() { map --format dot --view functions "$1" | grep '^ *"New.set" \['; }
    sed '/uint a, uint b/d' New.sol >Open.sol
    diff <(style Open.sol | grep .) <(style New.sol)
    [ -n "$(style New.sol)" ]

    echo 'pragma solidity ^0.4.24; contract E { struct S {} S s; uint x; }' >E.sol
    run -0 map --format ndjson E.sol
    about storage E x '.slot == "1"'
}

@test "the page draws the graphs, and its filter works" {
    map -o map.html src
    run -0 browse_map map.html node:Share 'click:#contract-Vault .graph summary' 'click:[name=open]' \
        'click:[name=open]' type:0x40c10f19 width:360 noscript
    holds 'all(.trouble == [] and (.overflows | not) and .brokenWords == [] and
        all(.graphs[]; (.overlaps | not) and .widestGap < 80))'
    holds '.[0].links == ["Overview", "Registry Share 5 Vault", "Roles", "Fees"]'
    holds '.[0] | .sections == ["Map of src", "Roles", "Share", "Fees", "Registry", "Vault"] and
        (.graphs[0].edges | index("Vault → Share\nmint") and index("Vault → Registry\ngovernor"))'
    holds '.[1].graphs[0].nodes | sort == ["Share", "Vault"]'
    holds '.[2].graphs[1].edges | index("Vault/Vault.pay → IToken.transfer")'
    holds '.[3] | .sections == ["Vault"] and (.rows | length == 5)'
    holds '.[5] | .count == "1 row matches" and .rows == [["0x40c10f19", "mint(address,uint256)",
        "MINTER_ROLE", "mints amount of its own token to to", ""]]'
    holds '.[7].rows == .[0].rows'
}

@test "hostile text stays text, and a file that does not compile is named in every format" {
    local folder=$'a"\'<img src=x>|`\\\e[2J'
    mkdir -p "odd/$folder" odd/b
    cat >odd/b/Odd.sol <<'END'
pragma solidity ^0.8.20;
contract Odd {
    function pay(address to) external {
        require(keccak256("</script><img src=x>`|") != keccak256("\\|[a](http://b)"));
        payable(to).transfer(uint256(keccak256("`<img src=x>|`")));
    }
}
END
    cp odd/b/Odd.sol "odd/$folder"
    echo 'pragma solidity ^0.8.20; contract Broken { uint a = b; }' >odd/Broken.sol
    for ending in txt md html dot ndjson; do
        run -3 map --view all -o "map.$ending" odd
        contains "$output" 'the map is incomplete'
        grep -qE 'The map is incomplete|"state":"partial"' "map.$ending"
        lacks "$(cat "map.$ending")" $'\e'
    done
    dot -Tsvg map.dot | grep -q '>b:Odd<'
    run -0 render_markdown <map.md
    contains "$output" '<code>pay(address)</code>'
    lacks "$output" '<img'
    lacks "$output" '<a '
    run -0 browse_map map.html
    holds '.[0] | .trouble == [] and (.tags | index("img") | not) and (.alert[0] | contains("Broken.sol")) and
        (.graphs[0].nodes | any(contains("<img src=x>")))'
}

@test "--scope chooses the files, and the rest still tell who grants a role" {
    printf 'src/Share.sol\r\nsrc/Gone.sol\r\n' >scope.txt
    run -0 --separate-stderr map --scope scope.txt --format ndjson src
    contains "${stderr?}" src/Gone.sol
    holds '[.[] | select(.map == "contract") | .name] == ["Share"]'
    grants Share MINTER_ROLE '["HIRER_ROLE: Share.grant"]'
}

@test "wrong usage gets one sentence, and writes nothing" {
    refused() {
        run -2 map "${@:2}" </dev/null
        [ "${#lines[@]}" -eq 1 ] && contains "$output" "$1"
    }
    refused "not 'sarif'" --format sarif src
    refused 'a map is text, markdown' -o map.pdf src
    refused 'over Solidity' -o src/Share.sol src
    refused "not 'role'" --view storage,role src
    refused 'dot draws only' --view roles -o map.dot src
    refused "no contract is named 'Bank'" --contract Bank -o map.txt src
    refused nowhere nowhere
    refused 'name a file or folder'
    [ "$(ls)" = src ]
}
