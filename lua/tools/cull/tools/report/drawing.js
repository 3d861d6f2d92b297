// The picture from the camera, and the map from above.

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const SHADES = 31;
const SKY = [203, 222, 242];
const HALO = 2;
const HALO_COLOUR = [255, 222, 110];
const MAP_DENSITY = 2; // canvas pixels for each of the map's

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function channels(name) {
  return [1, 3, 5].map((at) => parseInt(colour(name).slice(at, at + 2), 16));
}

// Gives a function from a place in the original to its value. grid.lua describes the format.
function decode({ width, height, runs, step = 1 }) {
  const values = new Uint32Array(width * height);
  let read = 0;
  const number = () => {
    const digit = ALPHABET.indexOf(runs[read++]);
    return digit < 32 ? digit : digit - 32 + 32 * number();
  };
  for (let at = 0; read < runs.length; ) {
    const run = number();
    const end = at + (run >> 1);
    const value = run & 1 ? null : number();
    for (; at < end; at++) values[at] = value ?? values[at - width];
  }
  return (x, y) => values[Math.floor(y / step) * width + Math.floor(x / step)];
}

function paint(canvas, width, height, colourAt) {
  Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const [red, green, blue] = colourAt(x, y);
      const at = 4 * (y * width + x);
      image.data[at] = red;
      image.data[at + 1] = green;
      image.data[at + 2] = blue;
      image.data[at + 3] = 255;
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// A colour for each shade, of which 0 is where nothing is.
function palette(dark, light, nothing) {
  const mixed = (share) => dark.map((channel, i) => channel + (light[i] - channel) * share);
  return Array.from({ length: SHADES + 1 }, (_, shade) => (shade ? mixed(shade / SHADES) : nothing));
}

function tinted(name) {
  const full = channels(name);
  return palette(full.map((channel) => channel * 0.55), full.map((channel) => channel + 60), full);
}

// Gives a function that says whether a place is close to a lost one, so that a speck can be found.
function haloOf({ width, height }, isLost) {
  const halo = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      if (!isLost(x, y)) continue;
      for (let row = Math.max(y - HALO, 0); row <= y + HALO; row++) {
        halo.fill(1, row * width + Math.max(x - HALO, 0), row * width + Math.min(x + HALO + 1, width));
      }
    }
  }
  return (x, y) => halo[y * width + x];
}

function drawPicture(canvas, shot, mask, chosen) {
  const [shadeAt, frontAt] = [decode(shot.shades), decode(shot.fronts)];
  const isLost = mask ? decode(mask) : () => false;
  const isNearLoss = mask ? haloOf(shot, isLost) : isLost;
  const [plain, lost, picked] = [palette([38, 42, 54], [250, 247, 240], SKY), tinted("lost"), tinted("chosen")];
  paint(canvas, shot.width, shot.height, (x, y) => {
    if (isNearLoss(x, y) && !isLost(x, y)) return HALO_COLOUR;
    const colours = isLost(x, y) ? lost : chosen && frontAt(x, y) === chosen ? picked : plain;
    return colours[shadeAt(x, y)];
  });
}

function paintPlan(map, plan) {
  const [canvas, shadeAt] = [document.createElement("canvas"), decode(plan)];
  const colours = palette([60, 66, 80], [270, 270, 270], channels("void"));
  paint(canvas, map.width, map.height, (x, y) => colours[shadeAt(x, y)]);
  return canvas;
}

function area([left, top, right, bottom]) {
  return (right - left) * (bottom - top);
}

// `boxes` are { outline, state }, in the order of drawing.
function drawMap(canvas, { map, plans, cameras, frame, boxes }) {
  Object.assign(canvas, { width: MAP_DENSITY * map.width, height: MAP_DENSITY * map.height });
  const pen = canvas.getContext("2d");
  const pixel = Math.max(map.width / canvas.clientWidth, map.height / canvas.clientHeight);
  pen.scale(MAP_DENSITY, MAP_DENSITY);
  const [x, y, heading, spread, storey] = cameras[frame];
  pen.drawImage(plans[storey], 0, 0);

  const inks = Object.fromEntries(["lost", "kept", "wasted", "dropped", "chosen"].map((name) => [name, colour(name)]));
  for (const { outline, state } of boxes) {
    const [left, top, right, bottom] = outline;
    const isSmall = area(outline) < (map.width * map.height) / 500;
    pen.fillStyle = pen.strokeStyle = inks[state];
    pen.lineWidth = pixel * (state === "chosen" || (state === "lost" && isSmall) ? 3 : 1);
    pen.globalAlpha = state === "dropped" || !isSmall ? 0 : 0.65;
    pen.fillRect(left, top, right - left, bottom - top);
    pen.globalAlpha = state === "dropped" ? 0.2 : isSmall || state === "chosen" || state === "lost" ? 0.9 : 0.35;
    pen.strokeRect(left, top, right - left, bottom - top);
  }

  pen.fillStyle = pen.strokeStyle = colour("ink");
  pen.globalAlpha = 0.6;
  for (const [x, y] of cameras) pen.fillRect(x - pixel * 0.75, y - pixel * 0.75, pixel * 1.5, pixel * 1.5);
  pen.beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, 44 * pixel, heading - spread, heading + spread);
  pen.closePath();
  pen.globalAlpha = 0.15;
  pen.fill();
  pen.globalAlpha = 1;
  pen.lineWidth = 1.5 * pixel;
  pen.stroke();
  pen.beginPath();
  pen.arc(x, y, 4 * pixel, 0, 2 * Math.PI);
  pen.fill();
}

// Where a click falls, in the canvas's own pixels: it is fitted inside its element.
function pointOn(canvas, event) {
  const box = canvas.getBoundingClientRect();
  const scale = Math.max(canvas.width / box.width, canvas.height / box.height);
  const x = (event.clientX - box.left - box.width / 2) * scale + canvas.width / 2;
  const y = (event.clientY - box.top - box.height / 2) * scale + canvas.height / 2;
  return x >= 0 && x < canvas.width && y >= 0 && y < canvas.height ? [x, y] : null;
}

