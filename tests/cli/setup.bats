#!/usr/bin/env bats
# setup, doctor, the fetching of compilers, and the script for system packages.
# shellcheck disable=SC2016,SC2030,SC2031 # the fakes' own variables, and bats' subshells

load common
load records
load engines

# An AUDITAI_TOOLS with the engines and no compiler.
without_compilers() {
    mkdir tools
    find "$AUDITAI_TOOLS" -maxdepth 1 -type d '(' -name 'slither-*' -o -name 'aderyn-*' -o -name 'revm-*' ')' \
        -exec ln -s '{}' tools/ ';'
    export AUDITAI_TOOLS=$PWD/tools
}

# A copy of the scripts that takes the folder "debian" for /usr/bin.
copy_toolchain() {
    cp -R "$ROOT/lib/toolchain" .
    sed -i "s|/usr/bin/|$PWD/debian/|" toolchain/{find-cargo,install,packages}
}

@test "a second setup does nothing" {
    auditai setup
    program bin/python3 'exit 1'
    program bin/cargo 'exit 1'
    run -0 auditai setup
    [ -z "$output" ]
}

@test "runs that need a compiler at once fetch it once, over an install that was cut short" {
    without_compilers
    program bin/npm "echo >>'$PWD/fetches'; exec '$(command -v npm)' \"\$@\""
    mkdir tools/solc-0.7.6
    echo junk >tools/solc-0.7.6/soljson.js
    solidity A.sol 0.7.6 'contract A {}'
    solidity B.sol 0.7.6 'contract B {}'
    printf '%s\n' A.sol B.sol A.sol | xargs -P 3 -n 1 run-aderyn >out
    [ "$(wc -l <fetches)" -eq 1 ]
    [ "$(grep -c '"state":"ok"' out)" -eq 3 ]
}

@test "a compiler that cannot be fetched, or is not the pinned one, is an incomplete audit" {
    without_compilers
    solidity A.sol 0.7.6 'contract A {}'
    program bin/npm 'echo "no network" >&2; exit 1'
    run -3 --separate-stderr run-aderyn A.sol
    concludes failed 'cannot install solc 0.7.6' 'no network'
    program bin/npm 'echo forged >solc-0.7.6.tgz'
    run -3 auditai setup --solc 0.7.6
    contains "$output" 'pinned checksum'
    [ ! -e tools/solc-0.7.6 ]
}

@test "setup refuses what is no known compiler" {
    run -2 auditai setup --solc 0.4.12
    contains "$output" 'solc 0.4.12 is neither'
    run -2 auditai setup --solc ../0.8.20
}

@test "setup says why an engine cannot be installed, and uses an Aderyn on PATH" {
    program bin/aderyn 'echo aderyn 0.6.8'
    PIP_NO_INDEX=1 PIP_FIND_LINKS=$PWD AUDITAI_TOOLS=$PWD/tools run -3 auditai setup --no-evm
    contains "$output" 'No matching distribution found for slither-analyzer'
    lacks "$output" 'installing aderyn'
    lacks "$output" revm
}

@test "without its tool an engine fails, and doctor says how to get it" {
    AUDITAI_TOOLS=$PWD/tools run -3 --separate-stderr run-slither "$SAMPLE"
    concludes failed 'run: auditai setup'
    AUDITAI_TOOLS=$PWD/tools run -3 auditai doctor
    [[ $output =~ MISSING\ +slither\ +run:\ auditai\ setup ]]
    [[ $output =~ note\ +revm\ +needed\ for\ --prove ]]
    [ ! -e tools ]
}

@test "doctor finds a sound installation, and shows no secret" {
    AUDITAI_API_BASE=http://user:secret@127.0.0.1:1 AUDITAI_API_KEY=secret run -0 auditai doctor
    [[ $output =~ ok\ +slither\ +0\.[0-9]+ && $output =~ ok\ +aderyn\ +0\.[0-9]+ ]]
    [[ $output =~ ok\ +revm\ +[0-9]+ ]]
    lacks "$output" secret
}

@test "doctor notices a Slither that no longer starts" {
    fake_slither 'exit 1'
    AUDITAI_TOOLS=$PWD/tools run -3 auditai doctor
    contains "$output" 'does not start'
}

@test "missing system packages are installed by root, and named to anyone else" {
    program bin/pkg-config "[ \"\$2\" != libcjson ]"
    program bin/apt-get "echo \"\$*\" >>'$PWD/apt'"
    program bin/id 'echo 1000'
    run -1 "$ROOT/lib/toolchain/packages" build
    contains "$output" 'sudo apt-get install libcjson-dev'
    [ ! -e apt ]
    program bin/id 'echo 0'
    run -0 "$ROOT/lib/toolchain/packages" build
    grep -q 'install .*libcjson-dev' apt
}

@test "root gets each package only when its turn comes, and anyone else hears of all at once" {
    local name
    mkdir bare
    for name in dirname grep; do ln -s "$(command -v "$name")" bare/; done
    program bare/apt-get "echo \"\$*\" >'$PWD/apt'"
    program bare/id 'echo 0'
    packages() { PATH=$PWD/bare "$ROOT/lib/toolchain/packages" "$@"; }
    packages build
    grep -q 'gcc .*libgmp-dev' apt
    run -1 grep -E 'npm|cargo|venv|parallel' apt
    packages rules
    grep -q npm apt
    run -1 grep -E 'cargo|venv|parallel' apt
    packages test
    grep -q 'make .*npm .*parallel .*bats' apt
    program bare/id 'echo 1000'
    run -1 packages build
    [[ $output == *gcc*npm* && $output != *cargo* ]]
    run -2 packages dinner
}

@test "jsonschema counts only where check-schema will look for it" {
    copy_toolchain
    program bin/id 'echo 1000'
    program bin/python3 'exit 0'
    program debian/python3 '[[ $* != *jsonschema* ]]'
    run -1 toolchain/packages test
    contains "$output" python3-jsonschema
    grep -qF "python3-jsonschema $(sed -n '1s/^#!//p' "$ROOT/tests/cli/check-schema") -c" \
        "$ROOT/lib/toolchain/packages"
}

@test "a cargo that is too old is passed over, or named with the ways forward" {
    copy_toolchain
    export CARGO_HOME=$PWD/none
    program bin/cargo 'echo cargo 1.65.0'
    run -1 toolchain/install aderyn 0.1.9 "$PWD/aderyn"
    contains "$output" 'bin/cargo is 1.65.0'
    contains "$output" 'cargo-web'
    contains "$output" '--engines slither,rules'
    [ ! -e aderyn ]
    program debian/cargo 'echo cargo 1.100.0'
    run -0 toolchain/find-cargo
    [ "$output" = "$PWD/debian/cargo" ]
}

@test "revm is left out for want of a recent Rust, but a build that fails is a failure" {
    copy_toolchain
    export CARGO_HOME=$PWD/none
    program bin/cargo 'echo cargo 1.90.0'
    run -0 toolchain/install revm 1 "$PWD/revm"
    contains "$output" '--prove will not work: it needs Rust 1.91 or later'
    [ ! -e revm ]
    program bin/id 'echo 0'
    program bin/apt-get "echo \"\$*\" >'$PWD/apt'"
    toolchain/packages evm
    grep -q 'install .* cargo' apt

    program bin/cargo '[ "$1" != --version ] || exec echo cargo 1.91.0
        echo "error: no crates today" >&2; exit 101'
    run -1 toolchain/install revm 1 "$PWD/revm"
    contains "$output" 'cargo could not build it (error: no crates today)'
    [ ! -e revm ]
}

@test "doctor notices a revm that does not load" {
    local folder
    folder=tools/revm-$(sed -n 's/^revm=//p' "$ROOT/lib/toolchain/versions")
    mkdir -p "$folder"
    touch "$folder"/{ready,libauditai_evm.so}
    AUDITAI_TOOLS=$PWD/tools run -3 auditai doctor
    [[ $output =~ MISSING\ +revm\ +does\ not\ load ]]
}

@test "Slither gets the distribution's Python if that will do, and else the one on PATH" {
    copy_toolchain
    program debian/python3 '[ "$1" = -c ] || { echo chose debian; exit 1; }'
    program bin/python3 '[ "$1" = -c ] || { echo chose PATH; exit 1; }'
    run -1 toolchain/install slither 0.11.6 "$PWD/slither"
    [ "$output" = 'chose debian' ]
    program debian/python3 'exit 1'
    run -1 toolchain/install slither 0.11.6 "$PWD/slither"
    [ "$output" = 'chose PATH' ]
    program bin/python3 'exit 1'
    run -1 toolchain/install slither 0.11.6 "$PWD/slither"
    contains "$output" 'needs Python 3.10 or later'
}
