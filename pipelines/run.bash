# What detect and batch do around their pipes: folders, signals and the exit code.
# shellcheck disable=SC2154  # options.bash and the pipeline set the rest

scratch='' interruption='' unusable=''

# Makes $scratch, a folder that lasts as long as this run.
make_scratch() {
    [ -z "$scratch" ] || return 0
    scratch=$(mktemp -d -t auditai-XXXXXX 2>/dev/null) ||
        { echo "${0##*/}: cannot make a folder in ${TMPDIR:-/tmp}; set TMPDIR" >&2 && exit 3; }
    trap 'rm -rf "$scratch"' EXIT
}

# The folders of AUDITAI_PATH come first. An empty entry would mean the audited project.
put_commands_on_path() {
    local shadows=:${AUDITAI_PATH-}:
    while [[ $shadows == *::* ]]; do shadows=${shadows//::/:}; done
    PATH=${shadows#:}$commands:$PATH
}

# A wrong option should be refused now, not after the audit.
check_options() {
    local path
    for path in "${paths[@]}"; do
        [[ ! $path -ef $output ]] || refuse "will not write the report over what is audited: $path"
    done
    [[ -z ${AUDITAI_API_KEY-}${AUDITAI_API_BASE-}${MIMO_API_KEY-}${MIMO_API_BASE-} ]] ||
        [[ -z $verifies && ${engines[*]} != *@(llm-|multi-expert)* ]] ||
        "$commands/verify" --check || exit
    [ -z "${AUDITAI_TYPES-}" ] || "$commands/llm-ta" </dev/null || exit
    [ ${#scope[@]} -eq 0 ] || "$commands/targets" --check "${scope[@]}" || exit
    hash report
    [[ ${#presentation[@]} -eq 0 || ${BASH_CMDS[report]} != "$commands/report" ]] ||
        report --check "${presentation[@]}" </dev/null || exit
}

# The engines meet in the cache, so a run that may not use the real one gets its own.
choose_cache() {
    cache=${AUDITAI_CACHE:-${XDG_CACHE_HOME:-${HOME-}/.cache}/auditai}
    if [ -z "$cold" ]; then
        [ -w "$cache" ] || (umask 077 && mkdir -p -- "$cache" 2>/dev/null)
        [ ! -w "$cache" ] || return 0
        echo "${0##*/}: going on without the cache, since $cache cannot be written" >&2
    fi
    make_scratch
    export AUDITAI_CACHE=$scratch/cache
}

# All the processes of a run draw on one budget.
open_ledger() {
    [[ -n ${AUDITAI_MAX_COST-} && -z ${AUDITAI_LEDGER-} ]] || return 0
    make_scratch
    export AUDITAI_LEDGER=$scratch/ledger
}

# The first signal asks the stages to hand over what they have. A second one does not wait.
interrupt() {
    if [ -z "$interruption" ]; then pkill -TERM -P $$; else pkill -KILL -P $$; fi
    interruption=$1
}

prepare() {
    put_commands_on_path
    check_options
    trap 'interrupt INT' INT
    trap 'interrupt TERM' TERM
    trap 'interrupt HUP' HUP
    choose_cache
    open_ledger
    export AUDITAI_FAN_OUT=1 # the report names each failure, so the stages need not
}

# Dying of the signal, rather than exiting, stops a loop or xargs that runs us.
stop_if_interrupted() {
    [ -n "$interruption" ] || return 0
    echo "${0##*/}: interrupted, so the audit is incomplete${resume_advice-}" >&2
    [ -z "$scratch" ] || rm -rf "$scratch"
    trap - "$interruption"
    kill -s "$interruption" $$
}

# The report outlives an interruption, to show what was found before it.
last_word() {
    trap '' INT TERM HUP
    exec report "${presentation[@]}"
}

# Waits for the background job, and sets $code to that of its last command. After a signal, the
# job has ten seconds to report.
await() {
    local tenths
    if [ -z "$interruption" ]; then wait $!; else pkill -TERM -P $$; fi
    code=$?
    for ((tenths = 0; tenths < 100; tenths++)); do
        [ -n "$interruption" ] && kill -0 $! || return 0
        sleep 0.1
    done
    pkill -KILL -P $$
} 2>/dev/null

conclude() {
    if [[ $code -gt 3 && $code -ne 141 ]]; then
        echo "${0##*/}: report died with code $code, so the audit is incomplete" >&2
        exit 3
    fi
    [ -z "$unusable" ] || exit 2
    exit "$code"
}
