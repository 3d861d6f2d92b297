// Runs one JavaScript engine's culling for engines.lua: node engines.mjs KIND BOXES FRAMES.
// BOXES is a file of float32 corners, FRAMES a JSON array with each frame's input. Each line read,
// "time N" or "lists N", runs frame N and is answered by a line of JSON.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as pc from "playcanvas";
import { ShadowRenderer } from "playcanvas/build/playcanvas/src/scene/renderer/shadow-renderer.js";
import * as three from "three";

function readCorners(path) {
  const values = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  return Array.from({ length: values.length / 6 }, (_, i) => [
    values.subarray(6 * i, 6 * i + 3),
    values.subarray(6 * i + 3, 6 * i + 6),
  ]);
}

function playcanvasBox([min, max]) {
  const box = new pc.BoundingBox();
  box.setMinMax(new pc.Vec3(...min), new pc.Vec3(...max));
  return box;
}

// Each kind gives `run(frame)`, which is timed, and `lists(frame)`, which reads what it found.
function scan(boxes, frustums, isVisible) {
  const out = new Uint32Array(boxes.length);
  let count = 0;
  function run(frame) {
    const frustum = frustums[frame];
    let kept = 0;
    for (let i = 0; i < boxes.length; i++) {
      if (isVisible(frustum, boxes[i])) out[kept++] = i + 1;
    }
    count = kept;
  }
  return { run, lists: () => [Array.from(out.subarray(0, count))] };
}

function playcanvasScan(corners, frames) {
  const frustums = frames.map((planes) => {
    const frustum = new pc.Frustum();
    planes.forEach(([a, b, c, d], i) => frustum.setPlane(i, new pc.Plane(new pc.Vec3(a, b, c), d)));
    return frustum;
  });
  return scan(corners.map(playcanvasBox), frustums, (frustum, box) => frustum.containsAabb(box));
}

function threeScan(corners, frames) {
  const vector = (values) => new three.Vector3().fromArray(values);
  const boxes = corners.map(([min, max]) => new three.Box3(vector(min), vector(max)));
  const frustums = frames.map(
    (planes) => new three.Frustum(...planes.map((p) => new three.Plane(vector(p), p[3]))),
  );
  return scan(boxes, frustums, (frustum, box) => frustum.intersectsBox(box));
}

function standInLight({ position, range }) {
  const shadowCamera = { nearClip: range / 1000, farClip: range, fov: 90 };
  const faces = Array.from({ length: 6 }, () => ({ shadowCamera, visibleCasters: [] }));
  const at = new pc.Vec3(...position);
  return { faces, _node: { getPosition: () => at }, getRenderData: (_, face) => faces[face] };
}

// The engine's own function, on stand-ins that spare it a graphics device and its sort.
function playcanvasOmni(corners, frames) {
  const casters = corners.map(playcanvasBox).map((aabb, i) => ({
    item: i + 1,
    aabb,
    _aabb: aabb,
    castShadows: true,
    visible: true,
    cull: true,
    isVisibleFunc: null,
    visibleThisFrame: false,
  }));
  const lights = frames.map((frame) => frame.map(standInLight));
  const renderer = Object.assign(Object.create(ShadowRenderer.prototype), {
    _casterLists: [],
    renderer: { meshInstanceSorter: { sortMaterialMesh() {} } },
  });
  const itemsOf = (face) => face.visibleCasters.map((caster) => caster.item);
  return {
    run(frame) {
      for (const light of lights[frame]) renderer.cullShadowCastersOmni(null, light, casters);
    },
    lists: (frame) => lights[frame].flatMap((light) => light.faces.map(itemsOf)),
  };
}

const kinds = { playcanvas: playcanvasScan, three: threeScan, omni: playcanvasOmni };
const [kind, boxesPath, framesPath] = process.argv.slice(2);
const peer = kinds[kind](readCorners(boxesPath), JSON.parse(readFileSync(framesPath, "utf8")));

for await (const line of createInterface({ input: process.stdin })) {
  const [request, number] = line.split(" ");
  const frame = Number(number) - 1;
  const started = process.hrtime.bigint();
  peer.run(frame);
  const seconds = Number(process.hrtime.bigint() - started) * 1e-9;
  console.log(JSON.stringify(request === "time" ? seconds : peer.lists(frame)));
}
