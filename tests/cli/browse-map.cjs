// browse-map.cjs PAGE [STEP...]: opens a map in headless Chromium, and prints one line of JSON on
// what a reader sees at first and after each step. The steps are type:TEXT, click:SELECTOR,
// node:LABEL (a click in a graph), go:SELECTOR, width:PIXELS, noscript, dark and screenshot:FILE.

const { execSync } = require("child_process");
const { pathToFileURL } = require("url");
const puppeteer = require("puppeteer-core");

function look() {
    const visible = (selector, within = document) =>
        [...within.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    const words = (element) => element.innerText.trim().replace(/\s+/g, " ");
    const title = (element) => element.querySelector("title").textContent;
    const overlap = (one, other) =>
        one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
    return {
        sections: visible("h1, h2").map(words),
        rows: visible("tbody tr").map((row) => [...row.cells].map(words)),
        links: visible("nav ul").map(words).filter(Boolean),
        // A name that is broken has more than one box.
        brokenWords: visible("td p").flatMap((cell) => [...cell.childNodes]).filter((part) => {
            const range = document.createRange();
            range.selectNode(part);
            return /^\w+\W?$/.test(part.data ?? "") && range.getClientRects().length > 1;
        }).map((part) => part.data),
        count: visible("output").map((output) => output.value)[0],
        alert: visible("#incomplete").map(words),
        graphs: visible("svg").map((svg) => {
            const boxes = visible("rect", svg).map((box) => box.getBoundingClientRect());
            return {
                nodes: visible(".node", svg).map(title),
                edges: visible(".edge", svg).map(title),
                widestGap: Math.max(0, ...boxes.map((box) => box.top).sort((one, other) => one - other)
                    .map((top, index, tops) => top - (tops[index - 1] ?? top))),
                overlaps: boxes.some((box, index) => boxes.slice(0, index).some((other) => overlap(box, other))),
            };
        }),
        tags: [...new Set([...document.body.querySelectorAll("*")].map((e) => e.localName))].sort(),
        overflows: document.documentElement.scrollWidth > innerWidth,
    };
}

async function main(path, ...steps) {
    const browser = await puppeteer.launch({
        executablePath: execSync("command -v chromium", { encoding: "utf8" }).trim(),
        pipe: true,
        timeout: 120000,
        // The sandbox refuses to start as root, and the browser has no business on the network.
        args: ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND"],
        defaultViewport: { width: 1440, height: 1000 },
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
            // A panel learns that it was unfolded only in a later task.
            click: (selector) => page.click(selector).then(() => page.evaluate(() => new Promise((done) => setTimeout(done)))),
            node: (label) => page.click(`::-p-xpath(//*[local-name()="text" and .="${label}"])`),
            go: (selector) => page.$eval(selector, (element) => element.scrollIntoView()),
            width: (pixels) => page.setViewport({ width: Number(pixels), height: 1000 }),
            noscript: () => page.setJavaScriptEnabled(false).then(() => page.reload()),
            dark: () => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]),
            screenshot: (file) => page.screenshot({ path: file }),
        };
        for (const step of ["open", ...steps]) {
            const [action, argument] = step.split(/:(.*)/);
            await actions[action](argument);
            console.log(JSON.stringify({ ...(await page.evaluate(look)), trouble }));
        }
    } finally {
        await browser.close();
    }
}

main(...process.argv.slice(2));
