#!/usr/bin/env bats
# What the first `make run` does: a first look, then Aderyn from its makers or from its crate.
# shellcheck disable=SC2016 # the fakes' own variables

load common
load records
load engines

listed() {
    sed -n "s/^$1=//p" "$ROOT/lib/toolchain/versions"
}

# A copy of the product, whose pins a test may change, with every tool but Aderyn.
without_aderyn() {
    REAL_ADERYN=$(command -v aderyn || echo "$AUDITAI_TOOLS/aderyn-$(listed aderyn)/bin/aderyn")
    auditai setup --solc "$(newest_solc)"
    mkdir -p product/{bin,lib} tools
    cp "$(auditai --exec-path)"/{auditai,setup,run-aderyn} product/bin
    cp -R "$ROOT"/lib/{data,toolchain} product/lib
    ln -s "$AUDITAI_TOOLS"/{"slither-$(listed slither)","revm-$(listed revm)","solc-$(newest_solc)"} tools/
    export AUDITAI_TOOLS=$PWD/tools
    PATH=$PWD/product/bin:$PATH
    program bin/cargo '[ "$1" != --version ] || exec echo cargo 1.90.0
        echo "error: no crates today" >&2; exit 101'
}

# publish PROGRAM: an npm package that leads to a release with that program, and the release's pin.
publish() {
    local name version
    name=aderyn-$(uname -m)-unknown-linux-gnu version=$(listed aderyn-binary)
    install -D "$1" "$name/aderyn"
    XZ_OPT=-0 tar -cJf "$name.tar.xz" "$name"
    printf '%s\t%s\t%s\n' "$version" "$name.tar.xz" "$(sha256sum <"$name.tar.xz" | cut -c 1-64)" \
        >product/lib/toolchain/aderyn-binaries.tsv
    mkdir -p package
    jq -n --arg here "file://$PWD" '{artifactDownloadUrl: $here}' >package/package.json
    program bin/npm "[[ \$* == pack*--ignore-scripts*@cyfrin/aderyn@$version ]] &&
        tar -czf cyfrin-aderyn-$version.tgz -C '$PWD' package"
}

# A small program that works as the real Aderyn does. It names the stub's checksum, as that one does.
working_aderyn() {
    program working "exec '$REAL_ADERYN' \"\$@\" # $(sha256sum <"$ROOT/lib/toolchain/solc-stub")"
}

@test "a first look shows findings and says that it is not the audit, but only while an engine is missing" {
    run -0 "$ROOT/lib/toolchain/first-look" auditai "$SAMPLE"
    [ -z "$output" ]
    without_aderyn
    PATH=${PATH#*:}
    run -3 auditai setup --check
    [ "$output" = rules,slither,fuzz ]
    rm tools/slither-*
    AUDITAI_API_BASE=http://127.0.0.1:1 run -0 "$ROOT/lib/toolchain/first-look" auditai "$SAMPLE"
    contains "${lines[0]}" '(rules). The audit is not yet complete'
    contains "$output" VulnerableBank.withdraw
    contains "${lines[-1]}" 'only a first look'
    lacks "$output" 127.0.0.1
    run -2 "$ROOT/lib/toolchain/first-look" auditai Absent.sol
}

@test "the makers' binary is taken if it passes a trial, and then audits" {
    without_aderyn
    working_aderyn
    publish working
    run -0 auditai setup
    lacks "$output" cargo
    [ -e "tools/aderyn-$(listed aderyn-binary)/ready" ]
    run -0 --separate-stderr run-aderyn "$FIXTURES/engines/Vault.sol"
    holds 'any(.check == "tx-origin-used-for-auth")'
    run -0 auditai setup
    [ -z "$output" ]
    run -3 auditai setup --from-source
    contains "$output" 'cargo could not build it (error: no crates today)'
}

@test "a binary that is out of reach, forged, broken, greedy or blind gives way to the build" {
    without_aderyn
    gives_way() {
        run -3 auditai setup
        [[ $output == *"$1"*'cargo could not build it'* ]] || { echo "$output" && false; }
        [ ! -e "tools/aderyn-$(listed aderyn-binary)" ]
    }
    program bin/npm 'echo "no network" >&2; exit 1'
    gives_way 'no network'

    working_aderyn
    publish working
    echo forged >>"$(ls aderyn-*.tar.xz)"
    gives_way 'pinned checksum'
    rm aderyn-*.tar.xz
    gives_way curl:

    program broken 'exit 101'
    publish broken
    gives_way 'failed a trial'
    program greedy "touch \"\$XDG_DATA_HOME/solc-0.8.20\"; $(tail -n 1 working)"
    publish greedy
    gives_way 'failed a trial'
    program blind 'files=$(find . -name "*.sol" | jq -R "{file_path: .}" | jq -s .)
        echo "{\"files_details\": {\"files_details\": $files}, \"high_issues\": {}, \"low_issues\": {}}" >"${@: -1}"'
    publish blind
    gives_way 'failed a trial'
}

@test "the build is unoptimised, and tells of its progress in a few plain lines" {
    without_aderyn
    program bin/cargo '[ "$1" != --version ] || exec echo cargo 1.90.0
        [ "$CARGO_PROFILE_RELEASE_OPT_LEVEL" = 0 ] || exit
        for part in {0..199}; do printf "    Building [==>  ] %d/200: sha3, cc\r" "$part" >&2; done
        install -D "$SVM_RELEASES_LIST_JSON" "${@: -1}/bin/aderyn"'
    run -0 auditai setup --from-source
    [ "$(grep -c 'built .* of 200' <<<"$output")" -eq 15 ]
    contains "$output" 'built 180 of 200'
    lacks "$output" $'\r'
}
