// The canvas. It shows the painter's last picture where the camera now puts it, and over that whatever is pointed at.

import { h } from "../../base/dom.js";
import { Sight } from "./geometry.js";

/** @import { Camera, Edge, Live } from "./geometry.js" */

const MOST_PICKED_OUT = 600;

export class Board {
  element = h("canvas", { tabIndex: 0, role: "img" });
  /** @type {Live | null} */
  live = null;
  /** @type {Camera} */
  camera = { x: 0, y: 0, zoom: 1 };
  /** Whether the camera shows it all, and so follows the size of the window. */
  isFitted = true;
  /** @type {Map<number, number[]>} */
  moved = new Map();
  /** @type {number[]} */
  pinned = [];
  selected = -1;
  hovered = -1;
  held = -1;
  /** @type {Edge[][]} */
  edgesAt = [];
  #context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d", { alpha: false }));
  #painter = new Worker(new URL("painter.js", import.meta.url), { type: "module" });
  /** @type {{bitmap: ImageBitmap, camera: Camera, size: number[]} | null} */
  #painted = null;
  /** @type {Live | null} */
  #sent = null;
  #isPainting = false;
  #isOutdated = false;
  #frame = 0;

  constructor() {
    this.#painter.onmessage = ({ data }) => {
      this.#painted?.bitmap.close();
      [this.#painted, this.#isPainting] = [data, false];
      if (this.#isOutdated) this.repaint();
      else this.element.ariaBusy = "false";
      this.redraw();
    };
    new ResizeObserver(() => (this.isFitted ? this.fit() : this.repaint())).observe(this.element);
  }

  get size() {
    return [this.element.clientWidth, this.element.clientHeight];
  }

  /** @param {Live | null} live */
  load(live) {
    [this.live, this.hovered, this.held] = [live, -1, -1];
    this.edgesAt = live?.ids.map(() => []) ?? [];
    live?.strokes.forEach(({ edges }) =>
      edges.forEach((edge) => new Set([edge[0], edge[1]]).forEach((end) => this.edgesAt[end].push(edge))),
    );
    if (!live) this.#painted = null;
    if (this.isFitted) this.fit();
    else this.repaint();
  }

  fit() {
    const points = this.live?.discs.map((disc, node) => this.moved.get(node) ?? disc) ?? [];
    const [lows, highs] = [Math.min, Math.max].map((end) =>
      [0, 1].map((axis) => points.reduce((most, point) => end(most, point[axis]), points[0]?.[axis] ?? 0)),
    );
    const zoom = Math.min(
      ...this.size.map((side, axis) => Math.max(side - Math.min(side / 5, 100), 1) / (highs[axis] - lows[axis])),
      2,
    );
    const [x, y] = this.size.map((side, axis) => side / 2 - ((lows[axis] + highs[axis]) / 2) * zoom);
    this.look({ x, y, zoom });
    this.isFitted = true;
  }

  /** @param {Camera} camera */
  look(camera) {
    [this.camera, this.isFitted] = [camera, false];
    this.repaint();
  }

  /** Zooms about a point of the screen, and then shifts. @param {number} factor @param {number[]} about @param {number[]} shift */
  move(factor, about = this.size.map((side) => side / 2), shift = [0, 0]) {
    const zoom = Math.min(Math.max(this.camera.zoom * factor, 0.01), 1000);
    const [x, y] = [this.camera.x, this.camera.y].map(
      (origin, axis) => about[axis] + ((origin - about[axis]) * zoom) / this.camera.zoom + shift[axis],
    );
    this.look({ x, y, zoom });
  }

  /** Brings a node to the middle, near enough to be seen. @param {number} node */
  center(node) {
    if (!this.live) return;
    const [home, at] = [this.live.discs[node], this.moved.get(node) ?? this.live.discs[node]];
    const zoom = Math.max(this.camera.zoom, Math.min((3 / home[2]) ** 2, 30));
    this.look({ x: this.size[0] / 2 - at[0] * zoom, y: this.size[1] / 2 - at[1] * zoom, zoom });
  }

  /** The node whose rim is nearest to a point of the screen and within reach, or -1. @param {number[]} point @param {number} reach */
  nodeAt([x, y], reach) {
    if (!this.live) return -1;
    const sight = new Sight(this.live, this.camera, this.moved);
    let nearest = -1;
    for (let node = 0; node < this.live.ids.length; node++) {
      const disc = sight.disc(node);
      // A speck in a crowd is not taken hold of, or the crowd could never be panned.
      const gap = disc[2] < 2 ? Infinity : Math.hypot(disc[0] - x, disc[1] - y) - disc[2];
      if (gap < reach) [nearest, reach] = [node, gap];
    }
    return nearest;
  }

  /** Has the whole painted anew. One painting goes on at a time. */
  repaint() {
    const { live, camera, moved, held, selected, size } = this;
    this.redraw();
    this.#isOutdated = this.#isPainting;
    if (this.#isPainting || !live || size[0] === 0) return;
    this.#painter.postMessage({
      live: live === this.#sent ? undefined : live,
      camera,
      moved,
      held,
      selected,
      size,
      density: devicePixelRatio,
    });
    [this.#sent, this.#isPainting, this.element.ariaBusy] = [live, true, "true"];
  }

  redraw() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.#draw();
    });
  }

  #draw() {
    const [context, { camera, size, live }, painted] = [this.#context, this, this.#painted];
    const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
    if (this.element.width !== width || this.element.height !== height) Object.assign(this.element, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.fillStyle = "#fff";
    context.fillRect(0, 0, size[0], size[1]);
    if (!live || !painted) return;
    const [factor, sight] = [camera.zoom / painted.camera.zoom, new Sight(live, camera, this.moved)];
    context.globalAlpha = this.selected < 0 ? 1 : 0.35;
    context.drawImage(
      painted.bitmap,
      camera.x - painted.camera.x * factor,
      camera.y - painted.camera.y * factor,
      painted.size[0] * factor,
      painted.size[1] * factor,
    );
    context.globalAlpha = 1;
    new Set([this.selected, this.hovered, this.held]).forEach((node) => node >= 0 && this.#pickOut(sight, node));
    Object.assign(context, { strokeStyle: "#1b1f24", lineWidth: 1.5 });
    for (const [x, y, radius] of this.pinned.map((node) => sight.disc(node)))
      context.strokeRect(x - radius - 2.5, y - radius - 2.5, 2 * radius + 5, 2 * radius + 5);
  }

  /** Draws a node with its edges and its neighbours. @param {Sight} sight @param {number} node */
  #pickOut(sight, node) {
    const [context, edges] = [this.#context, this.edgesAt[node]?.slice(0, MOST_PICKED_OUT) ?? []];
    const nodes = [...new Set([node, ...edges.flatMap(([source, target]) => [source, target])])];
    Object.assign(context, { strokeStyle: "#424a53", lineWidth: 1 });
    for (const edge of edges) {
      context.beginPath();
      sight.trace(
        context,
        sight.course(edge),
        sight.live.strokes.every((strokes) => strokes.is_directed),
      );
      context.stroke();
    }
    nodes.toReversed().forEach((one) => sight.paintNode(context, one));
    sight.paintNames(context, nodes.slice(0, node === this.selected ? 60 : 1), this.size);
  }
}
