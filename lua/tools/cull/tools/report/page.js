// What is chosen, and the parts of the page that follow it.

const WORST_FRAMES = 3;
const MOST_MATCHES = 12;
const ROLES = ["first", "second"];

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const plans = data.map.plans.map((plan) => paintPlan(data.map, plan));
const frames = data.cameras.length;

// `shot` is a place in data.shots; `item` one in data.items, from 1, or 0 for none.
const chosen = { first: data.policies[0], second: null, shot: 0, item: 0 };

function choose(changes) {
  Object.assign(chosen, changes);
  chosen.shot = Math.min(Math.max(chosen.shot, 0), data.shots.length - 1);
  draw();
}

const rolesInUse = () => ROLES.filter((role) => chosen[role]);
const roleOf = (policy) => ROLES.find((role) => chosen[role] === policy) ?? "";

// Places in data.shots, worst first, and no two close together.
function worstShots({ series }) {
  const values = series.lost.some((lost) => lost > 0) ? series.lost : series.drawn;
  const valueAt = (place) => values[data.shots[place].frame];
  const worst = [];
  for (const place of [...data.shots.keys()].sort((a, b) => valueAt(b) - valueAt(a))) {
    const isApart = worst.every((other) => Math.abs(other - place) > data.shots.length / 20);
    if (isApart && worst.length < WORST_FRAMES && (valueAt(place) > 0 || !worst.length)) worst.push(place);
  }
  return worst;
}

// Gives a function from an item's place to its state, and the sentence that says why.
function verdictsOf(shot, policy) {
  const [verdictAt, shows] = [decode(shot.verdicts), decode(shot.showing)];
  const { losses } = shot.policies[policy.number];
  return (place) => {
    const loss = losses.find(([lost]) => lost === place);
    if (loss) {
      const [, index, pixels, sentence] = loss;
      const subject = index ? `Its instance ${index}` : "It";
      return ["lost", `${subject} would show in ${counted(pixels, "pixel")}. ${data.sentences[sentence - 1]}`];
    }
    if (place > data.mapped) return [null, "It is not among this frame's largest losses, and nothing more is recorded of it."];
    const verdict = verdictAt(place - 1, policy.number);
    const why = verdict > 1 ? data.sentences[(verdict >> 1) - 1] : null;
    if (verdict & 1) return ["lost", why ? `It would show. ${why}` : "It is kept, but some of it that shows is not drawn."];
    if (why) return ["dropped", why];
    return shows(place - 1, 0)
      ? ["kept", "It is kept, and it shows."]
      : ["wasted", "It is kept, as no rule of the policy drops it, but it shows in no pixel."];
  };
}

function itemButton(place, detail = "") {
  const button = html("button", { type: "button" }, data.items[place - 1][1] + detail);
  button.addEventListener("click", () => choose({ item: place }));
  return button;
}

function itemOnMap(x, y) {
  const reach = data.map.width / 300;
  const under = [...data.items.keys()].filter((index) => {
    const [left, top, right, bottom] = data.items[index][2] ?? [];
    return x > left - reach && x < right + reach && y > top - reach && y < bottom + reach;
  });
  return under.length ? 1 + under.reduce((a, b) => (area(data.items[b][2]) < area(data.items[a][2]) ? b : a)) : 0;
}

function newPanel(role) {
  const panel = byId("panel").content.firstElementChild.cloneNode(true);
  const onClick = (selector, itemAt) =>
    panel.querySelector(selector).addEventListener("click", (event) => {
      const point = pointOn(event.target, event);
      choose({ item: point ? itemAt(...point) : 0 });
    });
  onClick(".picture", (x, y) => decode(data.shots[chosen.shot].fronts)(x, y));
  onClick(".map", (x, y) => itemOnMap(x / MAP_DENSITY, y / MAP_DENSITY));
  panel.classList.add(role);
  return byId("panels").appendChild(panel);
}

const panels = { first: newPanel("first"), second: newPanel("second") };

function drawPanel(panel, policy, shot) {
  const [{ series }, { frame }, verdictOf] = [policy, shot, verdictsOf(shot, policy)];
  const { mask, losses } = shot.policies[policy.number];
  const order = ["dropped", "wasted", "kept", "lost", "chosen"];
  const boxes = data.items
    .map(([, , outline], index) => ({ outline, state: index + 1 === chosen.item ? "chosen" : verdictOf(index + 1)[0] }))
    .filter(({ outline, state }) => outline && state)
    .sort((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  panel.querySelector("h2").textContent = policy.name;
  panel.querySelector(".figures").textContent =
    `${counted(series.kept[frame], "item")} and ${counted(series.drawn[frame], "triangle")} drawn, ` +
    `${counted(series.lost[frame], "pixel")} lost`;
  drawPicture(panel.querySelector(".picture"), shot, mask, chosen.item);
  drawMap(panel.querySelector(".map"), { map: data.map, plans, cameras: data.cameras, frame, boxes });
  panel.querySelector(".losses").replaceChildren(
    ...losses.map(([place, index, pixels]) => itemButton(place, `${index ? ` #${index}` : ""}: ${figure(pixels)} px`)));
}

function drawItem(shot) {
  byId("why").classList.toggle("pinned", chosen.item > 0);
  if (!chosen.item) {
    const rest = data.mapped < data.total ? ` The map has ${figure(data.mapped)} of the ${figure(data.total)} items.` : "";
    byId("item").replaceChildren(html("p", { class: "aside" }, `Click an item in the picture or on the map, or find it by name.${rest}`));
    return;
  }
  const [item, name] = data.items[chosen.item - 1];
  const reasons = rolesInUse().map((role) =>
    html("p", { class: role }, html("b", {}, `${chosen[role].name}: `), verdictsOf(shot, chosen[role])(chosen.item)[1]));
  byId("item").replaceChildren(html("h3", {}, `${name} (item ${item})`), ...reasons);
}

function draw() {
  const shot = data.shots[chosen.shot];
  data.policies.forEach((policy, rank) => (byId("scores").tBodies[0].rows[rank].className = roleOf(policy)));
  drawPlot(byId("plot"), data.policies, roleOf, (policy) => choose({ first: policy }));
  const tracks = rolesInUse().map((role) =>
    ({ role, series: chosen[role].series, worst: worstShots(chosen[role]).map((place) => data.shots[place].frame) }));
  drawTimeline(byId("timeline"), tracks, shot.frame);
  fill(byId("timeline"), { "aria-valuemax": frames, "aria-valuenow": shot.frame + 1 }, []);
  byId("frame").textContent = `Frame ${shot.frame + 1} of ${frames}`;
  for (const role of ROLES) {
    byId(role).value = data.policies.indexOf(chosen[role]);
    panels[role].hidden = !chosen[role];
    if (chosen[role]) drawPanel(panels[role], chosen[role], shot);
  }
  drawItem(shot);
}

function writeHeadings() {
  document.title = byId("title").textContent = `Culling policies in ${data.name}`;
  byId("summary").textContent = `${data.summary}.`;
  byId("notes").append(...data.notes.map((note) => html("li", {}, note)));
  byId("legend").textContent =
    "All but pop-ins are means a frame. A pixel is lost where something that was dropped would show, " +
    `in a picture ${data.shots[0].height} high. A pop-in is something lost in one frame and drawn in the next.`;
}

function listPolicies() {
  byId("second").append(html("option", { value: -1 }, "nothing"));
  data.policies.forEach((policy, rank) => {
    const cells = ["items", "triangles", "draws", "pixels_lost", "pop_ins", "microseconds"].map((key) =>
      html("td", key === "pixels_lost" && policy[key] ? { class: "loses" } : {}, figure(policy[key])));
    const row = html("tr", {}, html("td", {}, html("button", { type: "button" }, `${rank + 1}. ${policy.name}`)), ...cells);
    row.addEventListener("click", () => choose({ first: policy }));
    byId("scores").tBodies[0].append(row);
    for (const role of ROLES) byId(role).append(html("option", { value: rank }, policy.name));
  });
  for (const role of ROLES) {
    byId(role).addEventListener("change", ({ target }) => choose({ [role]: data.policies[target.value] ?? null }));
  }
}

function listenToTimeline() {
  const timeline = byId("timeline");
  const scrub = (event) => {
    const wanted = frameAt(timeline, event, frames);
    const gaps = data.shots.map(({ frame }) => Math.abs(frame - wanted));
    const shot = gaps.indexOf(Math.min(...gaps));
    if (shot !== chosen.shot) choose({ shot });
  };
  timeline.addEventListener("pointerdown", (event) => {
    timeline.setPointerCapture(event.pointerId);
    scrub(event);
  });
  timeline.addEventListener("pointermove", (event) => timeline.hasPointerCapture(event.pointerId) && scrub(event));
  timeline.addEventListener("keydown", (event) => {
    const steps = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -frames, End: frames };
    if (event.key in steps && !event.altKey && !event.metaKey) {
      event.preventDefault();
      choose({ shot: chosen.shot + steps[event.key] });
    }
  });
  byId("worst").addEventListener("click", () => {
    const loser = rolesInUse().map((role) => chosen[role]).sort((a, b) => b.pixels_lost - a.pixels_lost)[0];
    const worst = worstShots(loser);
    choose({ shot: worst[(worst.indexOf(chosen.shot) + 1) % worst.length] });
  });
}

function listenToSearch() {
  byId("search").addEventListener("input", ({ target }) => {
    const wanted = target.value.trim().toLowerCase();
    const found = [...data.items.keys()].filter((index) => {
      const [item, name] = data.items[index];
      return wanted && (name.toLowerCase().includes(wanted) || String(item) === wanted);
    });
    const more = found.length > MOST_MATCHES ? `and ${figure(found.length - MOST_MATCHES)} more` : "";
    byId("matches").replaceChildren(
      ...found.slice(0, MOST_MATCHES).map((index) => itemButton(index + 1, ` (item ${data.items[index][0]})`)),
      wanted && !found.length ? "No item on the map has that name." : more);
  });
}

writeHeadings();
listPolicies();
listenToTimeline();
listenToSearch();
addEventListener("resize", draw);

// It opens where there is most to learn: the best policy beside the best that loses anything.
const second = data.policies.slice(1).find((policy) => policy.pixels_lost > 0) ?? data.policies[1] ?? null;
choose({ second, shot: worstShots(second ?? chosen.first)[0] });
