// Takes a page through the steps on the command line in headless Chromium, and prints one line of
// JSON on what a reader sees at first and after each. Any page takes the steps type:TEXT,
// width:PIXELS, noscript and dark.

const { execSync } = require("child_process");
const { pathToFileURL } = require("url");
const puppeteer = require("puppeteer-core");

// `look` runs in the page, and `ownActions` gives the steps that only this kind of page takes.
module.exports = async function browse(viewport, look, ownActions) {
    const [path, ...steps] = process.argv.slice(2);
    const browser = await puppeteer.launch({
        executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
        pipe: true,
        timeout: 120000,
        // The sandbox refuses to start as root, and the browser has no business on the network.
        args: ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"],
        defaultViewport: viewport,
    });
    try {
        const page = await browser.newPage();
        const url = pathToFileURL(path).href;
        const trouble = [];
        page.on("console", (message) => trouble.push(message.text()));
        page.on("pageerror", (error) => trouble.push(error.message));
        page.on("request", (request) => request.url().startsWith(url) || trouble.push(request.url()));
        const actions = {
            open: () => page.goto(url),
            type: (text) => page.type("[name=text]", text),
            width: (pixels) => page.setViewport({ ...viewport, width: Number(pixels) }),
            noscript: () => page.setJavaScriptEnabled(false).then(() => page.reload()),
            dark: () => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]),
            ...ownActions(page),
        };
        for (const step of ["open", ...steps]) {
            const [action, argument] = step.split(/:(.*)/);
            await actions[action](argument);
            console.log(JSON.stringify({ ...(await page.evaluate(look)), trouble }));
        }
    } finally {
        await browser.close();
    }
};
