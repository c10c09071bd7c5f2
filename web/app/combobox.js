// A field with a list of completions.

import { div, fill, h } from "../base/dom.js";

/** @typedef {{label: string, note: string, take: () => void}} Completion */

/**
 * @param {HTMLInputElement} input It must have an id.
 * @param {() => Completion[]} complete
 * @param {boolean} takesFirst Whether Enter takes the first completion when none is chosen.
 */
export function combobox(input, complete, takesFirst = false) {
  const list = h("ul", {
    id: `${input.id}-list`,
    className: "card",
    role: "listbox",
    ariaLabel: "Completions",
    hidden: true,
  });
  /** @type {Completion[]} */
  let shown = [];
  let active = -1;
  /** @param {Completion[]} completions @param {number} at */
  function show(completions, at = -1) {
    [shown, active] = [completions, at];
    /** @type {(completion: Completion, place: number) => HTMLElement} */
    const option = (completion, place) =>
      h(
        "li",
        {
          id: `${list.id}-${place}`,
          role: "option",
          ariaSelected: String(place === at),
          onclick: () => take(completion),
        },
        completion.label,
        h("span", { className: "muted small" }, completion.note),
      );
    fill(list, ...shown.map(option));
    [list.hidden, input.ariaExpanded] = [shown.length === 0, String(shown.length > 0)];
    if (at < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${list.id}-${at}`);
  }
  /** @param {Completion} completion */
  function take(completion) {
    show([]);
    completion.take();
  }
  Object.assign(input, {
    role: "combobox",
    ariaAutoComplete: "list",
    ariaExpanded: "false",
    autocomplete: "off",
    spellcheck: false,
  });
  input.setAttribute("aria-controls", list.id);
  list.onpointerdown = (event) => event.preventDefault();
  input.addEventListener("input", () => show(complete()));
  input.addEventListener("blur", () => show([]));
  input.addEventListener("keydown", (event) => {
    if (shown.length === 0 || event.isComposing) return;
    const chosen = shown[takesFirst ? Math.max(active, 0) : active];
    if (event.key === "ArrowDown") show(shown, (active + 1) % shown.length);
    else if (event.key === "ArrowUp") show(shown, (active > 0 ? active : shown.length) - 1);
    else if (event.key === "Escape") show([]);
    else if (event.key === "Enter" && chosen) take(chosen);
    else return event.key === "Enter" && show([]);
    event.preventDefault();
  });
  return div("combobox", input, list);
}

/** Text without its case and accents. @param {string} text */
export const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
