#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # each test has its own $batch

load common
load records

setup() {
    common_setup
    write_good_engine
    export AUDITAI_CACHE=$BATS_TEST_TMPDIR/cache PARALLEL_HOME=$BATS_TEST_TMPDIR/parallel
    # shellcheck disable=SC2016
    names=(A.sol 'B b.sol' 'C'\''"$(touch hit){}.sol' D.sol)
    for name in "${names[@]}"; do write_bank "$name"; done
    # It logs each target that it finishes, and hangs on D.sol while ./block exists.
    # shellcheck disable=SC2016
    program logged 'read -r line
        while [[ $line == *D.sol* && -e block ]]; do touch hanging; sleep 0.1; done
        ./good <<<"$line"; jq -r .target <<<"$line" >>log'
    batch=(auditai batch --format ndjson --engines none --no-refute --engine ./logged)
}

teardown() {
    [ ! -e sshd.pid ] || kill "$(<sshd.pid)"
}

each_was_audited_once() {
    holds 'map(select(.description == "kept").target) | length == 4 and (unique | length) == 4'
    [ "$(sort log)" = "$(printf '%s\n' "${names[@]}" | sort)" ]
}

@test "paths come as arguments, as lines, or separated by NUL" {
    run -0 --separate-stderr "${batch[@]}" -j2 "${names[@]}" A.sol
    meets_schema
    each_was_audited_once
    expected=$output
    [ "$(printf '%s\n' "${names[@]}" | "${batch[@]}")" = "$expected" ]
    [ "$(printf '%s\r\n\r\n' "${names[@]}" | "${batch[@]}" --jobs=1)" = "$expected" ]
    [ "$(printf '%s\0' "${names[@]}" | "${batch[@]}")" = "$expected" ]
    [ ! -e hit ]
    eventually is_tidy
}

@test "cold or warm, a batch finds exactly what detect finds, and notices an edit" {
    cp "$SAMPLE" Sample.sol
    auditai detect --no-cache --format ndjson Sample.sol A.sol >expected
    auditai batch --format ndjson Sample.sol A.sol >cold
    auditai batch --format ndjson Sample.sol A.sol | cmp - cold
    diff <(sort cold) <(sort expected)
    cp "$SAMPLE" A.sol
    run -1 --separate-stderr auditai batch --fail-on high --format ndjson Sample.sol A.sol
    holds 'any(.target == "A.sol" and .type == "oracle_manipulation")'
    eventually is_tidy
}

@test "one bad contract does not stop the rest" {
    echo 'contract {' >Broken.sol
    run -3 --separate-stderr auditai batch --engines rules --format ndjson Broken.sol missing.sol A.sol
    holds 'map(select(.state == "failed").target) | unique == ["Broken.sol", "missing.sol"]'
    holds 'any(.target == "A.sol" and .family == "rules" and .state == "ok")'
}

@test "nothing to audit is an error" {
    run -2 auditai batch </dev/null
    run -2 auditai batch missing.sol
    run -2 auditai batch --jobs none A.sol
}

stop_at_the_last() {
    touch block
    start "${batch[@]}" --jobs 1 "${names[@]}"
    eventually test -e hanging
    eventually journal_holds 3
    kill -s "$1" -- "$2${job?}"
    finish
}

journal_holds() {
    [ "$(find "$AUDITAI_CACHE/batch" -type f | wc -l)" -eq "$1" ]
}

no_strays() {
    [ -z "$(strays)" ]
}

resume() {
    eventually no_strays
    rm block
    run -0 --separate-stderr "${batch[@]}" --resume "${names[@]}"
    each_was_audited_once
}

@test "--resume after kill -9 loses nothing and does nothing twice" {
    stop_at_the_last KILL ''
    resume
}

@test "--resume after kill -9 of the whole group" {
    stop_at_the_last KILL -
    resume
}

@test "Ctrl-C reports what is done, tidies up, and can be resumed" {
    stop_at_the_last INT -
    [ "$status" -eq 130 ]
    contains "${stderr?}" --resume
    holds '(map(select(.description == "kept")) | length) == 3 and
        any(.target == "D.sol" and .state == "failed")'
    eventually is_tidy
    resume
}

@test "--resume audits again what was edited; without it, a user's engine runs on all" {
    "${batch[@]}" "${names[@]}"
    rm log
    echo '// edited' >>D.sol
    "${batch[@]}" --resume "${names[@]}"
    [ "$(<log)" = D.sol ]
    rm log
    run -0 "${batch[@]}" "${names[@]}"
    each_was_audited_once
}

# is_audited_again COUNT [OPTION...]: resuming a batch of A.sol runs so many jobs.
is_audited_again() {
    run -0 --separate-stderr "${batch[@]}" --resume "${@:2}" A.sol
    contains "${stderr?}" "with $1 left"
}

@test "a source, import or project file that is edited during a batch is never replayed" {
    mkdir src
    echo '[profile.default]' >foundry.toml
    write_bank src/Base.sol
    echo 'import "./Base.sol"; contract Main is Bank {}' >src/Main.sol
    program edit "[ ! -e victim ] || { cp -p \"\$(<victim)\" saved; echo >>\"\$(<victim)\"
        [ ! -e undo ] || cp -p saved \"\$(<victim)\"; }; ./good"
    for victim in src/Main.sol src/Base.sol foundry.toml; do
        echo "$victim" >victim
        run -3 --separate-stderr "${batch[@]}" --engine ./edit src/Main.sol
        holds 'any(.description == "kept") and any(.reason // "" | contains("changed while"))'
        cp -p saved "$victim"
        touch undo
    done
    rm victim
    run -0 --separate-stderr "${batch[@]}" --engine ./edit --resume src/Main.sol
    contains "$stderr" 'with 1 left'
}

@test "--resume audits again when a variable, an option or one of the user's files has changed" {
    mkdir data stages notes
    export AUDITAI_DATA=data AUDITAI_PATH=stages
    echo one >rules.txt
    batch+=(--knowledge notes --engine "cat 'rules.txt' >>seen; ./good")
    is_audited_again 1
    AUDITAI_CACHE_LIMIT=9 is_audited_again 0 --timeout 99 --all
    for file in data/x stages/x notes/x.md rules.txt logged; do
        echo '#' >>"$file"
        is_audited_again 1
    done
    AUDITAI_DATA=notes is_audited_again 1
    AUDITAI_MINE=1 is_audited_again 1
    is_audited_again 1 --accept-gaps
    is_audited_again 1 --max-steps 5000
    AUDITAI_MAX_STEPS=5000 is_audited_again 0
}

@test "--resume works with an engine that names its stdin, and with a detect that has a gate" {
    is_audited_again 1 --engine 'cat /dev/stdin | ./good'
    is_audited_again 0 --engine 'cat /dev/stdin | ./good'
    # shellcheck disable=SC2016
    program mine/detect 'exec "$AUDITAI_EXEC_PATH/detect" --fail-on high "$@"'
    AUDITAI_PATH=mine is_audited_again 1
    AUDITAI_PATH=mine is_audited_again 0
}

@test "a result is not kept if the user's data changed while it was made" {
    mkdir data
    echo one >data/x
    program edit '[ -e edited ] || echo two >data/x; touch edited; ./good'
    AUDITAI_DATA=data is_audited_again 1 --engine ./edit
    contains "$stderr" 'no further result is kept'
    echo one >data/x
    AUDITAI_DATA=data is_audited_again 1 --engine ./edit
}

@test "batch-plan and batch-job work in a user's own pipe, and fill the journal" {
    mkdir plan journal
    plan=(auditai batch-plan --folder plan --journal journal)
    for _ in 1 2; do
        output=$(auditai targets "${names[@]}" |
            "${plan[@]}" --reuse -- --engines none --no-refute --engine ./logged |
            xargs -rn1 auditai batch-job | "${plan[@]}" --collect)
        each_was_audited_once
    done
}

@test "--no-cache leaves the journal alone, and a running batch does not depend on it" {
    touch block
    start "${batch[@]}" --jobs 1 A.sol D.sol
    eventually test -e hanging
    eventually journal_holds 1
    before=$(find "$AUDITAI_CACHE" -printf '%p %C@\n')
    run -0 "${batch[@]}" --no-cache A.sol 'B b.sol'
    [ "$(find "$AUDITAI_CACHE" -printf '%p %C@\n')" = "$before" ]
    auditai cache clear
    rm block
    finish
    [ "$status" -eq 0 ]
    holds 'map(select(.description == "kept").target) == ["A.sol", "D.sol"]'
}

@test "a terminal gets a progress bar with the time left" {
    run -0 script -qec "stty cols 80; ${batch[*]} -o out A.sol D.sol" /dev/null
    [[ $output =~ [0-9]+%\ [0-9]:[0-9]=[0-9]+s ]]
}

# An sshd on loopback, whose sessions start in an empty home. ./ssh logs in to it.
start_sshd() {
    local port=$((20000 + RANDOM % 10000)) remote=$BATS_TEST_TMPDIR/remote
    mkdir -p "$remote/tmp"
    [ "$EUID" -ne 0 ] || mkdir -p /run/sshd
    ssh-keygen -qt ed25519 -N '' -f host_key
    ssh-keygen -qt ed25519 -N '' -f user_key
    program bin/rsync 'exit 1'
    PATH=$PWD/bin:$PATH
    program session "cd '$remote'; export HOME='$remote' TMPDIR='$remote/tmp' PATH='$PATH' \
        AUDITAI_TOOLS='${AUDITAI_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/auditai}'
        exec sh -c \"\$SSH_ORIGINAL_COMMAND\""
    /usr/sbin/sshd -f /dev/null -h "$PWD/host_key" -o "ListenAddress=127.0.0.1:$port" \
        -o "PidFile=$PWD/sshd.pid" -o "AuthorizedKeysFile=$PWD/user_key.pub" -o StrictModes=no \
        -o "ForceCommand=$PWD/session" 3>&-
    echo "[127.0.0.1]:$port $(<host_key.pub)" >known_hosts
    program ssh "exec ssh -F /dev/null -p $port -i '$PWD/user_key' -o BatchMode=yes \
        -o 'UserKnownHostsFile=$PWD/known_hosts' \"\$@\""
    eventually ./ssh 127.0.0.1 true
}

@test "--sshlogin sends a host the files it needs, and gives the local result" {
    start_sshd
    mkdir -p project/{src,store/base,node_modules}
    ln -s ../store/base project/node_modules/base
    echo '{}' >project/package.json
    write_bank project/store/base/Base.sol
    sed 's|^pragma.*|& import "base/Base.sol";|' "$SAMPLE" >project/src/Main.sol
    jq -n --rawfile content "$SAMPLE" '{language: "Solidity", sources: {"S.sol": {$content}}}' >in.json
    paths=(project "$PWD/project/src/Main.sol" "${names[2]}" in.json)

    auditai detect --engines rules,slither --format ndjson "${paths[@]}" >expected
    auditai batch --engines rules,slither --format ndjson --sshlogin "2/$PWD/ssh 127.0.0.1" "${paths[@]}" >actual
    diff <(sort actual) <(sort expected)
    [ -n "$(ls "$BATS_TEST_TMPDIR/remote/.cache/auditai/entries")" ]
    [ -z "$(ls -A "$BATS_TEST_TMPDIR/remote/tmp")" ]
    run -1 grep -rl --exclude-dir .cache VulnerableBank "$BATS_TEST_TMPDIR/remote"
}

@test "a host that cannot be reached leaves the batch incomplete" {
    program ssh 'exit 255'
    run -3 "${batch[@]}" --sshlogin "1/$PWD/ssh 127.0.0.1" A.sol
    contains "$output" 'was not audited'
}

# fake_host NAME [COMMAND]: ./NAME is an ssh that runs COMMAND, and then its session in an empty home.
fake_host() {
    mkdir "$1.home"
    program "$1" "${2-}
        cd '$PWD/$1.home' && shift 2 && exec env -i HOME=\"\$PWD\" PATH='$PATH' sh -c \"\$*\""
}

@test "the jobs of a host that is dead, or dies, go to the others, and ':' stays in this folder" {
    fake_host dead 'exit 255'
    fake_host dying '[ ! -e probed ] || exit 255; touch probed'
    run -0 --separate-stderr "${batch[@]}" -S "2/$PWD/dead one,2/$PWD/dying two" -S 1/: "${names[@]}"
    each_was_audited_once
    contains "$stderr" "leaving out $PWD/dead one"
    lacks "$stderr" dying
    eventually is_tidy
}

@test "dead hosts cost no job when they are in a group or a file, or follow a space" {
    fake_host dead "echo >>'$PWD/calls'; exit 255"
    run -0 "${batch[@]}" -S "@all/1/$PWD/dead one, 1/$PWD/dead two, 1/:, " A.sol D.sol
    [ "$(wc -l <calls)" -eq 2 ]
    mkdir -p "$PARALLEL_HOME"
    printf '1/%s\n' "$PWD/dead "{one,two,three} : >"$PARALLEL_HOME/sshloginfile"
    run -0 "${batch[@]}" -S .. A.sol D.sol
}

@test "the rules' limits and --no-cache reach another host, and keys do not" {
    fake_host far
    program tell "env >'$PWD/told'; '$PWD/good'"
    AUDITAI_ACCEPT_GAPS=1 AUDITAI_EMBED_KEY=secret run -0 auditai batch --engines none --no-refute \
        --engine "$PWD/tell" --max-steps 77 --no-cache -S "1/$PWD/far away" A.sol
    grep -x "HOME=$PWD/far.home" told
    grep -x AUDITAI_MAX_STEPS=77 told
    grep -x AUDITAI_ACCEPT_GAPS=1 told
    lacks "$(<told)" secret
    [ ! -e far.home/.cache ]
}
