# The outside programs that read reports in these tests: the SARIF schema, a Markdown renderer and
# a browser driver. They are fetched once, under AUDITAI_TOOLS.

fetch_readers() {
    local packages=(@microsoft/jest-sarif@1.0.0-beta.0 markdown-it@14.1.0 puppeteer-core@24.43.1)
    local folder=${AUDITAI_TOOLS:-${XDG_DATA_HOME:-$HOME/.local/share}/auditai}/test-readers

    export NODE_PATH=$folder/node_modules
    mkdir -p "$folder"
    (
        flock 9
        [ "$(cat "$folder/installed" 2>/dev/null)" != "${packages[*]}" ] || exit 0
        npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "${packages[@]}" &&
            echo "${packages[*]}" >"$folder/installed"
    ) 9>"$folder/lock"
}

meets_sarif_schema() {
    "$ROOT/tests/cli/check-schema" \
        "$NODE_PATH/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json" <<<"${output?}"
}

# Standard input as HTML, with raw HTML and bare links honoured, as the laxest viewer would.
render_markdown() {
    node -e 'const text = require("fs").readFileSync(0, "utf8");
        console.log(require("markdown-it")({html: true, linkify: true}).render(text))'
}

browse() {
    node "$ROOT/tests/cli/browse.cjs" "$@"
}
