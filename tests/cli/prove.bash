# For the tests that run code. A fixture's bug is marked "// TYPE; fixed: LINE".

# marked FILE: a finding for each mark, which it describes by the contract's name.
marked() {
    awk '$1 == "contract" { name = $2 }
        match($0, /\/\/ [a-z_]+; fixed: /) { print NR, substr($0, RSTART + 3, RLENGTH - 12), name }' "$1" |
        jq -Rc --arg file "$1" 'split(" ") | {kind: "finding", target: $file, family: "mine",
            type: .[1], impact: "high", description: .[2], location: {file: $file, line: (.[0] | tonumber)}}'
}

# fix FILE: replaces each marked line by its fix.
fix() {
    sed -i -E 's|^.* // [a-z_]+; fixed: ||' "$1"
}

# proves FILTER [JQ_OPTION...]: the jq filter is true of the proofs in $output, by description.
proves() {
    output=$(jq -sc 'map(select(.kind == "finding") | {(.description): (.proof | del(.test_source))})
        | add' <<<"${output?}") holds ".[0] | $1" "${@:2}"
}

# replays FOLDER COUNT STATUS: forge runs so many tests, and each has that status. One that fails
# does so with the harm that a finding in $output names for it.
replays() {
    local results harms
    results=$("$ROOT/tests/cli/replay" "$1")
    harms=$(jq -r '.proof | select(.test) | ["Failure", (.test | sub(".*/"; "")), .harm] | @tsv' <<<"${output?}")
    [ "$(grep -c "^$3" <<<"$results") $(wc -l <<<"$results")" = "$2 $2" ] || { echo "$results" && false; }
    [ "$3" = Success ] || diff <(sort -u <<<"$harms") <(sort <<<"$results")
}
