# Shared by the scripts that measure labelled sets. They set `here`, and run with no LLM.
# shellcheck disable=SC2154,SC2034 # the scripts set `here` and use `streams`
PATH=$here/../../bin:$PATH
unset "${!MIMO_@}" "${!AUDITAI_API_@}" "${!AUDITAI_EMBED@}" AUDITAI_PATH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
streams=${STREAMS:-$work}

# The paths to audit, each with the folder that its imports start from. A case without an entry is
# a whole project.
cases() {
    [ -f "$1/cases.ndjson" ] || { printf '%s\t%s\n' "$1" "$1" && return; }
    jq -r --arg set "$1" '[.entry // .case, .case // "."] | map("\($set)/\(.)") | @tsv' "$1/cases.ndjson"
}

# An engine that fails on a case has found nothing there, and the table counts the failure.
incomplete_too() { "$@" || [ $? -eq 3 ]; }

figures() {
    incomplete_too auditai evaluate --labels "$1" --format ndjson | jq -s .
}
