// BubbleView (Kim and others, 2017): a blurred picture, which is sharp only in a bubble at the last click.

import { div, h } from "../base/dom.js";

/**
 * Lengths are in the picture's own pixels, and are shown as shares of its width, so they scale with the screen.
 * @param {HTMLImageElement} sharp
 * @param {{width: number, height: number}} size
 * @param {{bubble: number, blur: number}} lengths
 * @param {(x: number, y: number) => boolean} look Records a click, and says whether it may be shown.
 */
export function bubbleView(sharp, { width, height }, { bubble, blur }, look) {
  const [blurred, rim, aim] = [/** @type {HTMLImageElement} */ (sharp.cloneNode()), div("rim"), div("aim")];
  Object.assign(sharp, { className: "sharp", alt: "" });
  const element = h(
    "div",
    {
      className: "bubble",
      tabIndex: 0,
      role: "application",
      ariaLabel: "A blurred picture. The arrow keys aim, and Enter shows that part.",
    },
    blurred,
    sharp,
    rim,
    aim,
  );
  /** @type {(lengths: Record<string, number>) => void} */
  const set = (lengths) =>
    Object.entries(lengths).forEach(([name, length]) =>
      element.style.setProperty(`--${name}`, `${(length / width) * 100}cqw`),
    );
  let at = [width / 2, height / 2];
  element.style.width = `${width}px`;
  set({ bubble, blur, "aim-x": at[0], "aim-y": at[1] });

  /** @param {number[]} point @param {boolean} reveals */
  function move(point, reveals) {
    at = [width, height].map((side, axis) => Math.round(Math.min(Math.max(point[axis], 0), side - 1) * 10) / 10);
    set({ "aim-x": at[0], "aim-y": at[1] });
    if (!reveals || !look(at[0], at[1])) return;
    set({ x: at[0], y: at[1] });
    element.classList.add("open");
  }

  element.onclick = (event) => {
    const box = blurred.getBoundingClientRect();
    move([((event.clientX - box.left) * width) / box.width, ((event.clientY - box.top) * height) / box.height], true);
  };
  element.onkeydown = (event) => {
    const way = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, -1],
      ArrowDown: [0, 1],
      Enter: [0, 0],
      " ": [0, 0],
    }[event.key];
    if (!way) return;
    event.preventDefault();
    move(
      at.map((own, axis) => own + way[axis] * bubble),
      !event.key.startsWith("Arrow"),
    );
  };
  return element;
}
