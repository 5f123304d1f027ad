# Bash completion for auditai. Options come from each command's --help, so they cannot go stale.

# The checks of the family that the command line names, or else of all. The list indents them.
_auditai_checks() {
    local family families=(rules fuzz slither aderyn)
    [[ ! ${COMP_WORDS[*]} =~ --family[\ =]+([a-z]+) ]] || families=("${BASH_REMATCH[1]}")
    for family in "${families[@]}"; do
        "$1" explain --family "$family" 2>/dev/null
    done | sed -nE 's/^  ([[:alnum:]_-]+) .*/\1/p' | sort -u
}

_auditai_words() {
    local file
    case $COMP_CWORD:$2 in
    1:*)
        for file in "$("$1" --exec-path)"/*; do
            [[ ${file##*/} == @(auditai|*.*) ]] || echo "${file##*/}"
        done
        echo --exec-path --help --version
        ;;
    *:--format)
        [ "${COMP_WORDS[1]}" != map ] || { echo text markdown html dot ndjson && return; }
        echo text json markdown
        [ "${COMP_WORDS[1]}" = explain ] || echo ndjson sarif html csv summary
        ;;
    *:--view) echo contracts roles entries storage functions calls inheritance files all ;;
    *:--fail-on | *:--min-impact | *:--impact) echo critical high medium low informational ;;
    *:--strategy) echo ba ta all ;;
    *:--evm-version)
        echo homestead tangerineWhistle spuriousDragon byzantium constantinople petersburg \
            istanbul berlin london paris shanghai cancun prague osaka
        ;;
    *:--engines) echo slither aderyn rules fuzz mimo ba ta invariants expert1 expert2 triager rag none ;;
    *:--family) echo rules fuzz slither aderyn ;;
    2:cache) echo size path clear ;;
    *)
        if [[ $3 == -* ]]; then
            "$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+'
        elif [ "${COMP_WORDS[1]}" = explain ]; then
            _auditai_checks "$1"
        fi
        ;;
    esac
}

_auditai() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} listed=''
    # Bash splits --format=js into three words.
    [ "$word" != = ] || word=''
    [ "$before" != = ] || before=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $before != --engines || $word != *,* ]] || listed=${word%,*},
    mapfile -t COMPREPLY < <(
        compgen -P "$listed" -W "$(_auditai_words "${COMP_WORDS[0]}" "$before" "$word")" -- "${word#"$listed"}"
    )
}

complete -o default -F _auditai auditai
