# For the tests of the compiler, Slither and Aderyn.
# shellcheck disable=SC2016 # jq's variables

# Stays put when a test changes HOME.
export AUDITAI_TOOLS=${AUDITAI_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/auditai}
REAL_NODE=$(command -v node)

# Each test has its own cache, and sees none of the user's native compilers but those on PATH.
setup() {
    common_setup
    export AUDITAI_CACHE=$BATS_TEST_TMPDIR/cache HOME=$BATS_TEST_TMPDIR/home
    export NPM_CONFIG_USERCONFIG=${NPM_CONFIG_USERCONFIG:-$USERS_HOME/.npmrc}
    export XDG_DATA_HOME=$HOME/data PATH=$BATS_TEST_TMPDIR/work/bin:$PATH
    unset VIRTUAL_ENV AUDITAI_WORKERS
    mkdir -p "$HOME" bin
}
USERS_HOME=$HOME

# solidity FILE PRAGMA LINE...: the lines begin on line 2. An empty PRAGMA leaves line 1 blank.
solidity() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${2:+pragma solidity $2;}" "${@:3}" >"$1"
}

# concludes STATE [PART...]: the one status in $output has that state, and those parts in its reason.
concludes() {
    local part
    holds '[.[] | select(.kind == "status").state] == [$state]' --arg state "$1" || return
    for part in "${@:2}"; do
        contains "$(jq -r 'select(.kind == "status").reason' <<<"${output?}")" "$part" || return
    done
}

# compiled_by VERSION...
compiled_by() {
    holds '[.[].compilers // [] | .[]] | sort == ($all | split(" ") | sort)' --arg all "$*"
}

newest_solc() {
    tail -n 1 "$ROOT/lib/toolchain/solc-releases.tsv" | cut -f 1
}

# Notes each start of solc-js in the file "starts".
watch_node() {
    : >starts
    program bin/node "[[ \$* != *.socket ]] || echo \"\$3\" >>'$PWD/starts'; exec '$REAL_NODE' \"\$@\""
}

# native_solc PATH VERSION [COMMAND]: a native compiler that runs COMMAND, or else really compiles.
native_solc() {
    program "$1" "[ \"\$1\" != --version ] || exec echo 'Version: $2+commit.0a1b2c3d.Linux.g++'
        echo $2 >>'$PWD/native-runs'
        ${3:-SOLC_VERSION=$2 exec '$ROOT/tests/bench/stock/solc' \"\$@\"}"
}

# fake_slither COMMAND: an AUDITAI_TOOLS in which Slither's Python is that shell command.
fake_slither() {
    local name
    name=slither-$(sed -n 's/^slither=//p' "$ROOT/lib/toolchain/versions")
    auditai setup --solc "$(newest_solc)"
    mkdir -p "tools/$name"
    ln -sfn "$AUDITAI_TOOLS/solc-$(newest_solc)" tools/
    program "tools/$name/venv/bin/python" "$1"
    : >"tools/$name/ready"
}

# processes_in FOLDER: those whose working directory is in it.
processes_in() {
    local process
    for process in /proc/[0-9]*; do
        [[ $(readlink "$process/cwd") != "$1"* ]] || echo "${process#/proc/}"
    done 2>/dev/null
}

nothing_runs_in() {
    [ -z "$(processes_in "$1")" ]
}

leaves_nothing() {
    eventually nothing_runs_in "$TMPDIR" && [ -z "$(ls -A "$TMPDIR")" ]
}
