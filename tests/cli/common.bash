# Loaded by every bats file. Each test starts in an empty folder, with the commands on PATH, a
# cache shared within its file, and no LLM endpoint.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export ROOT FIXTURES=$ROOT/tests/fixtures SAMPLE=$ROOT/lib/data/VulnerableBank.sol

common_setup() {
    unset "${!MIMO_@}" "${!AUDITAI_API_@}" "${!AUDITAI_EMBED@}" AUDITAI_MODEL AUDITAI_PATH \
        AUDITAI_DATA NO_COLOR
    PATH=${AUDITAI_TEST_BIN:-$ROOT/bin}:$PATH
    export AUDITAI_CACHE=$BATS_FILE_TMPDIR/cache TMPDIR=$BATS_TEST_TMPDIR/tmp
    mkdir -p "$TMPDIR" "$BATS_TEST_TMPDIR/work"
    cd "$BATS_TEST_TMPDIR/work" || return
}

setup() {
    common_setup
}

# holds FILTER [JQ_OPTION...]: the jq filter is true of the array of records in $output.
holds() {
    jq --exit-status --slurp "${@:2}" "$1" <<<"${output?}" >/dev/null ||
        { printf 'not true: %s\n%s\n' "$1" "${output:0:4000}" >&2 && return 1; }
}

# contains TEXT PART, lacks TEXT PART
contains() {
    [[ $1 == *"$2"* ]] || { printf 'missing: %s\n%s\n' "$2" "${1:0:4000}" >&2 && return 1; }
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'unwanted: %s\n%s\n' "$2" "${1:0:4000}" >&2 && return 1; }
}

# Every record in $output meets the published schema.
meets_schema() {
    "$ROOT/tests/cli/check-schema" "$ROOT/lib/data/stream.schema.json" <<<"${output?}"
}

# within_memory MEGABYTES COMMAND...: AddressSanitizer reserves terabytes, so it has its own limit.
within_memory() (
    if ldd "$(auditai --exec-path)/merge" | grep -q asan; then
        export ASAN_OPTIONS=hard_rss_limit_mb=$(($1 + 500))
    else
        ulimit -v $(($1 * 1024))
    fi
    "${@:2}"
)
