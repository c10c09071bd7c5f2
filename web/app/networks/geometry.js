// Where a network's nodes and edges are on the screen.

/**
 * @typedef {[source: number, target: number, bends: number[]]} Edge
 * @typedef {{color: string, width: number, opacity: number, is_directed: boolean, edges: Edge[]}} Strokes
 * @typedef {{scale: number, ids: string[], names: string[], is_labelled: boolean, degrees: number[], colors: string[], discs: number[][], strokes: Strokes[], attributes: [string, boolean][], notes: string[]}} Live
 * @typedef {{x: number, y: number, zoom: number}} Camera A point of the picture is at x + zoom times its own x.
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context
 */

/** So many of the first nodes are named even over others. */
const ALWAYS_NAMED = 5;

/** A network through a camera, with some nodes moved. */
export class Sight {
  /** @param {Live} live @param {Camera} camera @param {Map<number, number[]>} moved */
  constructor(live, camera, moved) {
    this.live = live;
    this.camera = camera;
    this.moved = moved;
    /** Nodes and lines grow more slowly than the room between them, so that zooming in makes a crowd readable. */
    this.growth = Math.min(camera.zoom, Math.sqrt(camera.zoom));
  }

  /** A node's x, y and radius. @param {number} node */
  disc(node) {
    const [{ x, y, zoom }, home] = [this.camera, this.live.discs[node]];
    const at = this.moved.get(node) ?? home;
    return [x + at[0] * zoom, y + at[1] * zoom, Math.max(home[2] * this.growth, 0.7)];
  }

  /** An edge's points. Its bends follow its ends when those are moved. @param {Edge} edge */
  course([source, target, bends]) {
    const points = [this.disc(source)];
    for (let at = 0; at < bends.length; at += 2) {
      const along = (at + 2) / (bends.length + 2);
      /** @type {(node: number, axis: number) => number} */
      const shift = (node, axis) => (this.moved.get(node) ?? this.live.discs[node])[axis] - this.live.discs[node][axis];
      points.push(
        [this.camera.x, this.camera.y].map(
          (origin, axis) =>
            origin +
            this.camera.zoom * (bends[at + axis] + shift(source, axis) * (1 - along) + shift(target, axis) * along),
        ),
      );
    }
    points.push(this.disc(target));
    return points;
  }

  /** Adds a course to a path, with an arrowhead if it has room. @param {Context} context @param {number[][]} points @param {boolean} isDirected */
  trace(context, points, isDirected) {
    points.forEach(([x, y], at) => (at === 0 ? context.moveTo(x, y) : context.lineTo(x, y)));
    if (!isDirected) return;
    const [x, y, radius] = points[points.length - 1];
    const before = points.findLast((point) => Math.hypot(point[0] - x, point[1] - y) > radius + 9);
    if (!before) return;
    const angle = Math.atan2(before[1] - y, before[0] - x);
    const tip = [x + Math.cos(angle) * radius, y + Math.sin(angle) * radius];
    for (const turn of [-0.35, 0.35]) {
      context.moveTo(tip[0], tip[1]);
      context.lineTo(tip[0] + Math.cos(angle + turn) * 7, tip[1] + Math.sin(angle + turn) * 7);
    }
  }

  /** @param {Context} context @param {number} node */
  paintNode(context, node) {
    const [x, y, radius] = this.disc(node);
    context.fillStyle = this.live.colors[node];
    if (radius < 1.2) return context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    if (radius < 2.5) return;
    [context.strokeStyle, context.lineWidth] = ["#fff", 0.8];
    context.stroke();
  }

  /**
   * Names some nodes in turn, each on a side where it covers no other name and, if it can, none of those nodes.
   * @param {Context} context @param {number[]} nodes @param {number[]} size
   */
  paintNames(context, nodes, size) {
    /** Each as its middle, half its width and half its height. @type {number[][]} */
    const names = [];
    const discs = nodes.map((node) => this.disc(node)).map(([x, y, radius]) => [x, y, radius, radius]);
    /** @type {(box: number[], others: number[][]) => boolean} */
    const isClear = (box, others) =>
      others.every((other) =>
        [0, 1].some((axis) => Math.abs(box[axis] - other[axis]) > box[axis + 2] + other[axis + 2]),
      );
    Object.assign(context, {
      font: "12px Inter, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 3,
      strokeStyle: "#fff",
      fillStyle: "#1b1f24",
    });
    nodes.forEach((node, at) => {
      const [[x, y, radius], name] = [discs[at], this.live.names[node].replace(/^(.{32}).{2,}$/su, "$1…")];
      const half = [context.measureText(name).width / 2 + 2, 7];
      const sides = [
        [1, 0],
        [-1, 0],
        [0, -1],
        [0, 1],
      ].map((way) => [x + way[0] * (radius + half[0] + 1), y + way[1] * (radius + half[1] + 1), ...half]);
      const free = sides.filter((box) => box[0] > half[0] && box[0] < size[0] - half[0] && isClear(box, names));
      const box = free.find((own) => isClear(own, discs)) ?? (at < ALWAYS_NAMED ? free[0] : undefined);
      if (!box) return;
      names.push(box);
      context.strokeText(name, box[0], box[1]);
      context.fillText(name, box[0], box[1]);
    });
  }
}
