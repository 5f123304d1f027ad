#!/usr/bin/env bats
# What running the code showed, in each format.

load common
load report

@test "a reproduced finding comes first, with its harm, calls, balances and assumptions" {
    reproduced_audit >proved
    for format in text markdown sarif html; do
        run -0 report --format "$format" proved
        for words in 'the attacker gains 10 ether' 'Vault.pay(attacker, 7)' 'with 1 ether' \
            'after 2 days, attacker' 'from inside that call' '11 ether' 'a token with hooks' \
            'out/Vault_pay.t.sol'; do
            contains "$output" "$words"
        done
        [[ $output =~ attacker\ gains.*Anyone\ can\ become\ the\ owner ]]
    done
    for format in markdown html; do
        run -0 report --format "$format" proved
        contains "$output" $'contract PayTest {\n    // ```\n}'
        contains "$output" 'auditai detect --prove --tests FOLDER'
        [[ $output != *mocks* ]]
        run -0 report --format "$format" < <(sed 's|contract PayTest|import {T} from \\"./Mocks.sol\\"; &|' proved)
        contains "$output" 'The mocks that it imports come with AuditAI.'
    done
}

@test "neither a model's verdict nor a low confidence folds a reproduced finding" {
    reproduced_audit | jq -c 'select(.kind != "finding" or .id == "a3") | .verified = false' >proved
    run -1 report --fail-on medium --min-confidence 0.9 proved
    run -0 report --fail-on medium < <(jq -c 'del(.proof)' proved)
}

@test "a finding that was not reproduced still counts, and is not called false" {
    jq -c 'if .id == "a1" then .proof = {state: "not_reproduced"}
        elif .id == "a2" then .proof = {state: "not_run", reason: "Vault was not deployed"} else . end' \
        audit.ndjson >tried
    for format in text markdown sarif html; do
        run -1 --separate-stderr report --format "$format" --fail-on critical tried
        contains "$output" 'Not reproduced: a limited search saw no harm. The bug may still be real.'
        contains "$output" 'Not run: Vault was not deployed. The bug may still be real.'
    done
}

@test "a status with coverage tells it, and names what could not be deployed" {
    reproduced_audit >proved
    for format in text markdown sarif html; do
        run -0 report --format "$format" proved
        contains "$output" 'deployed 1 of 2 contracts; 3 of the 4 functions that change state succeeded'
        contains "$output" 'could not deploy Pool: its constructor reverts'
    done
}
