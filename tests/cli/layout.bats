#!/usr/bin/env bats
# The linter that holds lib/ to its layout.

load common

@test "an include of a later folder, a stray declaration and a heap of files are each named" {
    mkdir -p man lib/low lib/high/part lib/unlisted
    printf '.It Pa lib/%s/\n' low high >man/auditai-hacking.7
    echo 'int low(void);' >lib/low/low.h
    printf 'int low(void)\n{\n}\n' >lib/low/low.c
    echo '#include "low/low.h"' >lib/high/part/high.h
    run -0 "$ROOT/tests/lint-layout"

    echo '#include "high/part/high.h"' >>lib/low/low.c
    echo 'int elsewhere(void);' >>lib/low/low.h
    touch lib/high/{1..27}.c lib/unlisted/a.c
    run -1 "$ROOT/tests/lint-layout"
    contains "$output" 'lib/low/low.c: includes high/part/high.h, of a later folder'
    contains "$output" 'lib/low/low.h: declares elsewhere'
    contains "$output" 'lib/high: has 27 files'
    contains "$output" 'lib/unlisted/a.c: its folder is not listed'
}
