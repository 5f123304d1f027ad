# The options that detect and batch share. Each one goes to the stage that it concerns.
# shellcheck disable=SC2034,SC2154  # the pipelines read these variables, and set $commands

paths=()        # the operands
scope=()        # options for targets
presentation=() # options for report
output=''
method=()       # options that decide what is found, as batch hands them to detect
engines=()      # commands for fan-out
own_engines=() chosen='' strategy=all multi_expert='' cold='' refutes=1 verifies=1

SHARED_HELP='Engines
  --engines LIST         only these: slither,aderyn,rules,mimo,ba,ta,expert1,expert2,triager,rag
  --engine COMMAND       add your own engine; repeatable
  --multi-expert         add both experts and the triager
  --strategy ba|ta|all   broad analysis, targeted analysis, or both (the default)
  --types LIST           the classes for targeted analysis
  --knowledge DIR        add your own Markdown reports; repeatable
  --no-refute            do not try to disprove findings by analysis
  --no-verify            do not have the model check findings
  --dry-run              estimate tokens and cost, and send nothing
  --max-cost DOLLARS     stop spending at this sum
  --timeout SECONDS      for each tool and request; 600 by default
  --max-steps NUMBER     the most steps that the rules follow in one function
  --accept-gaps          name a function past that limit, but call the audit complete
  --no-cache             use no earlier result, and keep none
Scope
  --include GLOB, --exclude GLOB, --remap PREFIX=FOLDER, --solc VERSION,
  --evm-version NAME
Report
  --format FORMAT        text, ndjson, json, markdown, sarif or html
  -o, --output FILE      write the report there
  --fail-on IMPACT       exit 1 if a finding has this impact or more
  --baseline FILE        show and gate on new findings only
  --min-impact IMPACT, --min-confidence NUMBER, --no-ignore, --all'

refuse() {
    printf '%s: %s\n' "${0##*/}" "${1//[[:cntrl:]]/?}" >&2
    exit 2
}

# need PATTERN OPTION VALUE WHAT
need() {
    [[ $3 =~ ^($1)$ ]] || refuse "$2 takes $4, not '$3'"
}

# take_flag OPTION and take_value OPTION VALUE fail on an option that is not theirs.
take_flag() {
    case $1 in
    --no-ignore | --all) presentation+=("$1") && return ;;
    --no-cache) cold=1 && return ;;
    --accept-gaps) export AUDITAI_ACCEPT_GAPS=1 && return ;;
    --multi-expert) multi_expert=1 ;;
    --no-refute) refutes='' ;;
    --no-verify) verifies='' ;;
    --dry-run) export AUDITAI_DRY_RUN=1 ;;
    *) return 1 ;;
    esac
    method+=("$1")
}

take_value() {
    local number='[0-9]+\.?[0-9]*|\.[0-9]+'
    case $1 in
    -o | --output) output=$2 ;;&
    --format | -o | --output | --fail-on | --baseline | --min-impact | --min-confidence)
        presentation+=("$1" "$2") && return
        ;;
    --include | --exclude | --remap | --solc | --evm-version) scope+=("$1" "$2") && return ;;
    --timeout)
        need "$number" "$@" 'a number of seconds'
        export AUDITAI_TIMEOUT=$2 && return
        ;;
    --max-steps)
        need '[1-9][0-9]*' "$@" 'a number from 1'
        export AUDITAI_MAX_STEPS=$2 && return
        ;;
    --max-cost)
        need "$number" "$@" 'a sum in dollars'
        export AUDITAI_MAX_COST=$2 && return
        ;;
    --engines) chosen+=,$2 ;;
    --engine) need '.*[^[:space:]].*' "$@" 'a command' && own_engines+=("$2") ;;
    --strategy) need 'ba|ta|all' "$@" 'ba, ta or all' && strategy=$2 ;;
    --types) export AUDITAI_TYPES=$2 ;;
    --knowledge)
        [ -d "$2" ] || refuse "--knowledge takes a folder, and '$2' is none"
        export AUDITAI_KNOWLEDGE=${AUDITAI_KNOWLEDGE:+$AUDITAI_KNOWLEDGE:}$2
        ;;
    *) return 1 ;;
    esac
    method+=("$1=$2")
}

# The pipeline supplies usage, and own_flag and own_value for the options that only it has.
read_options() {
    while [ $# -gt 0 ]; do
        case $1 in
        --) paths+=("${@:2}") && break ;;
        -h | --help) usage && exit ;;
        --version) exec "$commands/merge" --version ;;
        --*=*) own_value "${1%%=*}" "${1#*=}" || take_value "${1%%=*}" "${1#*=}" || unknown "$1" ;;
        -[oj]?*) own_value "${1:0:2}" "${1:2}" || take_value "${1:0:2}" "${1:2}" || unknown "$1" ;;
        -?*)
            if ! own_flag "$1" && ! take_flag "$1"; then
                [ $# -gt 1 ] || refuse "$1 is no option, or lacks its value; see auditai ${0##*/} --help"
                own_value "$1" "$2" || take_value "$1" "$2" || unknown "$1"
                shift
            fi
            ;;
        *) paths+=("$1") ;;
        esac
        shift
    done
    choose_engines
}

unknown() {
    refuse "$1 is no option; see auditai ${0##*/} --help"
}

choose_engines() {
    local family families list=${chosen:-slither,aderyn,rules,mimo,ba,ta,rag}
    [ -z "$multi_expert" ] || list+=,triager
    [ -z "${AUDITAI_KNOWLEDGE-}" ] || list+=,rag
    IFS=', ' read -ra families <<<"$list"
    for family in "${families[@]}"; do
        case $family in
        slither | aderyn | rules) engines+=("run-$family") ;;
        mimo) engines+=(llm-analyze) ;;
        ba | ta) [[ $strategy != @(all|"$family") ]] || engines+=("llm-$family") ;;
        expert1 | expert2) [[ $list == *triager* ]] || engines+=("llm-expert ${family#expert}") ;;
        triager) engines+=(multi-expert) ;;
        rag) engines+=(rag-query) ;;
        '' | none) ;;
        *) refuse "'$family' is no engine; see auditai ${0##*/} --help" ;;
        esac
    done
    engines+=("${own_engines[@]}")
    [ ${#engines[@]} -gt 0 ] || refuse 'these options leave no engine to run'
}
