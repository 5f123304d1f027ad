#!/usr/bin/env bats
# The limits that auditai-targets(1) states, with little memory, stack and CPU time to pass them in.
# shellcheck disable=SC2154 # run sets $stderr

load common
load projects

# The sanitizers reserve terabytes of address space and much stack, so they get only the CPU limit.
targets() (
    ulimit -t 20
    grep -q __asan_init "$(type -P targets)" || ulimit -v 400000 -s 512 -n 32
    command targets "$@"
)

# chain COUNT: each of F0.sol ... imports the next.
chain() {
    awk -v count="$1" 'BEGIN { for (i = 0; i <= count; i++) {
        file = "F" i ".sol"
        if (i < count) print "import \"./F" i + 1 ".sol\";" > file
        print "contract F" i " {}" > file
        close(file) } }'
}

@test "a flattened file of 5 MB is read" {
    awk 'BEGIN { for (i = 0; i < 40000; i++) print "// SPDX-License-Identifier: MIT\n" \
        "pragma solidity ^0.8.0;\npragma abicoder v2;\n" \
        "contract C" i " { function f(uint a) public pure returns (uint) { return a; } }" }' >Flat.sol
    [ "$(wc -c <Flat.sol)" -gt 5000000 ]
    resolves Flat.sol
}

@test "a larger file is refused unread, and costs only itself" {
    truncate --size 4G Huge.sol
    refuses "Huge.sol is larger than the limit of 32 MiB" Huge.sol
    contract A.sol
    has_problem .
    lists problems "Huge.sol is larger than the limit of 32 MiB"
    echo '{' >huge.json
    truncate --size 4G huge.json
    refuses "huge.json is larger than the limit of 128 MiB" huge.json
}

@test "imports go 1000 deep and no deeper" {
    chain 1001
    resolves F1.sol
    holds '.[0].imports | length == 1000'
    refuses "F0.sol has imports deeper than the limit of 1000" F0.sol
    refuses ". has imports deeper than the limit of 1000" .
}

@test "a target has 20000 files and no more" {
    contract A.sol
    seq -f %g.sol 19999 | xargs touch
    resolves .
    touch 0.sol
    refuses ". has more than the limit of 20000 Solidity files; name its folders apart" .
}

@test "cycles of imports and of libraries end" {
    put foundry.toml
    contract src/A.sol ./B.sol ./A.sol
    contract src/B.sol src/A.sol nowhere/X.sol
    mkdir -p lib/x/lib
    ln -s ../../.. lib/x/lib/again
    ln -s loop lib/loop
    has_problem .
    lists files src/{A,B}.sol
    contains "$problem" "nowhere/X.sol"
}

@test "deep nesting and endless missing imports are no burden" {
    { echo 'contract A { function f() {' && head -c 3000000 /dev/zero | tr '\0' '{'; } >Deep.sol
    resolves Deep.sol
    seq -f 'import "./%g.sol";' 200000 >Lost.sol
    has_problem Lost.sol
}

@test "deep nesting in a project file is no burden" {
    contract contracts/A.sol
    for opening in '[' '{a:' '[...' '{...'; do
        { echo 'module.exports =' && yes "$opening" | head -n 200000; } >hardhat.config.js
        resolves .
    done
}
