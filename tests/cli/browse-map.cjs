// browse-map.cjs PAGE [STEP...]: opens a map in headless Chromium, and prints one line of JSON on
// what a reader sees at first and after each step. The steps are type:TEXT, click:SELECTOR,
// node:LABEL (a click in a graph), go:SELECTOR, width:PIXELS, noscript, dark and screenshot:FILE.

const browse = require("./browser.cjs");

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

browse({ width: 1440, height: 1000 }, look, (page) => ({
    // A panel learns that it was unfolded only in a later task.
    click: (selector) => page.click(selector).then(() => page.evaluate(() => new Promise((done) => setTimeout(done)))),
    node: (label) => page.click(`::-p-xpath(//*[local-name()="text" and .="${label}"])`),
    go: (selector) => page.$eval(selector, (element) => element.scrollIntoView()),
    screenshot: (file) => page.screenshot({ path: file }),
}));
