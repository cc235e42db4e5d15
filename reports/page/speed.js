// Draws what `bench` found: accuracy against speed, and each case's table of speeds.
"use strict";

const SCATTER = { width: 660, height: 340, left: 56, right: 70, top: 28, bottom: 38 };
const ERROR_LIMITS = [0.25, 2 ** 20]; // Errors beyond these are drawn at them.
const MOST_LABELS = 30;

const isFast = ({ id, mode }) => /^(fast|ptx)\//.test(id) || mode === "fast-math";
// A function's variants differ in their suite or mode alone.
const familyOf = ({ id }) => id.slice(id.indexOf("/") + 1);
const errorOf = (record) => record.max_normwise ?? record.max_ulp;

// Maps [least, greatest] to [from, to] by logarithms, with ticks at powers of two.
function logScale(least, greatest, from, to) {
  const [low, high] = [Math.floor(Math.log2(least) - 0.1), Math.ceil(Math.log2(greatest) + 0.1)];
  const ticks = [];
  for (let power = low; power <= high; power += Math.ceil((high - low) / 7)) ticks.push(2 ** power);
  return { ticks, at: (value) => from + ((to - from) * (Math.log2(value) - low)) / (high - low) };
}

// `rate` gives a row's speed, or nothing.
function scatter(records, caption, axisName, rate) {
  const clamped = (error) => Math.min(Math.max(error, ERROR_LIMITS[0]), ERROR_LIMITS[1]);
  const points = records
    .map((record) => ({ record, rate: rate(record.speed.rows[0]), error: clamped(errorOf(record)) }))
    .filter((point) => point.rate > 0 && Number.isFinite(point.rate));
  if (points.length === 0) return "";
  const { width, height, left, right, top, bottom } = SCATTER;
  const scale = (key, from, to) => {
    const values = points.map((point) => point[key]);
    return logScale(Math.min(...values), Math.max(...values), from, to);
  };
  const [x, y] = [scale("rate", left, width - right), scale("error", height - bottom, top)];
  const text = (at, level, anchor, words, style = "") =>
    shape("text", { x: at, y: level, "text-anchor": anchor, class: style }, words);
  const line = (x1, y1, x2, y2, style) => shape("line", { x1, y1, x2, y2, class: style });
  const svg = shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": caption },
    text(left, 14, "start", caption, "caption"), text(width / 2, height - 4, "middle", axisName));
  for (const tick of x.ticks) {
    svg.append(line(x.at(tick), top, x.at(tick), height - bottom, "grid"),
      text(x.at(tick), height - bottom + 15, "middle", shortNumber(tick)));
  }
  for (const tick of y.ticks) {
    svg.append(line(left, y.at(tick), width - right, y.at(tick), "grid"),
      text(left - 6, y.at(tick) + 4, "end", shortNumber(tick)));
  }
  const precise = new Map();
  for (const point of points) {
    Object.assign(point, { x: x.at(point.rate), y: y.at(point.error), family: familyOf(point.record) });
    if (!isFast(point.record) && !precise.has(point.family)) precise.set(point.family, point);
  }
  for (const point of points) {
    const twin = isFast(point.record) && precise.get(point.family);
    if (twin) svg.append(line(twin.x, twin.y, point.x, point.y, "twins"));
  }
  for (const { record, rate, x: cx, y: cy } of points) {
    svg.append(shape("circle", { cx, cy, r: 4, class: isFast(record) ? "fast" : "precise" },
      shape("title", {}, `${record.label}: ${shortNumber(errorOf(record))} ulp, ${shortNumber(rate)}`)));
    if (points.length <= MOST_LABELS) svg.append(text(cx + 7, cy - 4, "start", record.label));
  }
  return svg;
}

function speedPlots(run, records) {
  const timed = records.filter((record) => record?.speed?.rows.length > 0);
  if (timed.length === 0) return "";
  const owner = run.on_executor ? "the executor's own throughput" : "throughput";
  return element("section", {},
    element("div", { className: "plots" },
      scatter(timed, `Largest error in ulp against ${owner}`, "billions of calls a second",
        (row) => 1 / row.throughput?.ns),
      scatter(timed, "Largest error in ulp against the length of the PTX", "instructions for each call",
        (row) => row.instructions)),
    element("p", {}, `${run.name}: hollow points are fast variants, joined to their precise ones. ` +
      `Errors are drawn from 1/4 to a million ulp. ${run.times}`));
}

function speedText({ resources, rows }, run) {
  const time = (name, timing) => timing && `${name} ${timing.hidden_by_loop ? "under " : ""}` +
    `${shortNumber(timing.ns)} ns, noise ${Math.round(100 * timing.noise)}%`;
  const lines = rows.map((row) => `  ${row.inputs.padEnd(10)}` + [
    row.instructions !== undefined && `${shortNumber(row.instructions)} PTX instructions`,
    time("throughput: one call in", row.throughput), time("latency", row.latency),
  ].filter(Boolean).join("; "));
  if (resources) {
    lines.push(`  ${resources.registers} registers, ${resources.spill_bytes} bytes spilled, ` +
      `${resources.stack_bytes} bytes of stack`);
  }
  return [`Speed. ${run.times}`, ...lines].join("\n");
}
