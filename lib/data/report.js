// The filters of the HTML report, and deciding by keyboard. Each row of the grid has the article
// at the same position.

/**
 * A line of the decisions file. `replaces` lets `auditai decide --import` tell a change that was
 * made here from a line that is merely out of date.
 * @typedef {{verdict: string, impact?: string, note?: string}} Ruling
 * @typedef {Ruling & {kind: string, id: string, about?: string, code?: string, replaces?: Ruling}} Decision
 */

/**
 * A decision made in this page. `base` is the line that the file had then, as JSON.
 * @typedef {{decision: Decision, base: string, saved: boolean}} Draft
 */

const IMPACTS = ["informational", "low", "medium", "high", "critical"];
/** @type {Record<string, string>} */
const VERDICTS = { confirmed: "Confirmed", false_positive: "False positive", accepted: "Accepted" };
const STORE = `auditai ${location.pathname} ${document.title}`;

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement}
 */
const one = (selector, within = document) =>
    /** @type {HTMLElement} */ (within.querySelector(selector));

class Finding {
    /**
     * @param {HTMLElement} row
     * @param {HTMLElement} article
     */
    constructor(row, article) {
        this.row = row;
        this.article = article;
        this.id = article.dataset.id ?? "";
        this.impact = Number(row.dataset.impact);
        this.counts = ["live", "accepted"].includes(row.dataset.standing ?? "");
        this.families = Array.from(row.querySelectorAll(".agrees"), (td) =>
            td.getAttribute("data-family"),
        );
        this.text = (article.textContent ?? "").toLowerCase();
        this.written = {
            impact: this.impact,
            status: one(".status", row).textContent,
            words: one(".decision", article).textContent,
        };
    }

    /** @returns {Decision | undefined} The draft, unless it was made on other code. */
    get draft() {
        const decision = drafts.get(this.id)?.decision;
        return (decision?.code ?? "") === this.article.dataset.code ? decision : undefined;
    }

    /** @returns {string} The verdict that holds, or "". */
    get verdict() {
        return this.draft?.verdict ?? this.article.dataset.decided ?? "";
    }

    /** @returns {void} */
    show() {
        const { draft, written, article } = this;
        const status = draft ? VERDICTS[draft.verdict] : written.status;

        this.impact = draft
            ? IMPACTS.indexOf(draft.impact ?? article.dataset.rated ?? "")
            : written.impact;
        for (const element of [this.row, article]) {
            one(".status", element).textContent = status;
            one(".badge", element).className = `badge ${IMPACTS[this.impact]}`;
            one(".badge", element).textContent = this.impact ? IMPACTS[this.impact] : "info";
            element.dataset.draft = draft?.verdict ?? "";
        }
        one(".decision", article).textContent = draft
            ? [status, draft.note].filter(Boolean).join(": ")
            : written.words;
    }
}

const form = document.querySelector("form");
const articles = document.querySelectorAll("article");
const rows = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#grid tbody tr"));
const findings = Array.from(rows, (row, index) => new Finding(row, articles[index]));
const filed = readFiled();
const drafts = readDrafts();
let isStored = true;
/** @type {Finding | undefined} */
let current;

/** @returns {Map<string, Decision>} The decisions that the page was made with. */
function readFiled() {
    const lines = decodeURIComponent(one("main").dataset.decisions ?? "").split("\n");
    const decisions = lines.filter(Boolean).map((line) => JSON.parse(line));
    return new Map(decisions.map((decision) => [decision.id, decision]));
}

/**
 * @param {string} id
 * @returns {string}
 */
function baseOf(id) {
    return JSON.stringify(filed.get(id) ?? null);
}

/** @returns {Map<string, Draft>} Those of earlier visits that the file has not overtaken. */
function readDrafts() {
    try {
        /** @type {[string, Draft][]} */
        const stored = JSON.parse(localStorage.getItem(STORE) ?? "[]");
        return new Map(stored.filter(([id, draft]) => draft.base === baseOf(id)));
    } catch {
        return new Map();
    }
}

/**
 * Shows the drafts, and keeps them where a reload or a crash does not reach.
 * @param {boolean} hasChanged
 * @returns {void}
 */
function refresh(hasChanged) {
    const counted = findings.filter((finding) => finding.counts || finding.verdict);
    const decided = counted.filter((finding) => finding.verdict).length;
    const unsaved = [...drafts.values()].filter((draft) => !draft.saved).length;

    for (const finding of findings) {
        if (finding.draft || finding.article.dataset.draft) finding.show();
    }
    one("#progress").textContent =
        `${decided} of ${counted.length} decided` + (unsaved ? `, ${unsaved} not saved` : "");
    one("#stale").hidden = drafts.size === 0;
    try {
        if (hasChanged) localStorage.setItem(STORE, JSON.stringify([...drafts]));
    } catch {
        isStored = false;
    }
}

/**
 * An impact or a note alone confirms a finding that has no verdict yet. A new verdict drops the
 * note that the file has for another.
 * @param {Partial<Ruling>} change
 * @returns {void}
 */
function decide(change) {
    if (!current) return;
    const { id, article } = current;
    const old = filed.get(id);
    const verdict = change.verdict ?? (current.verdict || "confirmed");
    const kept = current.draft ?? (old?.verdict === verdict ? old : undefined);
    const decision = {
        ...{ kind: "decision", id, verdict, impact: "", note: "" },
        ...old,
        verdict,
        impact: change.impact ?? kept?.impact,
        note: (change.note ?? kept?.note) || undefined,
        about: article.dataset.about,
        code: article.dataset.code || undefined,
        replaces: old && { verdict: old.verdict, impact: old.impact, note: old.note },
    };

    drafts.set(id, { decision, base: baseOf(id), saved: false });
    refresh(true);
}

/** @returns {void} */
function undo() {
    if (current && drafts.delete(current.id)) refresh(true);
}

/** @returns {void} */
function editNote() {
    if (!current) return;
    const finding = current;
    const input = document.createElement("input");
    const before = (finding.draft ?? filed.get(finding.id))?.note ?? "";
    let isCancelled = false;

    Object.assign(input, { className: "note-editor", value: before, ariaLabel: "Note" });
    input.placeholder = "Your reason. Enter keeps it, and Escape drops it.";
    input.addEventListener("keydown", (event) => {
        isCancelled = event.key === "Escape";
        if (event.key === "Enter" && !event.isComposing) input.blur();
    });
    input.addEventListener("blur", () => {
        if (!isCancelled && input.value !== before) decide({ note: input.value });
        if (document.activeElement !== input) queueMicrotask(() => input.remove());
    });
    one(".decision", finding.article).after(input);
    input.focus();
}

/**
 * The file is whole, and sorted as `auditai decide` sorts it.
 * @returns {void}
 */
function save() {
    const link = document.createElement("a");
    const ids = [...new Set([...filed.keys(), ...drafts.keys()])].sort();
    const lines = ids.map((id) => {
        const decision = drafts.get(id)?.decision ?? { ...filed.get(id), replaces: undefined };
        return `${JSON.stringify(decision)}\n`;
    });

    link.href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
    link.download = "decisions.ndjson";
    link.click();
    for (const draft of drafts.values()) draft.saved = true;
    refresh(true);
}

/**
 * @param {Finding | undefined} finding
 * @returns {void}
 */
function choose(finding) {
    current?.article.classList.remove("current");
    current = finding;
    current?.article.classList.add("current");
    current?.article.querySelector(".facts")?.append(buttons);
}

/**
 * @param {1 | -1} step
 * @returns {void}
 */
function move(step) {
    let index = current ? findings.indexOf(current) + step : 0;

    while (findings[index]?.article.hidden) index += current ? step : 1;
    if (findings[index]) choose(findings[index]);
    current?.article.scrollIntoView();
}

/**
 * @param {HTMLFormElement} filters
 * @returns {void}
 */
function filter(filters) {
    const chosen = new FormData(filters);
    const words = String(chosen.get("text")).toLowerCase().split(/\s+/);
    const family = String(chosen.get("family"));
    let count = 0;

    for (const finding of findings) {
        const shown =
            (finding.counts || chosen.has("folded")) &&
            finding.impact >= Number(chosen.get("impact")) &&
            (!family || finding.families.includes(family)) &&
            (!chosen.has("agreed") || finding.families.length > 1) &&
            (!chosen.has("undecided") || !finding.verdict) &&
            words.every((word) => finding.text.includes(word));
        finding.row.hidden = finding.article.hidden = !shown;
        count += Number(shown);
    }
    if (current?.article.hidden) choose(undefined);
    filters.count.value = `${count} of ${findings.length} shown`;
}

/** @type {Record<string, () => void>} */
const KEYS = {
    j: () => move(1),
    k: () => move(-1),
    c: () => decide({ verdict: "confirmed" }),
    f: () => decide({ verdict: "false_positive" }),
    a: () => decide({ verdict: "accepted" }),
    n: editNote,
    u: undo,
    s: save,
    "/": () => one("[name=text]").focus(),
    ...Object.fromEntries(IMPACTS.map((impact, rank) => [5 - rank, () => decide({ impact })])),
};

// For those who prefer the mouse. The one set moves to the chosen finding.
const buttons = Object.assign(document.createElement("span"), { id: "buttons" });
for (const [key, label] of Object.entries({ c: "Confirm", f: "False positive", a: "Accept", n: "Note", u: "Undo" })) {
    buttons.append(Object.assign(document.createElement("button"), { textContent: label, onclick: KEYS[key] }));
}

/**
 * @param {KeyboardEvent} event
 * @returns {void}
 */
function onKey(event) {
    const target = /** @type {HTMLElement} */ (event.target);

    if (target.matches("input:not([type=checkbox]), select")) {
        if (event.key === "Escape") target.blur();
    } else if (!event.ctrlKey && !event.metaKey && !event.altKey && Object.hasOwn(KEYS, event.key)) {
        event.preventDefault();
        KEYS[event.key]();
    }
}

/**
 * @param {MouseEvent} event
 * @returns {void}
 */
function onClick(event) {
    const place = /** @type {HTMLElement} */ (event.target).closest("article, #grid a");
    const finding = findings.find(({ row, article }) => article === place || row.contains(place));

    if (finding && finding !== current) choose(finding);
}

if (form) {
    form.addEventListener("input", () => filter(form));
    form.addEventListener("submit", (event) => {
        event.preventDefault();
        one("[name=text]").blur();
    });
    one("#save").addEventListener("click", save);
    addEventListener("keydown", onKey);
    addEventListener("click", onClick);
    addEventListener("beforeunload", (event) => {
        if (!isStored && [...drafts.values()].some((draft) => !draft.saved)) event.preventDefault();
    });
    // Another tab of this page has decided something.
    addEventListener("storage", ({ key }) => {
        if (key !== STORE) return;
        drafts.clear();
        for (const [id, draft] of readDrafts()) drafts.set(id, draft);
        refresh(false);
    });
    form.hidden = false;
    refresh(false);
    filter(form);
}
