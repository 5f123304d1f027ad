# Bash completion for auditai. Options come from each command's --help, so they cannot go stale.

_auditai_words() {
    local file
    case $COMP_CWORD:$2 in
    1:*)
        for file in "$("$1" --exec-path)"/*; do
            [[ ${file##*/} == @(auditai|*.*) ]] || echo "${file##*/}"
        done
        echo --exec-path --help --version
        ;;
    *:--format) echo text ndjson json markdown sarif html ;;
    *:--fail-on | *:--min-impact) echo critical high medium low informational ;;
    *:--strategy) echo ba ta all ;;
    *:--evm-version)
        echo homestead tangerineWhistle spuriousDragon byzantium constantinople petersburg \
            istanbul berlin london paris shanghai cancun prague osaka
        ;;
    *:--engines) echo slither aderyn rules mimo ba ta expert1 expert2 triager rag none ;;
    2:cache) echo size path clear ;;
    *) [[ $3 != -* ]] || "$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' ;;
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
