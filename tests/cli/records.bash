# Hand-made records and engines, for the tests of the stages and pipelines.

# finding FAMILY TYPE IMPACT LINE [JQ_EDIT], about Bank.sol
finding() {
    jq -cn --arg family "$1" --arg type "$2" --arg impact "$3" --argjson line "$4" \
        '{kind: "finding", target: "Bank.sol", $family, $type, $impact,
          location: {file: "Bank.sol", $line}, description: "\($family) says so"} | '"${5:-.}"
}

# state FAMILY STATE [JQ_EDIT]
state() {
    jq -cn --arg family "$1" --arg state "$2" \
        '{kind: "status", target: "Bank.sol", $family, $state} | '"${3:-.}"
}

write_bank() {
    cat >"${1:-Bank.sol}" <<'END'
pragma solidity ^0.8.0;
contract Bank {
    uint256 total;
    uint256 other;
    function take(uint256 amount) external {
        total -= amount;
        other += amount;
    }
    function take() external {
        total = 0;
    }
}
END
}

# program NAME BODY: an executable in the working directory.
program() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/bash\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# A sound engine, ./good, which reports line 6 of each target.
write_good_engine() {
    program good "jq -c '{kind: \"finding\", target, family: \"good\", type: \"reentrancy\",
        impact: \"high\", location: {file: .files[0], line: 6}, description: \"kept\"},
        {kind: \"status\", target, family: \"good\", state: \"ok\"}'"
}

# Waits up to a minute for a command to succeed.
eventually() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        "$@" && return
        sleep 0.05
    done
    echo "never true: $*" >&2 && return 1
}

# Every process of a test has its TMPDIR, or one inside it, in its environment.
strays() {
    local process
    for process in /proc/[0-9]*; do
        if grep -qzF "AUDITAI_EXEC_PATH=" "$process/environ" &&
            grep -qzF "TMPDIR=$TMPDIR" "$process/environ"; then
            tr '\0' ' ' <"$process/cmdline" && echo
        fi
    done 2>/dev/null
}

is_tidy() {
    [ -z "$(strays)$(ls -A "$TMPDIR")" ]
}

# Starts a command as a shell at a terminal would: in a group of its own, and heeding Ctrl-C.
start() {
    setsid env --default-signal=INT "$@" >out 2>err 3>&- &
    job=$!
}

# Sets $status, $output and $stderr from the command that start began.
# shellcheck disable=SC2034
finish() {
    status=0
    wait "$job" || status=$?
    output=$(<out) stderr=$(<err)
}
