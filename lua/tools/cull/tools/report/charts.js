// The plot of the policies, and the timeline of the flight.

const TIMELINE_MARGIN = 8;

// Text only ever goes in as text, so no name can become markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  const space = document.querySelector("svg").namespaceURI;
  return fill(document.createElementNS(space, tag), attributes, children);
}

function figure(number) {
  const digits = number >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return number.toLocaleString("en", digits);
}

function counted(number, noun) {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

function brief(number) {
  return number.toLocaleString("en", { notation: "compact" });
}

// Losses span powers of ten, and none at all is what matters most, so 0 has a place of its own.
function lossScale(most) {
  const top = Math.max(Math.ceil(Math.log10(most || 1)), 1);
  const ticks = [0, ...Array.from({ length: top + 1 }, (_, power) => 10 ** power)];
  return { ticks, share: (lost) => (lost >= 1 ? Math.log10(lost) + 1 : lost && 0.4 + 0.6 * lost) / (top + 1) };
}

function drawnScale(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 4) / 4));
  const step = unit * [1, 2, 5, 10].find((times) => 4 * times * unit >= most);
  const count = Math.max(Math.ceil(most / step), 1);
  return { ticks: Array.from({ length: count + 1 }, (_, i) => i * step), share: (drawn) => drawn / (count * step) };
}

function drawPlot(node, policies, roleOf, onPick) {
  const { width, height } = node.getBoundingClientRect();
  const [left, right, top, bottom] = [52, width - 16, 12, height - 40];
  const across = drawnScale(Math.max(...policies.map((policy) => policy.triangles)));
  const up = lossScale(Math.max(...policies.map((policy) => policy.pixels_lost)));
  const xOf = (drawn) => left + (right - left) * across.share(drawn);
  const yOf = (lost) => bottom - (bottom - top) * up.share(lost);
  const placed = [];
  const points = policies.map((policy, rank) => {
    const [x, y] = [xOf(policy.triangles), yOf(policy.pixels_lost)];
    // One that would hide another stands aside, on a stalk.
    let aside = x;
    while (placed.some(([a, b]) => Math.hypot(a - aside, b - y) < 14)) aside += x < width / 2 ? 3 : -3;
    placed.push([aside, y]);
    const title = `${policy.name}: ${counted(policy.triangles, "triangle")}, ${counted(policy.pixels_lost, "pixel")} lost`;
    const point = svg("g", { class: `point ${roleOf(policy)}` },
      svg("title", {}, title),
      svg("line", { x1: x, x2: aside, y1: y, y2: y, stroke: "#6b7585" }),
      svg("circle", { cx: aside, cy: y, r: 9 }),
      svg("text", { x: aside, y: y + 4, "text-anchor": "middle" }, rank + 1));
    point.addEventListener("click", () => onPick(policy));
    return point;
  });
  node.replaceChildren(
    ...up.ticks.flatMap((tick) => [
      svg("line", { class: "rule", x1: left, x2: right, y1: yOf(tick), y2: yOf(tick) }),
      svg("text", { x: left - 12, y: yOf(tick) + 4, "text-anchor": "end" }, brief(tick)),
    ]),
    ...across.ticks.map((tick) => svg("text", { x: xOf(tick), y: bottom + 22, "text-anchor": "middle" }, brief(tick))),
    svg("text", { x: (left + right) / 2, y: height - 3, "text-anchor": "middle" }, "triangles drawn a frame"),
    svg("text", { transform: `translate(9 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, "pixels lost a frame"),
    ...points.reverse());
}

function frameAt(node, event, frames) {
  const box = node.getBoundingClientRect();
  return ((event.clientX - box.left - TIMELINE_MARGIN) / (box.width - 2 * TIMELINE_MARGIN)) * (frames - 1);
}

// `tracks` are { role, series, worst }.
function drawTimeline(node, tracks, frame) {
  const { width } = node.getBoundingClientRect();
  const frames = tracks[0].series.lost.length;
  const xOf = (at) => TIMELINE_MARGIN + ((width - 2 * TIMELINE_MARGIN) * at) / Math.max(frames - 1, 1);
  const band = (key, name, top, bottom) => {
    const most = Math.max(...tracks.map(({ series }) => Math.max(...series[key])));
    const lines = tracks.map(({ role, series }) => {
      const points = series[key].map((value, at) => `${xOf(at)} ${bottom - ((bottom - top - 14) * value) / (most || 1)}`);
      return svg("path", { class: role, d: `M${xOf(0)} ${bottom}L${points.join("L")}V${bottom}` });
    });
    const caption = most ? `${name}, up to ${figure(most)}` : `${name}: none`;
    return [...lines, svg("text", { x: TIMELINE_MARGIN + 6, y: top + 10 }, caption)];
  };
  node.replaceChildren(
    ...band("lost", "pixels lost", 12, 68),
    ...band("drawn", "triangles drawn", 74, 130),
    ...tracks.flatMap(({ role, worst }) =>
      worst.map((at) => svg("path", { class: `worst ${role}`, d: `M${xOf(at)} 11l-6 -10h12z` }))),
    svg("line", { class: "cursor", x1: xOf(frame), x2: xOf(frame), y1: 12, y2: 132 }));
}

