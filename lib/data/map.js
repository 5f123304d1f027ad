// The map's page: draws its graphs, and filters its tables. lib/map/formats/graph.h has the data.

/**
 * @typedef {{id: string, label: string, kind: string, contract?: string}} Vertex
 * @typedef {{from: string, to: string, kind: string, labels: string[]}} Edge
 * @typedef {{nodes: Vertex[], edges: Edge[]}} Graph
 *
 * A box is a node, or else the room for an edge that passes through a column.
 * @typedef {{node?: Vertex, column: number, x: number, y: number, width: number, height: number,
 *            before: Box[], after: Box[]}} Box
 * @typedef {{edge: Edge, boxes: Box[], backward: boolean}} Route
 */

const LETTER = 7.3, NODE_HEIGHT = 22, ROW_GAP = 7, COLUMN_GAP = 56, MARGIN = 16, LEAST_ROW_WIDTH = 800;
const LONGEST_LABEL = 36, SWEEPS = 8, MOST_NODES_AT_FIRST = 45, SMALLEST_SCALE = 0.7;

/** @type {Record<string, string>} */
const MEANINGS = {
    contract: "contract", abstract: "abstract", interface: "interface", outside: "external",
    open: "open to outsiders", restricted: "restricted", call: "calls", view: "only reads",
    create: "creates", delegate: "delegatecall", inherits: "inherits from",
};

/**
 * The nodes in an order in which every edge leads forward, but for those that close a cycle.
 * @param {Graph} graph
 * @returns {string[]}
 */
function topologicalOrder({ nodes, edges }) {
    /** @type {Map<string, string[]>} */
    const successors = new Map(nodes.map((node) => [node.id, []]));
    const called = new Set(edges.map((edge) => edge.to));
    const seen = new Set();
    /** @type {string[]} */
    const finished = [];
    /** @param {string} id */
    const visit = (id) => {
        if (seen.has(id)) return;
        seen.add(id);
        successors.get(id)?.forEach(visit);
        finished.push(id);
    };

    for (const edge of edges) successors.get(edge.from)?.push(edge.to);
    for (const node of nodes) if (!called.has(node.id)) visit(node.id);
    for (const node of nodes) visit(node.id);
    return finished.reverse();
}

/**
 * Long names differ at either end, so the middle gives way.
 * @param {Vertex} node
 * @returns {string}
 */
function shortLabel({ label }) {
    const half = LONGEST_LABEL / 2;
    return label.length > LONGEST_LABEL ? `${label.slice(0, half)}…${label.slice(1 - half)}` : label;
}

/**
 * @param {number} column
 * @param {Vertex} [node]
 * @returns {Box}
 */
function newBox(column, node) {
    const width = node ? shortLabel(node).length * LETTER + 16 : 0;
    return { node, column, x: 0, y: 0, width, height: node ? NODE_HEIGHT : 0, before: [], after: [] };
}

/**
 * Puts each node one column past its last caller, and leads each edge through those between.
 * The edges into one node share their way.
 * @param {Graph} graph
 * @returns {{boxes: Box[], routes: Route[]}}
 */
function assignColumns(graph) {
    const rank = new Map(topologicalOrder(graph).map((id, index) => [id, index]));
    const boxes = new Map(graph.nodes.map((node) => [node.id, newBox(0, node)]));
    const rankOf = (/** @type {Box} */ box) => rank.get(box.node?.id ?? "") ?? 0;
    const routes = graph.edges.map((edge) => {
        const ends = /** @type {Box[]} */ ([boxes.get(edge.from), boxes.get(edge.to)]);
        const backward = rankOf(ends[0]) > rankOf(ends[1]);
        return { edge, boxes: backward ? ends.reverse() : ends, backward };
    });

    routes.sort((one, other) => rankOf(one.boxes[0]) - rankOf(other.boxes[0]));
    for (const { boxes: [left, right] } of routes)
        right.column = Math.max(right.column, left.column + 1);
    for (const { edge, boxes: way, backward } of routes) {
        const right = /** @type {Box} */ (way.pop());

        for (let column = way[0].column + 1; column < right.column; column++) {
            const key = JSON.stringify([edge.to, edge.kind, backward, column]);
            const box = boxes.get(key) ?? newBox(column);
            boxes.set(key, box);
            way.push(box);
        }
        way.push(right);
        way.slice(1).forEach((box, index) => {
            box.before.push(way[index]);
            way[index].after.push(box);
        });
    }
    return { boxes: [...boxes.values()], routes };
}

/**
 * Moves the boxes of a column as near to their neighbours as they can get without overlapping.
 * Those that crowd each other form a run, which is centred on what its members want.
 * @param {Box[]} column
 * @param {(box: Box) => Box[]} neighbours
 * @returns {void}
 */
function settle(column, neighbours) {
    /** @type {{boxes: Box[], top: number, height: number}[]} */
    const runs = [];

    for (const box of column) {
        const others = neighbours(box);
        if (others.length) box.y = others.reduce((sum, other) => sum + other.y, 0) / others.length;
    }
    for (const box of column.sort((one, other) => one.y - other.y)) {
        let run = { boxes: [box], top: box.y - box.height / 2, height: box.height + ROW_GAP };

        for (let last; (last = runs.at(-1)) && last.top + last.height > run.top; runs.pop()) {
            const boxes = [...last.boxes, ...run.boxes];
            const pull = last.top * last.boxes.length + (run.top - last.height) * run.boxes.length;
            run = { boxes, top: pull / boxes.length, height: last.height + run.height };
        }
        runs.push(run);
    }
    for (let { boxes, top } of runs) {
        for (const box of boxes) {
            box.y = top + box.height / 2;
            top += box.height + ROW_GAP;
        }
    }
}

/**
 * The sets of boxes that edges connect, the largest first.
 * @param {Box[]} boxes
 * @returns {Box[][]}
 */
function components(boxes) {
    const unseen = new Set(boxes), found = [];

    for (const first of unseen) {
        const component = new Set([first]);

        for (const box of component) {
            unseen.delete(box);
            for (const other of [...box.before, ...box.after]) component.add(other);
        }
        found.push([...component]);
    }
    return found.sort((one, other) => other.length - one.length);
}

/**
 * Sugiyama's layered drawing of a component, from left to right, with its first row at `top`.
 * @param {Box[]} component
 * @param {number} top
 * @returns {void}
 */
function arrange(component, top) {
    /** @type {Box[][]} */
    const columns = [];
    let x = MARGIN;

    for (const box of component) box.y = (columns[box.column] ??= []).push(box) * NODE_HEIGHT;
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
        for (const column of columns) settle(column, (box) => box.before);
        for (const column of [...columns].reverse()) settle(column, (box) => box.after);
    }
    for (const column of columns) settle(column, (box) => [...box.before, ...box.after]);

    const shift = top - component.reduce((least, box) => Math.min(least, box.y), Infinity);
    for (const column of columns) {
        const width = column.reduce((most, box) => Math.max(most, box.width), 0);
        for (const box of column) Object.assign(box, { x, width, y: box.y + shift });
        x += width + COLUMN_GAP;
    }
}

/**
 * Components stand one below another, and nodes without edges in rows below them all.
 * @param {Graph} graph
 * @returns {{boxes: Box[], routes: Route[], width: number, height: number}}
 */
function layOut(graph) {
    const { boxes, routes } = assignColumns(graph);
    const isAlone = (/** @type {Box} */ box) => !box.before.length && !box.after.length;
    const linked = boxes.filter((box) => !isAlone(box));
    let x = MARGIN, y = MARGIN * 2;

    for (const component of components(linked)) {
        arrange(component, y);
        y = component.reduce((most, box) => Math.max(most, box.y), 0) + NODE_HEIGHT + MARGIN;
    }

    const rowWidth = linked.reduce((most, box) => Math.max(most, box.x + box.width), LEAST_ROW_WIDTH);
    for (const box of boxes.filter(isAlone)) {
        if (x + box.width > rowWidth) [x, y] = [MARGIN, y + NODE_HEIGHT + ROW_GAP];
        Object.assign(box, { x, y });
        x += box.width + ROW_GAP;
    }
    return {
        boxes, routes,
        width: boxes.reduce((most, box) => Math.max(most, box.x + box.width), 0) + MARGIN,
        height: boxes.reduce((most, box) => Math.max(most, box.y), 0) + MARGIN * 2,
    };
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {SVGElement}
 */
function shape(name, attributes, ...children) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);

    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
    element.append(...children);
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function tag(name, properties, ...children) {
    const element = Object.assign(document.createElement(name), properties);

    element.append(...children);
    return element;
}

/**
 * An edge that leads backward runs a little lower, so that it hides no edge that leads forward.
 * @param {Route} route
 * @returns {SVGElement}
 */
function drawEdge({ edge, boxes, backward }) {
    const drop = backward ? 6 : 0, first = boxes[0], last = boxes[boxes.length - 1];
    let line = `M${first.x + first.width},${first.y + drop}`;

    boxes.slice(1).forEach((box, index) => {
        const middle = box.x - COLUMN_GAP / 2, y = box.y + drop;
        line += `C${middle},${boxes[index].y + drop} ${middle},${y} ${box.x},${y}`;
        line += box === last ? "" : `h${box.width}`;
    });
    const head = backward
        ? `M${first.x + first.width},${first.y + drop}l7,-3.5v7z`
        : `M${last.x},${last.y}l-7,-3.5v7z`;
    return shape("g", { class: `edge ${edge.kind}` },
        shape("title", {}, [`${edge.from} → ${edge.to}`, ...edge.labels].join("\n")),
        shape("path", { class: "line", d: line }), shape("path", { class: "head", d: head }));
}

/**
 * Pointing at a node dims all but its neighbours, and a click chooses it.
 * @param {Graph} graph
 * @param {string} chosen
 * @param {(id: string) => void} choose
 * @returns {SVGElement}
 */
function drawGraph(graph, chosen, choose) {
    const { boxes, routes, width, height } = layOut(graph);
    const svg = shape("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img" });
    const edges = routes.map((route) => ({ ...route.edge, element: drawEdge(route) }));
    /** @type {Map<string, SVGElement>} */
    const nodes = new Map();

    for (const { node, x, y, width, height } of boxes) {
        if (!node) continue;
        const element = shape("g", { class: `node ${node.kind} ${node.id === chosen ? "chosen" : ""}` },
            shape("title", {}, node.label),
            shape("rect", { x, y: y - height / 2, width, height, rx: 4 }),
            shape("text", { x: x + width / 2, y }, shortLabel(node)));

        element.addEventListener("click", () => choose(node.id === chosen ? "" : node.id));
        element.addEventListener("pointerenter", () => {
            for (const edge of edges.filter(({ from, to }) => from === node.id || to === node.id))
                for (const near of [edge.element, nodes.get(edge.from), nodes.get(edge.to)])
                    near?.classList.add("near");
        });
        element.addEventListener("pointerleave", () =>
            svg.querySelectorAll(".near").forEach((near) => near.classList.remove("near")));
        nodes.set(node.id, element);
    }
    svg.append(...edges.map((edge) => edge.element), ...nodes.values());
    return svg;
}

/**
 * What leads to a node and what it leads to, up to `depth` edges away.
 * @param {Graph} graph
 * @param {string} id
 * @param {number} depth
 * @returns {Graph}
 */
function surroundings({ nodes, edges }, id, depth) {
    /** @type {Set<Edge>} */
    const kept = new Set();

    for (const [near, far] of /** @type {const} */ ([["from", "to"], ["to", "from"]])) {
        const distances = new Map([[id, 0]]);

        for (const [here, distance] of distances) {
            for (const edge of edges.filter((edge) => edge[near] === here && distance < depth)) {
                kept.add(edge);
                if (!distances.has(edge[far])) distances.set(edge[far], distance + 1);
            }
        }
    }
    const ids = new Set([id, ...[...kept].flatMap((edge) => [edge.from, edge.to])]);
    return { nodes: nodes.filter((node) => ids.has(node.id)), edges: [...kept] };
}

/**
 * @param {Graph} graph
 * @param {boolean} withOutside
 * @param {boolean} withViews
 * @returns {Graph}
 */
function thinned(graph, withOutside, withViews) {
    const isForeign = (/** @type {Vertex} */ node) => node.kind === "outside" && !node.contract;
    const hidden = new Set(graph.nodes.filter((node) => !withOutside && isForeign(node)).map((node) => node.id));
    const edges = graph.edges.filter((edge) =>
        edge.from !== edge.to && !hidden.has(edge.to) && (withViews || edge.kind !== "view"));
    const called = new Set(edges.map((edge) => edge.to));

    return { nodes: graph.nodes.filter((node) => node.kind !== "outside" || called.has(node.id)), edges };
}

/**
 * @param {Graph} graph
 * @returns {HTMLElement[]}
 */
function legendOf({ nodes, edges }) {
    /** @type {(what: string, items: {kind: string}[]) => HTMLElement[]} */
    const keys = (what, items) => Object.keys(MEANINGS)
        .filter((kind) => items.some((item) => item.kind === kind))
        .map((kind) => tag("span", { className: `${what} ${kind}` }, MEANINGS[kind]));

    return [...keys("node", nodes), ...keys("edge", edges)];
}

/**
 * A large overview begins without what lies outside the project. Between contracts, nearly all lead
 * to each other, so a choice shows only the next ones; other graphs show whole paths.
 * @param {HTMLElement} panel
 * @returns {void}
 */
function presentGraph(panel) {
    const graph = /** @type {Graph} */ (JSON.parse(panel.dataset.graph ?? ""));
    const depth = graph.edges.some((edge) => edge.labels.length) ? 1 : Infinity;
    const isSmall = graph.nodes.length <= MOST_NODES_AT_FIRST || !panel.closest("#overview");
    const sorted = [...graph.nodes].sort((one, other) => one.label.localeCompare(other.label));
    const focus = tag("select", { name: "focus" }, new Option("everything", ""),
        ...sorted.map((node) => new Option(node.label, node.id)));
    const outside = tag("input", { type: "checkbox", name: "outside", checked: isSmall });
    const views = tag("input", { type: "checkbox", name: "views", checked: true });
    const link = tag("a", {}, "Go to its entry points");
    const canvas = tag("div", { className: "scroll" }), legend = tag("p", { className: "legend" });
    const controls = tag("p", { className: "controls" }, tag("label", {}, "Show ", focus),
        tag("label", {}, outside, " what is outside the project"),
        tag("label", { hidden: !graph.edges.some((edge) => edge.kind === "view") }, views, " calls that only read"),
        link);

    const draw = () => {
        const whole = thinned(graph, outside.checked, views.checked);
        const shown = focus.value ? surroundings(whole, focus.value, depth) : whole;
        const svg = drawGraph(shown, focus.value, (id) => {
            focus.value = id;
            focus.dispatchEvent(new Event("change", { bubbles: true }));
        });
        const width = Number(svg.getAttribute("width"));
        const home = `contract-${graph.nodes.find((node) => node.id === focus.value)?.contract}`;

        svg.setAttribute("width", String(Math.min(width, Math.max(canvas.clientWidth, width * SMALLEST_SCALE))));
        canvas.replaceChildren(svg);
        legend.replaceChildren(...legendOf(shown));
        Object.assign(link, { href: `#${home}`, hidden: !document.getElementById(home) });
    };

    focus.addEventListener("change", () => {
        outside.checked = isSmall || focus.value !== "";
        views.checked ||= focus.value !== "";
    });
    controls.addEventListener("change", draw);
    panel.append(controls, canvas, legend);
    draw();
}

/**
 * A row matches by its own text and the name of its contract. Tables with matches are unfolded,
 * and as they were when the filter is cleared.
 * @param {HTMLFormElement} form
 * @returns {() => void}
 */
function filterOf(form) {
    const links = new Map(Array.from(document.querySelectorAll("nav a"),
        (link) => [link.getAttribute("href"), link.parentElement]));
    const sections = Array.from(document.querySelectorAll("section"), (section) => ({
        element: section,
        link: /** @type {HTMLElement} */ (links.get(`#${section.id}`)),
        panels: Array.from(section.querySelectorAll("details"), (panel) => ({
            element: panel,
            wasOpen: panel.open,
            rows: Array.from(panel.querySelector("tbody")?.rows ?? [], (row) => ({
                element: row,
                text: [section.querySelector(":scope > h2"), ...row.cells]
                    .map((part) => part?.textContent).join(" ").toLowerCase(),
            })),
        })),
    }));

    return () => {
        const chosen = new FormData(form);
        const words = String(chosen.get("text")).toLowerCase().split(/\s+/).filter(Boolean);
        const isActive = words.length > 0 || chosen.has("open");
        let count = 0;

        for (const { element, link, panels } of sections) {
            for (const panel of panels) {
                for (const row of panel.rows)
                    row.element.hidden = !words.every((word) => row.text.includes(word)) ||
                        (chosen.has("open") && !row.element.classList.contains("open"));
                const matches = panel.rows.filter((row) => !row.element.hidden).length;

                panel.element.hidden = isActive && !matches;
                panel.element.open = panel.wasOpen || (words.length > 0 && matches > 0);
                count += panel.element.open ? matches : 0;
            }
            element.hidden = link.hidden = isActive && panels.every((panel) => panel.element.hidden);
        }
        form.count.value = isActive ? `${count} ${count === 1 ? "row matches" : "rows match"}` : "";
    };
}

for (const panel of /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".graph"))) {
    const present = () => panel.open && !panel.querySelector("svg") && presentGraph(panel);

    panel.addEventListener("toggle", present);
    present();
}

const filters = /** @type {HTMLFormElement} */ (document.querySelector("nav form"));
/** @type {(() => void) | undefined} */
let filter;

filters.hidden = false;
filters.addEventListener("input", () => (filter ??= filterOf(filters))());
filters.addEventListener("submit", (event) => event.preventDefault());
