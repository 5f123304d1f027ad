#!/usr/bin/env bats
# Reviewing a change: --since, run-review, and what a baseline shows to be fixed.
# shellcheck disable=SC2016 # jq's variables

load common

setup() {
    common_setup
    export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.org \
        GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.org
}

commit() {
    git add -A && git commit -q --allow-empty -m change
}

# A repository whose Bank has two bugs, and takes its owner from a package that git ignores.
bank() {
    git init -q -b main bank && cd bank || return
    mkdir -p contracts node_modules/owned
    echo node_modules >.gitignore
    echo 'module.exports = {}' >hardhat.config.js
    echo 'pragma solidity ^0.8.20;
        contract Owned {
            address owner = msg.sender;
            modifier onlyOwner() { require(msg.sender == owner); _; }
        }' >node_modules/owned/Owned.sol
    echo 'pragma solidity ^0.8.20;
        import "owned/Owned.sol";
        contract Bank is Owned {
            event Rang();
            function ring() external onlyOwner { emit Rang(); }
            function close() external { selfdestruct(payable(msg.sender)); }
            function run(address code) external { (bool ok,) = code.delegatecall(""); require(ok); }
        }' >contracts/Bank.sol
    commit
}

# One bug is fixed, one stays, and a check goes.
edit_bank() {
    sed -i 's/ring() external onlyOwner/ring() external/; s/close() external/& onlyOwner/' \
        contracts/Bank.sol
}

review() {
    detect --engines rules --format ndjson --fail-on medium "$@"
}

# outcome_is FILE: $output tells of edit_bank, and spells the file so.
outcome_is() {
    holds 'map(select(.location) | [.kind, .known == true, .location.function, .location.file]) | sort
        == [["finding", false, "ring", $file], ["finding", true, "run", $file],
            ["fixed", false, "close", $file]]' --arg file "$1"
}

@test "run-review reports the marked changes of access and storage, and no others" {
    mkdir earlier later
    for name in access storage; do
        sed 's/^+.*//; s/^.//' "$FIXTURES/review/$name.diff" >"earlier/$name.sol"
        sed 's/^-.*//; s/^.//' "$FIXTURES/review/$name.diff" >"later/$name.sol"
    done
    run -0 run-review earlier later
    meets_schema
    diff <(grep -no '// finds: .*' later/* | sed 's|// finds: ||' | sort) \
        <(jq -r 'select(.check) | "\(.location.file):\(.location.line):\(.check)"' <<<"$output" | sort)
    holds 'map(select(.check)) | all(.impact | IN("medium", "high"))'
    holds 'any(.location.contract == "FullGap" and .affects == ["AlsoBehindGap", "BehindGap"])'
    holds 'any(.location.function == "trusted" and (.evidence | length) == 2)'
}

@test "--since tells new from still open and fixed, wherever it is started" {
    bank
    run -0 --separate-stderr review . --since HEAD
    holds 'map(select(.location)) | length == 2 and all(.known)'

    edit_bank
    run -1 --separate-stderr review . --since main
    meets_schema
    outcome_is contracts/Bank.sol
    holds 'any(.check == "widened-access" and .since == $commit)' --arg commit "$(git rev-parse main)"
    lacks "$output" "$TMPDIR"

    run -1 --separate-stderr review "$PWD/contracts/Bank.sol" --since main
    outcome_is "$PWD/contracts/Bank.sol"
    cd .. && ln -s bank link
    run -1 --separate-stderr review link --since main
    outcome_is link/contracts/Bank.sol
    cd bank/contracts
    run -1 --separate-stderr review . --since main
    outcome_is Bank.sol
    [ -z "$(ls "$TMPDIR")" ]
}

@test "--since writes nothing in the repository, and runs none of its programs" {
    bank
    echo '* filter=trap diff=trap export-ignore' >.gitattributes
    commit
    edit_bank
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$BATS_TEST_TMPDIR" >../trap && chmod +x ../trap
    for hook in post-checkout post-index-change reference-transaction; do
        cp ../trap ".git/hooks/$hook"
    done
    for key in core.fsmonitor core.pager filter.trap.smudge filter.trap.clean diff.trap.textconv; do
        git config "$key" "$PWD/../trap"
    done
    before=$(find . -printf '%p %s %T@ %C@\n')

    run -1 --separate-stderr review . --since HEAD
    outcome_is contracts/Bank.sol
    [ "$(find . -printf '%p %s %T@ %C@\n')" = "$before" ]
    [ ! -e "$BATS_TEST_TMPDIR/ran" ]
    git status >/dev/null || true
    [ -e "$BATS_TEST_TMPDIR/ran" ]
}

@test "--since refuses in one sentence what it cannot compare with" {
    refused() {
        run -2 --separate-stderr review "${@:2}"
        [ -z "$output" ] && [ "$(wc -l <<<"${stderr?}")" = 1 ] && contains "$stderr" "$1"
    }
    cp "$SAMPLE" .
    refused 'lies in none' VulnerableBank.sol --since HEAD
    bank
    edit_bank
    commit
    refused "'mian' names no commit" . --since mian
    refused 'names no commit' . --since HEAD~1..HEAD
    refused 'takes a git revision' . --since --output=x
    refused 'not both' . --since HEAD --baseline /dev/null

    git clone -q --depth 1 "file://$PWD" ../shallow
    refused 'git fetch --unshallow' ../shallow --since HEAD~1

    git config uploadpack.allowFilter true
    git clone -q --filter=blob:none "file://$PWD" ../partial
    git -C ../partial config remote.origin.uploadpack "touch '$PWD/ran'; git-upload-pack"
    refused 'partial clone' ../partial --since HEAD~1
    [ ! -e ran ]
}

@test "a new file's findings are new, and those of a removed one are fixed" {
    bank
    git rm -q contracts/Bank.sol
    mkdir -p contracts && cp "$SAMPLE" contracts
    run -1 --separate-stderr review . --since HEAD
    holds 'all(.known | not) and (map(select(.kind == "fixed").location.function) | sort) == ["close", "run"]'
    run -1 --separate-stderr review contracts/VulnerableBank.sol --since HEAD
    holds 'all((.known | not) and .kind != "fixed")'
}

@test "a renamed file keeps its findings, committed or not" {
    bank
    edit_bank
    mkdir contracts/core && mv contracts/Bank.sol contracts/core/Main.sol
    run -1 --separate-stderr review . --since HEAD
    outcome_is contracts/core/Main.sol
    commit
    run -1 --separate-stderr review . --since HEAD~1
    outcome_is contracts/core/Main.sol
}

@test "a submodule is read at the commit that the revision names" {
    git init -q base && echo 'pragma solidity ^0.8.20; contract Base { uint256 a; }' >base/Base.sol
    (cd base && commit)
    git init -q vault && cd vault && mkdir src && touch foundry.toml
    git -c protocol.file.allow=always submodule -q add ../base lib/base
    echo 'pragma solidity ^0.8.20; import "base/Base.sol";
        contract Vault is Base { uint256 public sum; function initialize() external { sum = 1; } }' >src/Vault.sol
    commit
    sed -i 's/uint256 a;/& uint256 b;/' lib/base/Base.sol
    (cd lib/base && commit)

    run -1 --separate-stderr review . --since HEAD
    holds 'any(.check == "storage-layout" and .location.file == "src/Vault.sol")'
}

@test "a revision that does not compile leaves the review incomplete" {
    bank
    echo 'contract {' >>contracts/Bank.sol
    commit
    git checkout -q HEAD~1 contracts
    run -3 --separate-stderr review . --since HEAD
    holds 'any(.family == "review" and .state == "partial" and (.reason | test("\ncontracts/Bank.sol:")))'
    contains "${stderr?}" 'the audit of HEAD is incomplete'
    lacks "$output$stderr" "$TMPDIR"
}

@test "--baseline calls a finding fixed only if an engine that found it has looked again" {
    bank
    cp "$SAMPLE" contracts
    detect . --engines rules -o ../base.ndjson
    edit_bank
    detect . --engines rules -o ../now.ndjson
    fixed_in() {
        report --baseline ../base.ndjson --format ndjson 2>/dev/null |
            jq -r 'select(.kind == "fixed").location.function' | xargs
    }
    [ "$(fixed_in <../now.ndjson)" = close ]
    [ "$(report --baseline ../base.ndjson --format ndjson <../now.ndjson | fixed_in)" = close ]
    [ "$(jq -c 'select(.state).state = "partial"' ../now.ndjson | fixed_in)" = '' ]
    [ "$(jq -c 'select(.state).family = "other"' ../now.ndjson | fixed_in)" = '' ]
    [ "$(jq -c 'select(.id).verified = false' ../now.ndjson | fixed_in)" = close ]
    [ "$(detect contracts/Bank.sol --engines rules --format ndjson | fixed_in)" = close ]
    mkdir ../other && cp node_modules/owned/Owned.sol ../other
    [ "$(cd ../other && detect . --engines rules --format ndjson | fixed_in)" = '' ]
}

@test "--since --prove searches both versions, but proves the work tree alone" {
    bank
    sed -i '/function run/d' contracts/Bank.sol
    commit
    edit_bank
    mkdir ../spies
    for stage in prove run-fuzz; do
        printf '#!/bin/sh\necho %s >>"%s"\nexec "%s" "$@"\n' $stage "$PWD/../calls" \
            "$(auditai --exec-path)/$stage" >../spies/$stage
        chmod +x ../spies/$stage
    done
    AUDITAI_PATH=$PWD/../spies run -1 --separate-stderr detect . --since HEAD --prove --effort 500 \
        --tests ../out --format ndjson --fail-on medium
    holds 'any(.kind == "fixed" and .location.function == "close")'
    [ "$(sort ../calls | xargs)" = 'prove run-fuzz run-fuzz' ]
    [ -z "$(find .. -name '*close*.t.sol')" ]
}

@test "what only the fuzzer finds fails the gate once, and a revision is deployed by its own set-up" {
    git init -q seats && cd seats
    mkdir src test
    touch foundry.toml
    echo 'pragma solidity ^0.8.20;
        contract Seats {
            uint256 taken;
            function book(uint8 count) external { taken += count; require(taken < 9); }
        }' >src/Seats.sol
    echo 'pragma solidity ^0.8.20; import "../src/Seats.sol";
        contract SetUp { Seats public seats = new Seats(); }' >test/SetUp.sol
    commit
    sed -i 's/require/assert/' src/Seats.sol
    local gate=(detect . --since HEAD --prove --setup test/SetUp.sol --effort 500 --format ndjson --fail-on low)
    run -1 --separate-stderr "${gate[@]}"
    holds 'map(select(.check == "failed-assert") | .known == true) == [false]'
    commit
    run -0 --separate-stderr "${gate[@]}"
    holds 'any(.check == "failed-assert" and .known)'
}

@test "a move of storage that was accepted does not excuse the next move of that variable" {
    git init -q fees && cd fees
    printf '%s\n' 'pragma solidity ^0.8.20;' 'contract Fees {' 'uint256 first;' 'uint256 second;' \
        'uint256 fee;' 'function initialize() external {}' '}' >Fees.sol
    commit
    sed -i '/first/d; /second/d' Fees.sol
    run -1 --separate-stderr review . --since HEAD
    decide --decisions d.ndjson "$(jq -r 'select(.type == "storage_layout").id' <<<"$output")" accepted
    run -0 review . --since HEAD --decisions d.ndjson
    sed -i '2a uint256 first;' Fees.sol
    run -1 --separate-stderr review . --since HEAD --decisions d.ndjson
    holds 'any(.type == "storage_layout" and .decision.changed)'
}
