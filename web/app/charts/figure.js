// The chart itself, with its tooltips and its lit marks.

import { div, fill, h, waiting } from "../../base/dom.js";
import { svg } from "../parts.js";

/** @import { Marks } from "./state.js" */

/** How near the pointer must come to a row's place, in pixels. */
const REACH = 36;
const MOST_RINGS = 1500;

export function figure() {
  /** @type {Marks | null} */
  let marks = null;
  /** @type {string | null} */
  let shown = null;
  /** @type {SVGSVGElement | null} */
  let picture = null;
  let current = -1;
  const heat = h("img", { className: "heat", alt: "A heat map of predicted attention" });
  const [tip, notices] = [h("div", { className: "tip", role: "status", hidden: true }), div("stack")];
  const stage = h("div", {
    className: "stage",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Chart. The arrow keys read its values.",
  });
  const [lit, pointed] = ["lit", "pointed"].map((name) => {
    const group = document.createElementNS("http://www.w3.org/2000/svg", "path");
    group.classList.add(name);
    return group;
  });
  /** Whether a row has no shape of its own, and so is shown by a ring. */
  const isRinged = () => marks?.mark === "line" || marks?.mark === "area" || !stage.querySelector("[data-row]");

  /** @param {Element} path @param {number[]} rows @param {number} radius */
  function ring(path, rows, radius) {
    const places = rows.slice(0, MOST_RINGS).flatMap((row) => (marks?.places[row] ? [marks.places[row]] : []));
    path.setAttribute("d", places.map(([x, y]) => `M${x - radius},${y}a${radius},${radius} 0 1 0 0,-0.01Z`).join(""));
  }

  /** Shows the details of a row, or of none for -1. @param {number} row */
  function point(row) {
    if (row === current) return;
    current = row;
    tip.hidden = !marks?.places[row];
    ring(pointed, isRinged() || marks?.mark === "point" ? [row] : [], 5);
    if (!marks?.places[row] || !picture) return;
    fill(tip, h("dl", {}, ...marks.details[row].flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)])));
    const [{ x, y }, box] = [
      new DOMPoint(...marks.places[row]).matrixTransform(picture.getScreenCTM() ?? undefined),
      element.getBoundingClientRect(),
    ];
    const left = Math.min(Math.max(x - box.left - tip.offsetWidth / 2, 4), box.width - tip.offsetWidth - 4);
    const above = y - box.top - tip.offsetHeight - 12;
    tip.style.translate = `${Math.round(left)}px ${Math.round(above > 0 ? above : y - box.top + 14)}px`;
  }

  stage.onpointermove = stage.onpointerdown = (event) => {
    if (!marks || !picture) return;
    const own = !isRinged() && event.target instanceof SVGElement && event.target.dataset.row;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    const distances = own ? [] : marks.places.map((place) => Math.hypot(place[0] - x, place[1] - y));
    point(
      own ? Number(own) : distances.indexOf(distances.reduce((least, distance) => Math.min(least, distance), REACH)),
    );
  };
  stage.onpointerleave = (event) => event.pointerType !== "mouse" || point(-1);
  stage.onblur = () => point(-1);
  stage.onkeydown = (event) => {
    const count = marks?.places.length ?? 0;
    const next = { ArrowRight: (current + 1) % count, ArrowLeft: (current > 0 ? current : count) - 1, Escape: -1 }[
      event.key
    ];
    if (next === undefined || count === 0) return;
    event.preventDefault();
    point(next);
  };

  /** Picks out some rows, or with none all alike. @param {number[]} rows */
  function light(rows) {
    const [wanted, fades] = [new Set(rows), rows.length > 0 && !isRinged()];
    for (const mark of /** @type {NodeListOf<SVGElement>} */ (stage.querySelectorAll("[data-row]"))) {
      mark.classList.toggle("dim", fades && !wanted.has(Number(mark.dataset.row)));
    }
    ring(lit, isRinged() ? rows : [], rows.length > 30 ? 2 : 5);
  }

  /** @param {string | null} next @param {boolean} isStale @param {boolean} isLoading */
  function show(next, isStale, isLoading) {
    stage.classList.toggle("is-stale", isStale && next !== null);
    if (next && next === shown) return;
    point(-1);
    [shown, marks, picture] = [next, null, next ? svg(next) : null];
    ring(lit, [], 0);
    // The title would be a second tooltip.
    if (picture) picture.ariaLabel = picture.removeChild(picture.children[0]).textContent;
    picture?.append(lit, pointed);
    fill(
      stage,
      picture ?? (isLoading ? waiting("Drawing…") : h("p", { className: "muted" }, "There is no chart to show.")),
    );
  }

  const element = div("card figure", stage, notices, tip);
  /** Lays a heat map over the chart, or with null takes it away. @param {string | null} tint */
  function overlay(tint) {
    stage.classList.toggle("heated", tint !== null);
    if (tint && heat.src !== tint) heat.src = tint;
    heat.style.width = `${picture?.getAttribute("width")}px`;
    if (!tint) heat.remove();
    else if (picture && heat.previousSibling !== picture) picture.after(heat);
  }

  /** @param {Marks | null} own */
  const describe = (own) => (marks = own);
  return { element, notices, show, light, describe, overlay };
}
