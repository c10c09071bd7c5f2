// A worker that paints the whole network, so that the page never waits for it.

import { Sight } from "./geometry.js";

/** @typedef {{live?: import("./geometry.js").Live, camera: import("./geometry.js").Camera, moved: Map<number, number[]>, held: number, selected: number, size: number[], density: number}} Order */

/** Short paths paint fastest, and translucent lines still darken where many meet. */
const EDGES_A_PATH = 16;
const MOST_NAMES = 200;

const canvas = new OffscreenCanvas(1, 1);
// This keeps the painting on this thread, and out of the graphics process that the page needs.
const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
  canvas.getContext("2d", { willReadFrequently: true, alpha: false })
);
const font = new FontFace("Inter", "url(/base/inter-400.ttf)")
  .load()
  .then((face) => Reflect.get(self, "fonts").add(face));
/** @type {import("./geometry.js").Live} */
let live;
/** The nodes with the most edges first. @type {number[]} */
let busiest = [];

/** Paints all but the node that is held, which the page paints itself. @param {Order} order */
function paint({ camera, moved, held, selected, size, density }) {
  const sight = new Sight(live, camera, moved);
  [canvas.width, canvas.height] = size.map((side) => Math.max(Math.round(side * density), 1));
  context.scale(density, density);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, size[0], size[1]);
  /** The sides of the screen that a point is beyond, as bits. @param {number[]} point */
  const beyond = ([x, y]) => (x < -20 ? 1 : x > size[0] + 20 ? 2 : 0) | (y < -20 ? 4 : y > size[1] + 20 ? 8 : 0);
  for (const { color, width, opacity, is_directed, edges } of live.strokes) {
    Object.assign(context, {
      strokeStyle: color,
      lineWidth: Math.max(width * Math.min(sight.growth, 1 + opacity), 0.3),
      globalAlpha: opacity,
    });
    for (let start = 0; start < edges.length; start += EDGES_A_PATH) {
      context.beginPath();
      for (const edge of edges.slice(start, start + EDGES_A_PATH)) {
        const points = sight.course(edge);
        if (edge[0] !== held && edge[1] !== held && !points.reduce((sides, point) => sides & beyond(point), 15))
          sight.trace(context, points, is_directed);
      }
      context.stroke();
    }
  }
  context.globalAlpha = 1;
  const seen = busiest.filter((node) => node !== held && !beyond(sight.disc(node)));
  seen.toReversed().forEach((node) => sight.paintNode(context, node));
  if (live.is_labelled && selected < 0)
    sight.paintNames(context, seen.slice(0, seen.length > 10 * MOST_NAMES ? 30 : MOST_NAMES), size);
}

onmessage = async (/** @type {MessageEvent<Order>} */ { data }) => {
  if (data.live) [live, busiest] = [data.live, data.live.ids.map((_, node) => node)];
  if (data.live) busiest.sort((a, b) => live.degrees[b] - live.degrees[a]);
  await font;
  paint(data);
  const bitmap = canvas.transferToImageBitmap();
  postMessage({ bitmap, camera: data.camera, size: data.size }, { transfer: [bitmap] });
};
