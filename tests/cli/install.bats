#!/usr/bin/env bats
# Installing, the manual, and the README's own commands.

load common
load records

commands() {
    basename -a -s .c "$ROOT"/filters/*.c "$ROOT"/pipelines/* | grep -v '\.bash$'
}

# Runs a command as a user who owns nothing here.
ordinarily() {
    if [ "$EUID" -eq 0 ]; then setpriv --reuid 65534 --regid 65534 --clear-groups "$@"; else "$@"; fi
}

teardown() {
    [ -z "${public-}" ] || { chmod -R u+w "$public" && rm -rf "$public"; }
}

@test "every command has --help and a man page, and is in the overview" {
    for name in $(commands); do
        run -0 --separate-stderr auditai "$name" --help
        contains "$output" "auditai $name"
        [ -f "$ROOT/man/auditai-$name.1" ]
        [[ $name == batch-* ]] || grep -q "Xr auditai-$name 1" "$ROOT/man/auditai.7"
        run -2 auditai "$name" --no-such-option </dev/null
    done
}

@test "every option is in its command's page, and every page that is cited exists" {
    for name in $(commands | grep -vx batch); do
        page=$(mandoc -Tascii "$ROOT/man/auditai-$name.1" | sed 's/.\x08//g')
        for option in $(auditai "$name" --help | grep -oE -- ' --[a-z][a-z-]+' | grep -vE 'help|version'); do
            contains "$name: $page" "$option"
        done
    done
    grep -ohE 'Xr auditai[a-z-]* [0-9]' "$ROOT"/man/* | sort -u | while read -r _ page section; do
        ls "$ROOT/man/$page.$section"
    done
}

@test "the README's pipes work" {
    mkdir contracts
    cp "$SAMPLE" Bank.sol
    cp "$SAMPLE" contracts/Vault.sol
    echo contracts/Vault.sol >scope.txt
    # shellcheck disable=SC2016
    sed -n '/^## Use/,/^## /p' "$ROOT/README.md" | sed -n '/^```sh/,/^```$/p' | grep -v '^```' >pipes
    [ "$(grep -c . pipes)" -ge 10 ]
    run -0 bash -ex -o pipefail pipes
    contains "$output" '"reentrancy"'
    jq -e '.runs[0].results == []' audit.sarif
    grep -q Reentrancy audit.html
    grep -q Reentrancy audit.md
}

@test "the pipes in auditai(7) work" {
    mkdir src
    cp "$SAMPLE" src/Bank.sol
    sed -n '/^\.Sh EXAMPLES/,/^\.Sh/p' "$ROOT/man/auditai.7" |
        sed -n 's/\\(dq/"/g; s/^\.Dl //p; /^\.Bd/,/^\.Ed/{/^\./!p}' >pipes
    [ "$(grep -c . pipes)" -ge 10 ]
    run -0 bash -e -o pipefail pipes
    grep -qE '^ +[0-9]+ reentrancy$' <<<"$output"
    grep -qx deposit <<<"$output"
    jq -e '.runs[0].results != []' audit.sarif
}

@test "the engine in auditai-fan-out(1) works" {
    sed -n '/^#!/,/^\.Ed/p' "$ROOT/man/auditai-fan-out.1" | sed '$d; s/\\e/\\/g' >mine
    chmod +x mine
    echo 'contract C { function f() public { selfdestruct(payable(msg.sender)); } }' >C.sol
    run -0 auditai detect --engines none --no-refute --engine ./mine --format ndjson C.sol
    meets_schema
    holds 'any(.families == ["mine"] and .location.function == "f")'
}

@test "bash completes commands, options and their values" {
    # shellcheck source=../../lib/data/completion.bash
    . "$ROOT/lib/data/completion.bash"
    completes() {
        COMP_WORDS=(auditai "${@:2}") COMP_CWORD=$(($# - 1))
        _auditai
        [ "${COMPREPLY[*]}" = "$1" ]
    }
    completes detect det
    completes --sshlogin batch --ssh
    completes sarif detect --format sa
    completes json report --format = j
    completes rules,slither detect --engines rules,s
    completes stale-price explain stale-pr
    completes reentrancy-no-eth explain stale-price reentrancy-no-e
    completes '' explain --family rules reentrancy-no-e
    completes slither explain --family s
    completes reentrant-round-trip explain reentrant-r
    completes '' explain --format s
    completes '' detect stale-pr
}

@test "installed from the tarball, with the source deleted, an ordinary user audits a read-only project" {
    # The working tree as a repository of its own, since the tests may be run from a tarball.
    mkdir source
    (cd "$ROOT" && tar -c Makefile .gitignore bin/auditai filters lib man pipelines) | tar -x -C source
    git -C source init -q
    git -C source add .
    git -C source -c user.name=test -c user.email=test@example.invalid commit -qm source
    git clone -q "file://$PWD/source" clone
    make -C clone dist
    tar -xf clone/auditai-*.tar.gz

    public=$(mktemp -d -p /tmp)
    chmod 755 "$public"
    (umask 077 && make -C auditai-*/ install CFLAGS=-O0 DESTDIR="$public/st age" PREFIX=/opt)
    mv "$public/st age/opt" "$public/opt"
    rm -rf source clone auditai-*/

    mkdir "$public/project" "$public/home"
    mkdir -m 777 "$public/tmp"
    cp "$SAMPLE" "$public/project/Bank.sol"
    cp -a "${AUDITAI_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/auditai}" "$public/tools"
    chmod -R a+rX "$public/tools" "$public/project" "$public/home"
    chmod -R a-w "$public/project" "$public/home"
    cd "$public/project"
    run -0 --separate-stderr ordinarily env -u AUDITAI_CACHE -u XDG_CACHE_HOME HOME="$public/home" \
        TMPDIR="$public/tmp" AUDITAI_TOOLS="$public/tools" "$public/opt/bin/auditai" detect --format ndjson \
        --prove --effort 16000 .
    holds 'any(.proof.state? == "reproduced")'
    holds 'any(.type == "reentrancy" and (.families // [] | contains(["rules", "slither"])))'
    holds 'any(.family == "aderyn" and .state == "ok")'
    [ -z "$(ls -A "$public/tmp")" ]
    [ -f "$public/opt/libexec/auditai/lib/evm/shim/Cargo.lock" ]
    [ -f "$public/opt/share/man/man1/auditai-detect.1" ]

    make -C "$ROOT" uninstall PREFIX="$public/opt"
    [ -z "$(find "$public/opt" ! -type d)" ]
}
