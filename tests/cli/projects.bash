# Builds projects for the tests of targets, and reads what it made of them.

# shellcheck disable=SC2034 # for the files that load this one
BANK=$FIXTURES/projects/Bank.sol

# put PATH [LINE...]
put() {
    mkdir -p -- "$(dirname -- "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# contract PATH [IMPORT...]: a contract named after its file. Its imports begin on line 2.
contract() {
    local name=${1##*/} import imports=()
    for import in "${@:2}"; do imports+=("import \"$import\";"); done
    put "$1" "pragma solidity ^0.8.0;" "${imports[@]}" "contract ${name//[^A-Za-z0-9]/_} {}"
}

# bank PATH [IMPORT...]: a reentrancy on line 13, with the imports on line 3.
bank() {
    local import line=
    for import in "${@:2}"; do line+="import \"$import\"; "; done
    put "$1" "$(head -n 2 "$BANK")" "$line" "$(tail -n +4 "$BANK")"
}

# lists FIELD [PATH...]: the one record in $output has exactly these there.
lists() {
    # shellcheck disable=SC2016 # jq's variables
    holds 'length == 1 and (.[0][$field] // [] | sort) == ($paths | split("\n") | sort)' \
        --arg field "$1" --arg paths "$(printf '%s\n' "${@:2}")"
}

# resolves ARGUMENT...: targets has nothing to complain of.
resolves() {
    run -0 --separate-stderr targets "$@"
    lists problems
    [ -z "${stderr?}" ]
}

# has_problem ARGUMENT...: leaves the target's problems in $problem.
has_problem() {
    run -0 --separate-stderr targets "$@"
    problem=$(jq --exit-status --raw-output '.problems[]' <<<"${output?}")
}

# refuses SENTENCE ARGUMENT...
refuses() {
    run -2 --separate-stderr targets "${@:2}"
    [ "${stderr?}" = "targets: $1" ] || { echo "said: $stderr" >&2 && return 1; }
    holds 'map([.kind, .family, .state, .votes]) == [["status", "targets", "failed", false]]'
}

# Foundry with a library that has its own, and two versions of one told apart by context.
foundry_project() {
    put foundry.toml '[profile.default]' 'src = "src" # ours' "libs = ['lib']" 'remappings = [' \
        '    "@tokens/=lib/tokens/contracts/",' \
        '    "src/legacy/:@tokens/=lib/tokens-old/contracts/",' ']'
    bank src/Bank.sol @tokens/Token.sol vaults/Vault.sol src/lib/Fees.sol
    contract src/lib/Fees.sol ../../lib/tokens/contracts/Token.sol
    contract src/legacy/Old.sol @tokens/Token.sol
    contract lib/tokens/contracts/Token.sol
    contract lib/tokens-old/contracts/Token.sol
    put lib/vaults/remappings.txt 'numbers/=lib/maths/src/'
    contract lib/vaults/src/Vault.sol numbers/Maths.sol @tokens/Token.sol src/Shares.sol
    contract lib/vaults/src/Shares.sol
    contract lib/vaults/lib/maths/src/Maths.sol
    contract test/Bank.t.sol forge-std/Test.sol
    contract script/Deploy.s.sol forge-std/Script.sol
    put out/Bank.sol/Bank.json '{}'
}

hardhat_project() {
    put package.json '{"name": "bank", "dependencies": {"@acme/tokens": "1"}}'
    put hardhat.config.js 'require("fs").writeFileSync(__dirname + "/ran", "");' \
        '// paths: {sources: "./old"}' "module.exports = {paths: {sources: './solidity'}};"
    bank solidity/Bank.sol @acme/tokens/Token.sol solidity/lib/Fees.sol
    contract solidity/lib/Fees.sol
    contract solidity/mocks/Mock.sol
    put node_modules/@acme/tokens/package.json '{"name": "@acme/tokens"}'
    contract node_modules/@acme/tokens/Token.sol ./Base.sol
    contract node_modules/@acme/tokens/Base.sol
}

truffle_project() {
    put truffle-config.js 'module.exports = {contracts_directory: "./sol"};'
    put migrations/1_initial.js
    contract sol/Migrations.sol
    bank sol/Bank.sol tokens/contracts/Token.sol
    contract node_modules/tokens/contracts/Token.sol
}

# The project and its dependency each need their own version of maths.
pnpm_project() {
    local store=node_modules/.pnpm
    put package.json '{"name": "bank"}'
    bank contracts/Bank.sol vaults/Vault.sol
    contract contracts/Fees.sol maths/Maths.sol
    contract $store/vaults@1/node_modules/vaults/Vault.sol maths/Maths.sol
    contract $store/maths@1/node_modules/maths/Maths.sol
    contract $store/maths@2/node_modules/maths/Maths.sol
    ln -s ../../maths@1/node_modules/maths $store/vaults@1/node_modules/maths
    ln -s .pnpm/vaults@1/node_modules/vaults .pnpm/maths@2/node_modules/maths node_modules/
}

# Nothing has linked the workspace, and each package has its own copy of one dependency. As in
# Foundry, the copy of the app must serve the core too when the app imports both.
monorepo() {
    put package.json '{"workspaces": ["packages/*"]}'
    contract node_modules/hoisted/Hoisted.sol
    put packages/core/foundry.toml '[profile.default]' 'remappings = ["dep/=lib/one/"]'
    put packages/core/package.json '{"name": "@bank/core"}'
    contract packages/core/src/Core.sol dep/Dep.sol
    contract packages/core/lib/one/Dep.sol
    put packages/app/package.json '{"name": "@bank/app"}'
    put packages/app/hardhat.config.ts 'export default {};'
    put packages/app/remappings.txt 'dep/=node_modules/two/'
    bank packages/app/contracts/Bank.sol @bank/core/src/Core.sol hoisted/Hoisted.sol dep/Dep.sol
    contract packages/app/contracts/Fees.sol dep/Dep.sol
    contract packages/app/node_modules/two/Dep.sol
}
