// browse.cjs PAGE [STEP...]: opens a report in headless Chromium, and prints one line of JSON on
// what a reader sees at first and after each step. The steps are type:TEXT, select:NAME=VALUE,
// click:SELECTOR, keys:CHARACTERS, press:KEY, save:FILE, reload, width:PIXELS, noscript, dark,
// screenshot:FILE and pdf:FILE.

const { existsSync, mkdtempSync, renameSync } = require("fs");
const { join, resolve } = require("path");
const { setTimeout } = require("timers/promises");
const browse = require("./browser.cjs");

function look() {
    const visible = (selector) =>
        [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    const words = (element) => element.innerText.trim().replace(/\s+/g, " ");
    return {
        heading: words(document.querySelector("h1")),
        verdict: words(document.querySelector("#verdict")),
        progress: visible("#progress").map(words)[0],
        summary: visible("#summary li").map(words),
        alert: visible("#incomplete li").map(words),
        grid: visible("#grid tr").map((row) => [...row.cells].map(words)),
        findings: visible("article h3").map(words),
        marked: visible(".marked").map((line) => `${line.dataset.line} ${words(line)}`),
        count: visible("output").map((output) => output.value)[0],
        target: document.querySelector(":target h3")?.innerText,
        text: document.body.innerText,
        tags: [...new Set([...document.body.querySelectorAll("*")].map((e) => e.localName))].sort(),
        styled: getComputedStyle(document.body).maxWidth !== "none",
        overflows: document.documentElement.scrollWidth > innerWidth,
    };
}

// Presses the key that saves, and moves the download to `file`.
async function save(page, file) {
    const downloadPath = mkdtempSync(resolve("download"));
    const session = await page.createCDPSession();
    await session.send("Browser.setDownloadBehavior", { behavior: "allow", downloadPath });
    await page.keyboard.press("s");
    const download = join(downloadPath, "decisions.ndjson");
    for (let tries = 0; tries < 1200 && !existsSync(download); tries++) await setTimeout(50);
    renameSync(download, file);
}

browse({ width: 1280, height: 900 }, look, (page) => ({
    select: (choice) => page.select(`[name=${choice.split("=")[0]}]`, choice.split("=")[1]),
    click: (selector) => page.click(selector),
    keys: (characters) => page.keyboard.type(characters),
    press: (key) => page.keyboard.press(key),
    save: (file) => save(page, file),
    reload: () => page.reload(),
    pdf: (file) => page.pdf({ path: file, format: "A4" }),
    screenshot: (file) => page.screenshot({ path: file, fullPage: true }),
}));
