# Shared by the rows on the static engines. They run in an empty folder, with no LLM.
set -eu -o pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
[ -z "${CONTRACTS-}" ] || CONTRACTS=$(realpath "$CONTRACTS")
cd "$work"
export PATH=$root/bin:$PATH AUDITAI_CACHE=$work/cache STOCK=$root/tests/bench/stock/slither

# median RUNS COMMAND [OPTION...]: in seconds, by hyperfine.
median() {
    hyperfine --runs "${RUNS:-$1}" --style none --export-json times "${@:2}" >&2
    jq '.results[0].median' times
}

# cold RUNS COMMAND: the same from an empty cache.
cold() {
    median "$@" --prepare "rm -rf '$AUDITAI_CACHE'"
}

# row WORK AGAINST NUMERATOR DENOMINATOR UNIT TARGET
row() {
    printf '%s\t%s\t%.2f%s (%.2f s : %.2f s)\t%s\n' "$1" "$2" "$(jq -n "$3 / $4")" "$5" "$3" "$4" "$6"
}

# Prints "VERSION<TAB>PATH" for each path, and so fetches the compilers before any timing.
compilers_of() {
    run-aderyn "$@" | jq -r 'select(.kind == "status") | [.compilers[0], .target] | @tsv'
}

# same_findings FILE FILE
same_findings() {
    grep -q '"kind":"finding"' "$1"
    cmp <(grep '"kind":"finding"' "$1" | sort) <(grep '"kind":"finding"' "$2" | sort)
}
