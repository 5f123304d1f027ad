#!/usr/bin/env bats
# Each contract in fixtures/rules marks the lines to be reported with "// finds: CHECK...". The
# checks that a file names must report those lines and no others.

load common

expected() {
    grep -Hn '// finds:' "$@" |
        awk '{ split($0, at, ":"); sub(/.*\/\/ finds: */, ""); for (i = 1; i <= NF; i++) print at[1], at[2], $i }' |
        sort
}

# Reads a stream; $1 is a file of what `expected` printed.
reported() {
    jq -r 'select(.kind == "finding") | "\(.location.file) \(.location.line) \(.check)"' |
        awk 'NR == FNR { named[$1 " " $3]; next } ($1 " " $3) in named' "$1" - | sort
}

@test "each rule reports its vulnerable contracts, and not its safe ones" {
    cp "$FIXTURES"/rules/*.sol .
    expected ./*.sol | sed 's|^\./||' >expected
    run -0 --separate-stderr run-rules *.sol
    reported expected <<<"$output" | diff expected -
    meets_schema
    holds 'map(select(.kind == "finding")) | all(.evidence | length >= 2)'
}
