// Shows the view that the address names. A view is made when it is first shown, and then kept.

import { fill } from "../base/dom.js";
import { charts } from "./charts/view.js";
import { networks } from "./networks/view.js";
import { studies } from "./studies/view.js";

/** @typedef {{element: HTMLElement, open?: (file: File) => void, work?: {undo: () => void, redo: () => void}, show?: (rest: string) => void}} View */

/** @type {Map<string, () => View>} */
const makers = new Map(Object.entries({ charts, networks, studies }));
/** @type {Map<string, View>} */
const views = new Map();
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {View} */
let view;

function route() {
  const [named, rest = ""] = location.hash.slice(1).split("/");
  const name = makers.has(named) ? named : "charts";
  view = views.get(name) ?? (makers.get(name) ?? charts)();
  views.set(name, view);
  fill(main, view.element);
  view.show?.(rest);
  document
    .querySelectorAll("nav a")
    .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null));
}

addEventListener("hashchange", route);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  main.classList.toggle("dropping", Boolean(view.open));
});
addEventListener("dragleave", (event) => event.relatedTarget || main.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  main.classList.remove("dropping");
  if (!file) return;
  event.preventDefault();
  view.open?.(file);
});
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (isTyping) return;
  if (event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey)) {
    if (event.shiftKey) view.work?.redo();
    else view.work?.undo();
  } else if (event.key === "/") {
    /** @type {HTMLElement | null} */ (main.querySelector("[role=combobox]"))?.focus();
  } else {
    return;
  }
  event.preventDefault();
});
route();
