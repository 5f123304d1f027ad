# Shared by the tests of report. Each starts beside Vault.sol and audit.ndjson, its finished audit.

export FORMATS='text ndjson json markdown sarif html csv summary'

setup() {
    common_setup
    cp "$FIXTURES"/report/{Vault.sol,audit.ndjson} .
}

# finding TYPE IMPACT LINE [FAMILY [FILE]]: the least that a user's engine may write.
finding() {
    jq -nc --arg type "$1" --arg impact "$2" --argjson line "$3" --arg family "${4:-mine}" \
        --arg file "${5:-Vault.sol}" '{kind: "finding", target: "Vault.sol", $family, $type,
            $impact, location: {$file, $line}, description: "my words"}'
}

# ended STATE [FAMILY [TARGET]]
ended() {
    printf '{"kind":"status","target":"%s","family":"%s","state":"%s","reason":"my reason"}\n' \
        "${3:-Vault.sol}" "${2:-mine}" "$1"
}

# Writes hostile.ndjson, in which every string that a report shows, and the source, tries to be
# markup, a link or a terminal escape.
hostile_audit() {
    local attack=$'</code></pre></script><img src=x onerror=alert(1)>\'" autofocus \e[2J\e]0;x\a'
    attack+=$'\xc2\x9b\xe2\x80\xae [link](https://x.invalid) ![i](x) www.x.invalid | ``` {0} **b** %s%n'
    printf 'contract C {\n// %s\n```\n}\n' "$attack" >'<b>|x.sol'
    jq -nc --arg a "$attack"$'\n# heading\n::error::x\n' '"<b>|x.sol" as $file |
        {kind: "finding", target: $file, family: $a, type: $a, impact: "high", description: $a,
         location: {$file, line: 2, contract: $a, function: $a}, recommendation: $a, swc: $a,
         families: [$a], verification_reason: $a, rag_sources: [{id: $a, title: $a}],
         evidence: [{file: $a, line: 1, note: $a}],
         sources: [{family: $a, check: $a, line: (2, 3), description: $a}]} |
        ., .impact = "low", .verified = false, .location.file = $a, .description = "1. \($a)",
        {kind: "status", target: $a, family: $a, state: ("failed", "skipped"), reason: $a},
        {kind: "status", target: $file, family: $a, state: "skipped", reason: $a}' >hostile.ndjson
}

# Prints audit.ndjson as it would be after --prove, with its medium finding reproduced.
reproduced_audit() {
    # shellcheck disable=SC2016 # the backquotes are the test's
    jq -c 'if .id == "a3" then .proof = {
        state: "reproduced", harm: "the attacker gains 10 ether", assumes: ["a token with hooks"],
        calls: [{from: "alice", to: "Vault", function: "deposit", value: "1 ether"},
            {from: "attacker", to: "Vault", function: "pay", arguments: ["attacker", "7"], wait: 172800},
            {from: "attacker", to: "Vault", function: "withdraw", reentrant: true}],
        balances: [{account: "attacker", asset: "ETH", before: "1 ether", after: "11 ether"}],
        test: "out/Vault_pay.t.sol", test_source: "contract PayTest {\n    // ```\n}\n"}
        else . end' audit.ndjson
    ended ok fuzz | jq -c '.coverage = {contracts: 2, deployed: 1, entries: 4, succeeded: 3,
        undeployed: [{contract: "Pool", reason: "its constructor reverts"}]}'
}
