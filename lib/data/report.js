// The filters of the HTML report. Each row of the grid has the article at the same position.

const form = document.querySelector("form");
const articles = document.querySelectorAll("article");
const rows = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#grid tbody tr"));

const findings = Array.from(rows, (row, index) => ({
    elements: [row, articles[index]],
    impact: Number(row.dataset.impact),
    live: row.dataset.standing === "live",
    families: Array.from(row.querySelectorAll(".agrees"), (td) => td.getAttribute("data-family")),
    text: (articles[index].textContent ?? "").toLowerCase(),
}));

/**
 * @param {HTMLFormElement} filters
 * @returns {void}
 */
function apply(filters) {
    const chosen = new FormData(filters);
    const words = String(chosen.get("text")).toLowerCase().split(/\s+/);
    const family = String(chosen.get("family"));
    let count = 0;

    for (const finding of findings) {
        const shown =
            (finding.live || chosen.has("folded")) &&
            finding.impact >= Number(chosen.get("impact")) &&
            (!family || finding.families.includes(family)) &&
            (!chosen.has("agreed") || finding.families.length > 1) &&
            words.every((word) => finding.text.includes(word));
        for (const element of finding.elements) element.hidden = !shown;
        count += Number(shown);
    }
    filters.count.value = `${count} of ${findings.length} shown`;
}

if (form) {
    form.addEventListener("input", () => apply(form));
    form.addEventListener("submit", (event) => event.preventDefault());
    form.hidden = false;
    apply(form);
}
