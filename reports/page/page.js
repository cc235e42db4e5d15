// Builds the report's verdicts and its table, which can be searched, sorted and opened row by row.
"use strict";

const FIRST_ROWS = 400; // More are drawn on request, so that a large report opens at once.
const GROUPED = new Intl.NumberFormat("en");
const GRAVITY = ["error", "fail", "xpass", "inconclusive", "xfail", "skip", "pass"];

const byId = (id) => document.getElementById(id);
const runs = JSON.parse(byId("data").textContent);

// Children that are strings become text, never markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function gravity(record) {
  if (!record) return GRAVITY.indexOf("skip");
  const rank = GRAVITY.indexOf(record.verdict);
  return record.change === "regressed" ? Math.min(rank, GRAVITY.indexOf("xpass")) : rank;
}

// The largest share of a bound in steps that is used; undefined if no bound is in steps.
function shareOfBound(record) {
  const bounded = record.profile.filter((bin) => bin.bound !== undefined);
  if (bounded.length === 0) return undefined;
  return Math.max(...bounded.map((bin) => (bin.max_steps === 0 ? 0 : bin.max_steps / bin.bound)));
}

// One row for each case and mode, holding each run's record of it.
function collectRows() {
  const rows = new Map();
  runs.forEach((run, i) => {
    for (const record of run.cases) {
      if (!rows.has(record.label)) rows.set(record.label, { records: runs.map(() => undefined) });
      const row = Object.assign(rows.get(record.label), { label: record.label, bound: record.bound });
      row.records[i] = record;
      row.words = [row.words, record.label, record.callable, record.verdict, record.change]
        .join(" ").toLowerCase();
      record.profile = record.profile.map(([low, high, max_steps, max_ulp, bound]) =>
        ({ low, high, max_steps, max_ulp, bound }));
      record.share = shareOfBound(record);
    }
  });
  for (const row of rows.values()) {
    row.gravity = Math.min(...row.records.map(gravity));
    row.differs = row.records.some((record) => record?.digest !== row.records[0]?.digest);
  }
  return [...rows.values()].sort((a, b) => a.gravity - b.gravity);
}

function verdictCell(record) {
  const words = [record.verdict, record.change].filter((word) => word && word !== "same");
  return words.map((word) => element("span", { className: word }, word));
}

function meterCell({ share }) {
  if (share === undefined) return [];
  const fill = element("span", { style: `width: ${Math.min(100, 100 * share)}%` });
  const title = share > 1 ? "beyond the bound" : `${Math.round(100 * share)}% of the bound`;
  return [element("span", { className: share > 1 ? "meter over" : "meter", title }, fill)];
}

function runColumns(i) {
  const column = (title, className, value, cell) => ({
    title, className,
    value: ({ records }) => (records[i] ? value(records[i]) ?? -1 : -1),
    cell: ({ records }) => (records[i] ? cell(records[i]) : className === "verdict" ? ["not run"] : []),
  });
  const number = (title, key, text) => column(title, "number", (record) => record[key],
    (record) => (record.checked > 0 ? [text(record)] : []));
  const count = (title, key) => number(title, key, (record) =>
    record[key] < 1e12 ? GROUPED.format(record[key]) : record[key].toExponential(3));
  const counts = [count("Checked", "checked"), count("Failed", "failed")];
  return [
    column("Verdict", "verdict", (record) => -gravity(record), verdictCell),
    ...(runs.length === 1 ? counts : []),
    count("Max steps", "max_steps"),
    number("Max ulp", "max_ulp", (record) => record.ulp_text),
    column("Of bound", "", (record) => record.share, meterCell),
  ];
}

const rows = collectRows();
const columns = [
  { title: "Case", className: "name", value: (row) => row.label,
    cell: (row) => [element("button", { type: "button" }, row.label)] },
  { title: "Documented bound", className: "bound", value: (row) => row.bound,
    cell: (row) => [element("span", { title: row.bound }, row.bound)] },
  ...runs.flatMap((_, i) => runColumns(i)),
];

function panel(record, i) {
  if (!record) return "";
  const facts = `${record.callable}: ${record.checked} checked (${record.coverage}), ` +
    `${record.incorrectly_rounded} incorrectly rounded. Bound: ${record.bound}.`;
  const sfu = record.nominal_sfu ? "It uses a model of the special function unit, so a GPU's results may differ." : "";
  return element("section", {},
    runs.length > 1 ? element("h2", {}, runs[i].name) : "",
    ...[record.outcome, record.change_text, facts, sfu].filter(Boolean).map((text) => element("p", {}, text)),
    element("div", { className: "plots" },
      record.profile.length > 0 ? errorPlot(record) : "",
      record.steps_histogram.length > 0 ? histogram(record.steps_histogram) : ""),
    record.speed ? element("pre", {}, speedText(record.speed, runs[i])) : "",
    record.worst_text ? element("pre", {}, `Worst input\n${record.worst_text}`) : "");
}

function detailRow(row) {
  const panels = element("div", { className: "panels" }, ...row.records.map(panel));
  return element("tr", { className: "detail" }, element("td", { colSpan: columns.length }, panels));
}

function tableRows(row) {
  if (!row.node) {
    const cells = columns.map(({ className, cell }) => element("td", { className }, ...cell(row)));
    row.node = element("tr", { className: "case", onclick: () => toggle(row) }, ...cells);
  }
  row.node.querySelector("button").setAttribute("aria-expanded", Boolean(row.detail));
  return row.detail ? [row.node, row.detail] : [row.node];
}

function toggle(row) {
  row.detail?.remove();
  row.detail = row.detail ? undefined : detailRow(row);
  const [node, ...detail] = tableRows(row);
  node.after(...detail);
  if (row.detail) history.replaceState(null, "", `#${encodeURI(row.label)}`);
}

function drawRows(limit = FIRST_ROWS) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [problems, different] = ["only-problems", "only-different"].map((id) => byId(id).checked);
  const matching = rows.filter((row) => words.every((word) => row.words.includes(word)) &&
    (!problems || row.gravity < GRAVITY.indexOf("skip")) && (!different || row.differs));
  const drawn = matching.filter((row, i) => i < limit || row.detail);
  document.querySelector("tbody").replaceChildren(...drawn.flatMap(tableRows));
  byId("speeds").replaceChildren(...runs.map((run, i) => speedPlots(run, matching.map((row) => row.records[i]))));
  byId("shown").textContent = `${drawn.length} of ${rows.length} cases shown`;
  byId("more").hidden = drawn.length === matching.length;
}

// Text sorts upward first, and numbers downward; a second click reverses that.
function sortBy(column, heading) {
  const current = heading.getAttribute("aria-sort");
  const upward = current ? current === "descending" : typeof column.value(rows[0]) === "string";
  for (const other of document.querySelectorAll("th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", upward ? "ascending" : "descending");
  const order = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
  rows.sort((a, b) => order(column.value(a), column.value(b)) * (upward ? 1 : -1));
  drawRows();
}

function drawHeadings() {
  const head = document.querySelector("thead");
  if (runs.length > 1) {
    const colSpan = runColumns(0).length;
    head.append(element("tr", {}, element("td", { colSpan: 2 }),
      ...runs.map((run) => element("th", { colSpan, className: "verdict" }, run.name))));
  }
  head.append(element("tr", {}, ...columns.map((column) => {
    const heading = element("th", { className: column.className, scope: "col" },
      element("button", { type: "button", onclick: () => sortBy(column, heading) }, column.title));
    return heading;
  })));
}

function drawVerdicts() {
  document.title = `ulpgate: ${runs.map((run) => run.headline).join(", ")}`;
  byId("runs").append(...runs.map((run) => element("section", { className: run.headline },
    element("h1", {}, element("strong", {}, run.headline), run.counts),
    element("p", {}, `On ${run.device}`),
    element("p", {}, `${runs.length > 1 ? `${run.name}:` : "With"} ${run.settings}`))));
}

drawVerdicts();
drawHeadings();
byId("differences").hidden = runs.length === 1;
byId("filters").oninput = () => drawRows();
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = () => drawRows(Infinity);
// An address that ends in #math/f32/exp opens that case.
const linked = rows.find((row) => location.hash === `#${encodeURI(row.label)}`);
if (linked) linked.detail = detailRow(linked);
drawRows();
linked?.detail.scrollIntoView({ block: "nearest" });
