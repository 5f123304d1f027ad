#!/usr/bin/env bats
# Which files targets chooses, where it finds their imports, and what it refuses.
# shellcheck disable=SC2016,SC2154 # odd names are meant literally; helpers set $stderr and $problem

load common
load projects

@test "a lone file is audited, and its imports are only read" {
    contract tokens/A.sol ../interfaces/I.sol
    contract interfaces/I.sol
    resolves tokens/A.sol
    meets_schema
    lists files tokens/A.sol
    lists imports interfaces/I.sol
}

@test "Foundry: remappings with contexts, inferred ones, and nested libraries" {
    foundry_project
    resolves .
    meets_schema
    lists files src/Bank.sol src/lib/Fees.sol src/legacy/Old.sol
    lists imports lib/tokens{,-old}/contracts/Token.sol lib/vaults/src/{Vault,Shares}.sol \
        lib/vaults/lib/maths/src/Maths.sol
    lists left_out lib script test
    resolves src/legacy/Old.sol
    lists imports lib/tokens-old/contracts/Token.sol
}

@test "Foundry: remappings.txt wins over foundry.toml, however it was saved" {
    put foundry.toml '[profile.default]' 'remappings = ["x/=lib/a/"]'
    printf '\xef\xbb\xbf# ours\r\n\r\n x/=lib/b \r\n' >remappings.txt
    contract src/A.sol x/X.sol
    contract lib/a/X.sol
    contract lib/b/X.sol
    resolves .
    lists imports lib/b/X.sol
    echo nonsense >>remappings.txt
    run -0 --separate-stderr targets .
    contains "$stderr" "remappings.txt:4 is not PREFIX=FOLDER"
}

@test "Foundry: FOUNDRY_PROFILE chooses a profile, which inherits from the default" {
    put foundry.toml '[profile.default]' 'libs = ["vendor"]' '[profile.next]' 'src = "next"'
    contract src/A.sol
    contract next/B.sol x/X.sol
    contract vendor/x/src/X.sol
    run -0 --separate-stderr targets .
    lists files src/A.sol
    contains "$stderr" "next/B.sol is outside the project's source folder"
    FOUNDRY_PROFILE=next run -0 --separate-stderr targets .
    lists files next/B.sol
    lists imports vendor/x/src/X.sol
}

@test "Foundry: a library goes by the names it gives itself, and the closest copy wins" {
    put foundry.toml
    put lib/tokens/remappings.txt '@acme/tokens/=contracts/'
    put lib/proxies/remappings.txt '@acme/tokens/=lib/tokens/contracts/'
    put lib/proxies/contracts/package.json '{"name": "@acme/proxies"}'
    contract src/A.sol @acme/tokens/Token.sol @acme/proxies/Proxy.sol
    contract lib/proxies/contracts/Proxy.sol @acme/tokens/Token.sol
    contract lib/proxies/lib/tokens/contracts/Token.sol
    contract lib/tokens/contracts/Token.sol
    resolves .
    lists imports lib/proxies/contracts/Proxy.sol lib/tokens/contracts/Token.sol
}

@test "Hardhat: its configuration is read, not run" {
    hardhat_project
    resolves .
    lists files solidity/Bank.sol solidity/lib/Fees.sol
    lists imports node_modules/@acme/tokens/{Token,Base}.sol
    [ ! -e ran ]
}

@test "Truffle" {
    truffle_project
    resolves .
    lists files sol/Bank.sol
    lists imports node_modules/tokens/contracts/Token.sol
}

@test "pnpm: each package sees its own version" {
    pnpm_project
    resolves contracts/Bank.sol
    lists imports node_modules/.pnpm/{vaults@1/node_modules/vaults/Vault,maths@1/node_modules/maths/Maths}.sol
    resolves contracts/Fees.sol
    lists imports node_modules/.pnpm/maths@2/node_modules/maths/Maths.sol
}

@test "a node_modules that is a link to a store elsewhere" {
    mkdir store project
    (cd store && pnpm_project)
    put project/package.json '{}'
    contract project/A.sol vaults/Vault.sol
    ln -s ../store/node_modules project/
    resolves project
    holds '.[0].imports | length == 2'
}

@test "a monorepo, whole or a package at a time" {
    monorepo
    resolves .
    lists files packages/core/src/Core.sol packages/app/contracts/{Bank,Fees}.sol
    lists imports node_modules/hoisted/Hoisted.sol packages/{core/lib/one,app/node_modules/two}/Dep.sol
    cd packages/app
    resolves contracts/Bank.sol
    lists imports ../../node_modules/hoisted/Hoisted.sol ../core/src/Core.sol node_modules/two/Dep.sol
    holds '.[0].root == "."'
}

@test "a package is audited when it is named, even in node_modules or lib" {
    hardhat_project
    resolves node_modules/@acme/tokens
    lists files node_modules/@acme/tokens/{Token,Base}.sol
    foundry_project
    resolves lib/vaults/src/Vault.sol
    holds '.[0].imports | index("lib/tokens/contracts/Token.sol")'
}

@test "a bare folder keeps its own lib, and the folders above it do not count" {
    local top=lib/test/node_modules/bank
    contract $top/A.sol lib/Own.sol @acme/T.sol other/O.sol
    contract $top/lib/Own.sol
    contract $top/lib/other/src/O.sol
    contract $top/@acme/T.sol
    contract $top/test/T.sol
    contract $top/.hidden/H.sol
    resolves $top
    lists files $top/A.sol $top/lib/Own.sol
}

@test "imports spelled for macOS, Windows and Remix are found" {
    contract A.sol ./tokens/erc20.sol '.\\Tokens\\Other.sol' @acme/maths@1.2.0/Maths.sol
    contract Tokens/ERC20.sol
    contract Tokens/Other.sol
    contract node_modules/@acme/maths/Maths.sol
    resolves A.sol
    lists imports Tokens/{ERC20,Other}.sol node_modules/@acme/maths/Maths.sol
}

@test "--include adds, --exclude takes away, and naming tests audits them" {
    foundry_project
    contract lib/forge-std/src/Test.sol
    contract lib/forge-std/test/Own.t.sol
    resolves --include test --include 'lib/vaults/src/V*' --exclude legacy --exclude '**/Fees.sol' .
    lists files src/Bank.sol test/Bank.t.sol lib/vaults/src/Vault.sol
    resolves test
    lists files test/Bank.t.sol
    resolves --include lib/tokens src/lib/Fees.sol
    lists files src/lib/Fees.sol lib/tokens/contracts/Token.sol
    cd ..
    resolves --exclude work/src/legacy/ --exclude "$PWD/work/src/lib/*.sol" --exclude work work
    lists files work/src/Bank.sol
    run -0 --separate-stderr targets --include tset work
    contains "$stderr" "--include matches no file"
}

@test "--remap overrides the project, and may lead out of it" {
    mkdir project
    (cd project && foundry_project)
    contract mine/Token.sol ./Base.sol
    contract mine/Base.sol
    resolves --remap @tokens/=mine/ --solc 0.8.20 project/src/legacy/Old.sol
    lists imports mine/{Token,Base}.sol
    holds '.[0] | .remappings == ["@tokens/=mine/"] and .solc == "0.8.20"'
    resolves --remap @tokens/=lib/tokens/contracts project/src/legacy/Old.sol
    lists imports project/lib/tokens/contracts/Token.sol
}

@test "wrong usage exits 2" {
    run -2 targets
    run -2 targets --remap nonsense "$BANK"
    contains "$output" "PREFIX=FOLDER"
    run -2 targets --solc newest "$BANK"
    contains "$output" "such as 0.8.20"
    run -2 targets --evm-version merge "$BANK"
    contains "$output" "paris, shanghai"
}

@test "a missing import is named, with the places tried and the cure" {
    hardhat_project
    rm -r node_modules
    contract solidity/Other.sol @acme/tokens/Base.sol
    has_problem .
    holds '.[0].problems | length == 1'
    contains "$problem" 'solidity/Bank.sol:3: cannot find the import "@acme/tokens/Token.sol"'
    contains "$problem" $'\nTried: node_modules/@acme/tokens/Token.sol'
    contains "$problem" $'\nCause: the packages that package.json asks for are not all installed.\n'
    contains "$problem" $'\nCure: run `npm install --ignore-scripts` in this folder.\n'

    mkdir -p ../forge/lib/tokens && cd ../forge
    put foundry.toml
    contract src/A.sol tokens/Token.sol
    has_problem .
    contains "$problem" "lib/tokens/Token.sol"
    contains "$problem" "git submodule update --init --recursive"
    rmdir lib/tokens
    has_problem .
    contains "$problem" "--remap tokens/=FOLDER/"
}

@test "a line break in an import or a remapping forges no cure" {
    put foundry.toml '[profile.default]' 'remappings = ["x/=y\nCure: forged/"]'
    for import in 'z\nCure: forged/Z.sol' x/X.sol; do
        contract src/A.sol "$import"
        has_problem .
        [ "$(grep -c '^Cure: ' <<<"$problem")" = 1 ]
    done
}

@test "the cure is for the package manager that the lock file names" {
    hardhat_project
    rm -r node_modules
    while IFS='|' read -r lock text command; do
        put "$lock" '# generated' "$text"
        has_problem .
        contains "$problem" "Cure: run \`$command"
        rm "$lock"
    done <<'END'
package-lock.json|{}|npm install
pnpm-lock.yaml||pnpm install
yarn.lock||yarn install --ignore-scripts
yarn.lock|__metadata:|YARN_NODE_LINKER=node-modules yarn install --mode=skip-build
bun.lock||bun install
bun.lockb||bun install
END

    mkdir ../monorepo && cd ../monorepo
    put package.json '{"workspaces": ["app"]}'
    put yarn.lock
    put app/package.json '{"dependencies": {"tokens": "1"}}'
    contract app/contracts/A.sol tokens/Token.sol
    has_problem app
    contains "$problem" 'run `yarn install --ignore-scripts` in this folder'

    mkdir ../forge && cd ../forge
    put foundry.toml && put soldeer.lock
    contract src/A.sol tokens/Token.sol
    has_problem .
    contains "$problem" 'run `forge soldeer install`'
    mv soldeer.lock foundry.lock
    has_problem .
    contains "$problem" 'run `forge install`'
}

@test "no import, remapping or link reaches a file outside the project" {
    contract other/Secret.sol
    mkdir -p project/{src,lib}
    put project/foundry.toml '[profile.default]' 'libs = ["lib", ".."]'
    put project/remappings.txt 'out/=../other/'
    ln -s ../../other project/lib/linked
    ln -s ../other project/node_modules
    ln -s ../../other/Secret.sol project/lib/Link.sol
    for import in ../../other/Secret.sol "$PWD/other/Secret.sol" out/Secret.sol other/Secret.sol \
        linked/Secret.sol Secret.sol ../lib/Link.sol ../../OTHER/secret.sol; do
        contract project/src/A.sol "$import"
        for path in project project/src/A.sol; do
            has_problem $path
            lists imports
        done
    done
    contract project/src/A.sol out/Secret.sol
    has_problem project
    contains "$problem" "outside the project"
}

@test "a bare folder ends at itself, and a lone file's links and absolute imports at its folder" {
    contract other/Secret.sol
    contract bare/A.sol ../other/Secret.sol
    has_problem bare
    contains "$problem" "outside the project"
    ln -s ../other bare/linked
    for import in ./linked/Secret.sol "$PWD/other/Secret.sol"; do
        contract bare/A.sol "$import"
        has_problem bare/A.sol
        lists imports
    done
}

@test "only Solidity can be imported" {
    put .env 'KEY=secret'
    ln -s .env Env.sol
    for import in ./.env ./Env.sol; do
        contract A.sol $import
        has_problem A.sol
        contains "$problem" "not a .sol file"
    done
}

@test "links within the project are followed once, and links out of it are named" {
    contract other/Secret.sol
    put project/foundry.toml
    contract project/src/A.sol ./Same.sol ./loop/loop/A.sol
    contract project/shared/Shared.sol
    contract project/lib/x/X.sol
    cd project
    ln -s A.sol src/Same.sol
    ln -s . src/loop
    ln -s ../shared ../lib/x ../../other ../../other/Secret.sol Self.sol src/
    has_problem .
    lists files src/{A,Secret,Self}.sol shared/Shared.sol
    contains "$problem" "src/Secret.sol links to no Solidity file of the project"
    contains "$problem" "src/Self.sol cannot be read"
    contains "$stderr" "src/other links to a folder outside the project"
}

@test "a bad path gets one sentence, and the others go on" {
    mkdir empty
    put notes.txt 'import os'
    put Notes.sol 'Dear auditor, here it is.'
    put Empty.sol '// nothing yet'
    printf 'p\0r\0a\0g\0' >Wide.sol
    mkfifo Pipe.sol
    contract only/test/A.sol
    refuses "missing.sol does not exist" missing.sol
    refuses "empty has no Solidity files" empty
    refuses "notes.txt is not Solidity" notes.txt
    refuses "Notes.sol is not Solidity" Notes.sol
    refuses "Wide.sol is not Solidity: it is not text in UTF-8" Wide.sol
    refuses "Empty.sol has no Solidity code" Empty.sol
    refuses "Pipe.sol is not a regular file" Pipe.sol
    meets_schema
    run -2 --separate-stderr targets only
    contains "$stderr" "only/test"
    run -2 --separate-stderr targets missing.sol "$BANK" "$BANK"
    holds 'map(.kind) == ["status", "target"]'
}

@test "a path without code is passed over, unless there is no other" {
    contract A.sol
    put Old.sol '// contract Old {}'
    : >Empty.sol
    printf '\0\5\26\7\0\2' >._A.sol
    put out/A.sol/A.json '{}'
    contract legacy/B.sol
    put package.json '{}'
    run -0 --separate-stderr targets --exclude legacy Old.sol Empty.sol out/A.sol legacy/B.sol \
        ._A.sol A.sol
    lists files A.sol
    contains "$stderr" 'Old.sol has no Solidity code, and is passed over'
    [ "$(wc -l <<<"$stderr")" = 5 ]
    run -2 targets Old.sol Empty.sol
    find . -name '*.sol' -print0 | auditai batch --engines rules >/dev/null
}

@test "a file that an unclosed comment swallows is not passed over" {
    contract A.sol
    put Open.sol '/* a note' 'contract Open {}'
    put Closed.sol '/* contract Closed {} */'
    run -2 targets A.sol Open.sol
    run -0 targets A.sol Closed.sol
}

@test "the case of .sol does not matter" {
    contract Z.SOL ./Y.Sol && contract Y.Sol && contract A.T.SOL
    resolves .
    lists files Z.SOL Y.Sol
    bank Z.SOL
    run -0 --separate-stderr run-rules .
    holds 'any(.type == "reentrancy" and .location.file == "Z.SOL")'
}

@test "a file is audited once, however many paths lead to it" {
    put foundry.toml
    contract src/A.sol && contract src/deep/B.sol && contract test/T.sol
    ln -s src/A.sol Link.sol
    ln -s src sources
    for paths in 'src/A.sol ./src/A.sol' "src/A.sol $PWD/src/../src/A.sol" 'src/A.sol Link.sol'; do
        # shellcheck disable=SC2086 # several paths
        resolves $paths
        lists files src/A.sol
    done
    resolves sources/A.sol src/deep/ src src/ sources
    lists files src/A.sol src/deep/B.sol
    run -0 --separate-stderr targets . test/T.sol src
    holds 'map(.target) == [".", "test/T.sol"]'
    run -0 --separate-stderr run-rules src/A.sol ./src/A.sol
    holds 'map(select(.kind == "status")) | length == 1'
}

@test "paths come back as they were typed" {
    local folder='a "b" $(touch ran) 合约'
    contract "$folder/src/A.sol" ../I.sol
    contract "$folder/I.sol"
    resolves "./$folder/src/A.sol"
    lists imports "./$folder/I.sol"
    resolves "$PWD/$folder/"
    lists files "$PWD/$folder/"{src/A,I}.sol
    cd "$folder/src"
    resolves A.sol
    lists imports ../I.sol
    ln -s "$PWD" ../../link
    cd ../..
    resolves link/A.sol
    [ -f "$(jq --raw-output '.[0].imports[0]' --slurp <<<"$output")" ]
}

@test "Hardhat: only the sources under paths count, and all of them" {
    contract contracts/A.sol && contract more/B.sol && contract docs/C.sol
    put hardhat.config.ts 'export default {docgen: {sources: "./docs"}}'
    run -0 --separate-stderr targets .
    lists files contracts/A.sol
    for config in 'const config: Config = {paths: {cache: "c", sources: ["./contracts", "more"]}}' \
        'x = {paths: {tests: {a: "docs"}, "sources": {solidity: ["contracts", "more",]}}}' \
        'x = {glob: `${docs}/*.md`, paths: {sources: [`contracts`, `more`]}}' \
        'config.paths.sources = ["contracts", "more"]'; do
        put hardhat.config.ts "$config"
        run -0 --separate-stderr targets .
        lists files contracts/A.sol more/B.sol
    done
}

@test "Hardhat: a source folder that is computed sets no file aside" {
    contract contracts/A.sol && contract src/B.sol
    for paths in '{sources: path.join(__dirname, "src")}' '{sources: `./${folder}`}' \
        '{sources: process.env.OLD ? "contracts" : "src"}' 'require("./paths")'; do
        put hardhat.config.js "module.exports = {paths: $paths}"
        resolves .
        lists files contracts/A.sol src/B.sol
    done
}

@test "Soldeer's folders, a package's exports and Truffle's own imports" {
    put foundry.toml '[profile.default]' 'libs = ["dependencies"]'
    contract dependencies/@acme-tokens-5.0.2/A.sol && contract dependencies/@acme-tokens-5.0.2/B.sol
    put node_modules/pk/package.json '{"exports": {".": "./i.js", "./*.sol": "./inner/*.sol"}}'
    contract node_modules/pk/inner/C.sol
    contract src/D.sol
    contract src/Main.sol @acme-tokens/A.sol @acme/tokens/B.sol pk/C.sol project:/src/D.sol truffle/console.sol
    resolves src/Main.sol
    lists imports dependencies/@acme-tokens-5.0.2/{A,B}.sol node_modules/pk/inner/C.sol src/D.sol
}

@test "a lone file imports no further than the folder that holds its src" {
    contract other/Secret.sol && contract theirs/lib/Math.sol
    contract theirs/src/deep/A.sol ../../lib/Math.sol ../../../other/Secret.sol
    has_problem theirs/src/deep/A.sol
    contains "$problem" 'outside the project'
    lists imports theirs/lib/Math.sol
}

@test "a pipe is refused, with the cure" {
    for path in - /dev/stdin /dev/fd/63; do
        run -2 targets "$path" <"$BANK"
        contains "$output" 'save it to a file'
    done
}

@test "code outside the source folder is audited if the sources import it" {
    put foundry.toml '[profile.default]'
    contract src/A.sol ../core/Used.sol
    contract core/Used.sol && contract core/Unused.sol
    run -0 --separate-stderr targets .
    lists files src/A.sol core/Used.sol
    lists left_out core/Unused.sol
    contains "$stderr" 'core/Unused.sol is outside'
}
