#!/usr/bin/env bats
# --scope in each command. tests/unit/scope_test.c has the forms of the file.

load common
load projects

# The base is harmless alone: only its heir, which is out of scope, opens the way to its bug.
till_project() {
    put foundry.toml '[profile.default]'
    put src/Till.sol 'pragma solidity ^0.8.0;' 'abstract contract Till {' \
        '    mapping(address => uint256) credit;' \
        '    function deposit() external payable { credit[msg.sender] += msg.value; }' \
        '    function pay() internal {' \
        '        (bool sent, ) = msg.sender.call{value: credit[msg.sender]}("");' \
        '        require(sent);' '        credit[msg.sender] = 0;' '    }' '}'
    put src/Shop.sol 'pragma solidity ^0.8.0;' 'import "./Till.sol";' 'contract Shop is Till {' \
        '    function withdraw() external { pay(); }' \
        '    function close() external { selfdestruct(payable(msg.sender)); }' '}'
    printf '\357\273\277./src/Till.sol\r\n./src/Gone.sol\r\n' >scope.txt
}

@test "an audit reports on the scope alone, and finds there what the whole audit finds" {
    till_project
    run -0 --separate-stderr detect --engines rules,aderyn --format ndjson .
    holds 'any(.location.file == "src/Shop.sol")'
    whole=$(jq -sc 'map(select(.location.file == "src/Till.sol"))' <<<"$output")
    put src/Broken.sol 'pragma solidity ^0.8.0; import "./Till.sol"; contract B { uint x = y; }'
    for command in detect batch; do
        run -0 --separate-stderr $command --engines rules,aderyn --format ndjson --scope scope.txt .
        [[ ${stderr?} = *"scope.txt:2: ./src/Gone.sol matches no Solidity file"* ]]
        holds 'any(.type == "reentrancy" and .affects == ["Shop"])'
        # shellcheck disable=SC2016 # jq's variable
        holds 'map(select(.kind == "finding") | [.id, .impact]) == ($whole | map([.id, .impact]))' \
            --argjson whole "$whole"
        holds '.[0] | .files == ["src/Till.sol"]
            and .scope == {file: "scope.txt", others: ["src/Broken.sol", "src/Shop.sol"]}'
    done
    meets_schema
    run -0 report <<<"$output"
    [[ $output = *src/Gone.sol* ]]
}

@test "a line is named only if no path has it, and files outside the scope are passed over" {
    contract a/A.sol && contract a/Old.sol && contract b/B.sol
    put scope.txt a/A.sol b/B.sol
    run -0 --separate-stderr targets --scope scope.txt a/A.sol a/Old.sol b
    holds 'map(.files) == [["a/A.sol"], ["b/B.sol"]]'
    [ -z "$stderr" ]
    run -0 --separate-stderr facts --scope scope.txt .
    holds 'map(.contract | values) | unique == ["A_sol", "B_sol"]'
    run -0 map --scope scope.txt .
    [[ $output = *A_sol*B_sol* && $output != *Old_sol* ]]
}

@test "a scope narrows a bundle, and may name its packages" {
    jq -n '{language: "Solidity", sources: ({"src/A.sol": 0, "src/B.sol": 0, "@dep/C.sol": 0}
        | map_values({content: "contract C {}"}))}' >input.json
    put scope.txt src/B.sol @dep/C.sol
    run -0 --separate-stderr targets --scope scope.txt input.json
    holds 'map(.files | map(split("/") | last)) == [["C.sol", "B.sol"]]'
}

@test "a scope that cannot hold is refused" {
    contract A.sol
    put other.txt B.sol
    for command in detect batch targets facts map; do
        run -2 --separate-stderr $command --scope gone.txt .
        [[ $stderr = *"gone.txt cannot be read"* ]]
        run -2 --separate-stderr $command --scope other.txt .
        [[ $stderr = *"other.txt:1: B.sol matches no Solidity file"* ]]
    done
    run -2 --separate-stderr facts --scope other.txt < <(targets .)
    [[ $stderr = *"--scope needs a path"* ]]
    run -2 --separate-stderr detect --scope other.txt --targets - < <(targets .)
    [[ $stderr = *"--scope needs a path"* ]]
}
