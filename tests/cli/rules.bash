# For the tests of fixtures/rules. There NAME.sol and NAME.VARIANT.sol belong to the rule NAME, and
# a file whose name begins with a capital is shared. A line on which anything is to be reported ends
# in "// finds: CHECK...", which lists the checks of every rule, not only those of the file's own.

rule_names() {
    grep -rhoP '^void rule_\K\w+' "$ROOT/lib/analysis/rules" | sort
}

# marks FILE...: prints "FILE LINE CHECK" for each finding that is expected.
marks() {
    awk 'sub(/.*\/\/ finds:/, "") { for (i = 1; i <= NF; i++) print FILENAME, FNR, $i }' "$@"
}

analyse_fixtures() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    export ANALYSED=$PWD
    cp "$FIXTURES"/rules/*.sol .
    run-rules . >stream
    jq -r 'select(.kind == "finding") | "\(.location.file) \(.location.line) \(.check)"' stream >found
}

findings_are_well_formed() {
    run -0 cat "$ANALYSED/stream"
    meets_schema
    holds 'map(select(.kind == "status").state) | unique == ["ok"]'
    holds 'map(select(.kind == "finding")) | all(.evidence | length >= 2)'
}

# findings_match_marks GLOB: in the difference, "<" is a missed bug and ">" a finding with no mark.
findings_match_marks() {
    local files
    cd "$ANALYSED" || return
    mapfile -t files < <(compgen -G "$1")
    [ "${#files[@]}" -gt 0 ] || { echo "no fixture matches $1" >&2 && return 1; }
    [ -n "$(marks "${files[@]}")" ] || { echo "no line of $1 has a mark" >&2 && return 1; }
    diff <(marks "${files[@]}" | sort) <(grep "${files[@]/#/-e^}" found | sort)
}
