// Draws one case's plots as SVG: the error over the input range, and the histogram of errors.
"use strict";

const PLOT = { height: 200, left: 46, right: 24, top: 26, bottom: 36 };
const PLOT_FLOOR = PLOT.height - PLOT.bottom;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function shortNumber(value) {
  const size = Math.abs(value);
  if (size === 0 || (size >= 0.01 && size < 1e4)) return String(Number(value.toPrecision(4)));
  return value.toExponential(0).replace("e+", "e");
}

// Linear for small numbers. Otherwise logarithmic, shifted by one so that zero has a place.
function verticalScale(greatest) {
  if (greatest <= 12) {
    const top = Math.floor(greatest) + 1;
    const ticks = Array.from({ length: top + 1 }, (_, i) => i).filter((i) => top < 7 || i % 2 === 0);
    return { ticks, y: (value) => PLOT_FLOOR - ((PLOT_FLOOR - PLOT.top) * value) / top };
  }
  const decades = Math.min(308, Math.ceil(Math.log10(greatest)));
  const ticks = [0];
  for (let power = decades; power > 0; power -= Math.ceil(decades / 4)) ticks.push(10 ** power);
  const share = (value) => Math.log10(1 + value) / decades;
  return { ticks, y: (value) => PLOT_FLOOR - (PLOT_FLOOR - PLOT.top) * share(value) };
}

// Axes for `slots` columns of equal width, with functions that add to them.
function frame(width, caption, axisName, slots, greatest) {
  const { ticks, y } = verticalScale(greatest);
  const x = (slot) => PLOT.left + ((width - PLOT.left - PLOT.right) * slot) / slots;
  const svg = shape("svg", {
    width, height: PLOT.height, viewBox: `0 0 ${width} ${PLOT.height}`,
    role: "img", "aria-label": caption,
  });
  const text = (at, height, anchor, words, style = "") =>
    svg.append(shape("text", { x: at, y: height, "text-anchor": anchor, class: style }, words));
  const column = (slot, value, style) => shape("rect", {
    class: style, x: x(slot), width: (x(1) - x(0)) * 0.9, y: value, height: PLOT_FLOOR - value,
  });
  text(PLOT.left, 14, "start", caption, "caption");
  text(x(slots / 2), PLOT.height - 4, "middle", axisName);
  for (const tick of ticks) {
    svg.append(shape("line", { class: "grid", x1: x(0), x2: x(slots), y1: y(tick), y2: y(tick) }));
    text(PLOT.left - 6, y(tick) + 4, "end", shortNumber(tick));
  }
  return {
    svg,
    tick: (slot, words) => text(x(slot), PLOT_FLOOR + 15, "middle", words),
    bar(slot, value, style, tip) {
      const hover = column(slot, PLOT.top, "hover");
      hover.append(shape("title", {}, tip));
      svg.append(column(slot, y(value), style), hover);
    },
    // A level for each slot, with a gap where it is undefined.
    staircase(values, style) {
      const d = values.map((value, i) => value === undefined ? "" :
        `${values[i - 1] === undefined ? "M" : "L"}${x(i)} ${y(value)}H${x(i + 1)}`).join("");
      svg.append(shape("path", { class: style, d }));
    },
  };
}

function errorPlot({ profile, failed }) {
  const greatest = Math.max(...profile.flatMap((bin) => [bin.max_steps, bin.max_ulp, bin.bound ?? 0]));
  const plot = frame(620, "Largest error in steps (bars) and ulp (line), with the bound (dashes)",
    "first argument", profile.length, greatest);
  const stride = Math.ceil(profile.length / 10);
  profile.forEach((bin, i) => {
    plot.bar(i, bin.max_steps, failed > 0 && bin.max_steps > bin.bound ? "bar over" : "bar",
      `${shortNumber(bin.low)} to ${shortNumber(bin.high)}: ` +
      `${bin.max_steps} steps, about ${shortNumber(bin.max_ulp)} ulp`);
    if (i % stride === 0 && i + stride * 0.8 < profile.length) plot.tick(i, shortNumber(bin.low));
  });
  plot.tick(profile.length, shortNumber(profile.at(-1).high));
  plot.staircase(profile.map((bin) => bin.max_ulp), "ulp");
  plot.staircase(profile.map((bin) => bin.bound), "limit");
  return plot.svg;
}

// Slot 0 counts exact results, and slot n those up to 2^(n-1) steps off.
function histogram(counts) {
  const plot = frame(360, "Results by their error", "steps, up to", Math.max(counts.length, 4),
    Math.max(...counts));
  counts.forEach((count, i) => {
    const steps = i === 0 ? 0 : 2 ** (i - 1);
    plot.bar(i, count, "bar", `${count} results up to ${steps} steps off`);
    if (i % Math.ceil(counts.length / 7) === 0) plot.tick(i + 0.45, shortNumber(steps));
  });
  return plot.svg;
}
