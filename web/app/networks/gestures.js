// Pans, zooms, selects and drags, by pointer or by key.

/** A press that moves less than this many pixels is a click. */
const SLACK = 4;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {import("./board.js").Board} board
 * @param {{select: (node: number) => void, drop: (node: number, at: number[]) => void}} actions
 */
export function gestures(board, { select, drop }) {
  const { element } = board;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let [pressed, travel] = [-1, 0];
  /** @param {MouseEvent} event */
  const place = (event) => [event.offsetX, event.offsetY];
  /** Where a node would be after a shift on the screen. @param {number} node @param {number[]} shift */
  const shifted = (node, shift) =>
    shift.map(
      (step, axis) => (board.moved.get(node) ?? board.live?.discs[node] ?? [0, 0])[axis] + step / board.camera.zoom,
    );

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    [pressed, travel] =
      pointers.size > 1 ? [-1, Infinity] : [board.nodeAt(place(event), event.pointerType === "mouse" ? 3 : 8), 0];
  };
  element.onpointermove = (event) => {
    const [before, now] = [pointers.get(event.pointerId), place(event)];
    if (!before) {
      board.hovered = board.nodeAt(now, 3);
      element.classList.toggle("on-node", board.hovered >= 0);
      return board.redraw();
    }
    const [shift, other] = [
      now.map((at, axis) => at - before[axis]),
      [...pointers].find(([id]) => id !== event.pointerId)?.[1],
    ];
    travel = Math.max(travel, Math.hypot(...shift));
    if (travel < SLACK) return;
    pointers.set(event.pointerId, now);
    if (other) {
      const [from, to] = [before, now].map((point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1);
      board.move(
        to / from,
        now.map((at, axis) => (at + other[axis]) / 2),
        shift.map((step) => step / 2),
      );
    } else if (pressed < 0) {
      board.move(1, now, shift);
    } else {
      const isNew = board.held !== pressed;
      board.held = pressed;
      board.moved.set(pressed, shifted(pressed, shift));
      if (isNew) board.repaint();
      else board.redraw();
    }
  };
  element.onpointerup = element.onpointercancel = (event) => {
    const [{ held }, wasDown] = [board, pointers.delete(event.pointerId)];
    board.held = -1;
    if (held >= 0) drop(held, shifted(held, [0, 0]));
    else if (wasDown && travel < SLACK) select(pressed);
  };
  element.onpointerleave = () => {
    board.hovered = -1;
    board.redraw();
  };
  element.onwheel = (event) => {
    event.preventDefault();
    board.move(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002)), place(event));
  };
  element.onkeydown = (event) => {
    const way = Object.entries(KEYS).find(([key]) => key === event.key)?.[1];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (way && event.shiftKey && board.selected >= 0)
      drop(
        board.selected,
        shifted(
          board.selected,
          way.map((step) => step * 12),
        ),
      );
    else if (way)
      board.move(
        1,
        undefined,
        way.map((step) => step * -60),
      );
    else if (["+", "=", "-"].includes(event.key)) board.move(event.key === "-" ? 1 / 1.4 : 1.4);
    else if (event.key === "0") board.fit();
    else if (event.key === "Escape") select(-1);
    else return;
    event.preventDefault();
  };
}
