#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables

load common

@test "the rules see a write to memory under each of its names, and under no other" {
    cp "$FIXTURES/refute/memory.sol" .
    run -0 --separate-stderr run-rules memory.sol
    holds 'map(select(.check == "open-withdrawal").location.line) == $open' \
        --argjson open "$(grep -nF '/* open */' memory.sol | cut -d: -f1 | jq -s .)"
}
