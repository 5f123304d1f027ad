#!/usr/bin/env bats
# Each file of fixtures/reentrancy-pairs has a contract NAMEVulnerable and its twin NAMEFixed.

load common

@test "the default pipeline judges every pair right" {
    cp -r "$FIXTURES/reentrancy-pairs" pairs
    auditai detect --format ndjson pairs >stream
    run -0 jq --slurp --from-file "$ROOT/tests/bench/pairs.jq" stream
    holds '.[0] | .pairs >= 40 and .right == .pairs'
}
