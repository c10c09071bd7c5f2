// Parts that the views of tables and of networks share.

import { button, div, fill, h, sentence, waiting } from "../base/dom.js";
import { messageOf, request } from "../base/request.js";
import { call, upload } from "./api.js";

/** @typedef {{id: string, name: string}} Opened */
/** @typedef {{types?: [string, string][], sheet?: string, dates?: string, decimal?: string, encoding?: string, delimiter?: string, header_row?: number}} Read */

/** An SVG that the server drew, in which all text is escaped. @param {string} text */
export const svg = (text) =>
  /** @type {SVGSVGElement} */ (
    /** @type {Element} */ (new DOMParser().parseFromString(text, "image/svg+xml").documentElement)
  );

/** A bar of some share of its room. @param {number} share */
export function meter(share) {
  const bar = h("span");
  bar.style.width = `${share * 100}%`;
  return h("span", { className: "meter" }, bar);
}

/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

const WAYS = new Map(Object.entries({ dmy: "Day first", mdy: "Month first", point: "A point", comma: "A comma" }));

/**
 * A message from the server, with a button wherever it names a way of reading the file.
 * @param {string} text
 * @param {string} tone
 * @param {(read: Read) => void} reread
 */
export function notice(text, tone = "", reread = () => {}) {
  const plain = sentence(text)
    .replace(/--step (\w+)=…/g, "the $1 step")
    .replace(/--fast/g, "the fast layout");
  const parts = plain.split(/(--(?:dates|decimal|encoding) [\w-]+)/).map((part, at) => {
    const [option, value] = part.slice(2).split(" ");
    if (at % 2 === 0)
      return part.replace(
        /--(sheet|table|delimiter|header-row|type)\b/g,
        (_, name) => `the ${name.replace("-", " ")} in the Table view`,
      );
    return button(WAYS.get(value) ?? value, () => reread({ [option]: value }));
  });
  return h("p", { className: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, ...parts);
}

/** Fills an element only when what it shows has changed, so that nothing is announced twice or loses the pointer. */
export function lazily(/** @type {HTMLElement} */ element) {
  let shown = "";
  /** @param {unknown} key @param {() => import("../base/dom.js").Child[]} children */
  return (key, children) => {
    const own = JSON.stringify(key);
    if (own !== shown) fill(element, ...children());
    shown = own;
  };
}

/**
 * The page with which a view begins, and the means to open a file.
 * @param {{heading: string, text: string, formats: string, examples: [file: string, title: string, text: string][]}} words
 * @param {(file: Opened) => void} opened
 */
export function opener({ heading, text, formats, examples }, opened) {
  const [status, picker] = [div("stack"), h("input", { type: "file", hidden: true })];
  /** @param {() => Promise<File>} get */
  async function load(get) {
    fill(status, waiting("Opening the file…"));
    try {
      const file = await get();
      opened({ id: await upload(file), name: file.name });
      fill(status);
    } catch (error) {
      fill(status, notice(messageOf(error), "bad"));
    }
  }
  /** @param {File} file */
  const open = (file) => load(async () => file);
  picker.onchange = () => Promise.all([...(picker.files ?? [])].map(open)).finally(() => (picker.value = ""));
  /** @param {[string, string, string]} example */
  const example = ([name, title, about]) =>
    button(
      div("", h("strong", {}, title), h("span", { className: "muted small" }, about)),
      () => load(async () => new File([await (await request(`/examples/${name}`)).blob()], name)),
      "example",
    );
  const zone = div(
    "zone stack",
    div(
      "",
      button("Choose a file", () => picker.click(), "primary"),
    ),
    h("p", {}, "or drop one anywhere"),
    h("p", { className: "muted small" }, formats),
  );
  const page = div(
    "start stack",
    h("h1", {}, heading),
    h("p", { className: "muted" }, text),
    zone,
    h("h2", {}, "Or try an example"),
    div("examples", ...examples.map(example)),
    picker,
  );
  return { page, status, open };
}

/** A button with a list under it. @param {string} label @param {HTMLElement} list */
export function menu(label, list) {
  const element = h("details", { className: "menu" }, h("summary", { className: "button" }, label), list);
  list.classList.add("card");
  const close = () => {
    element.open = false;
    element.querySelector("summary")?.focus();
  };
  list.onclick = close;
  element.onkeydown = (event) => event.key !== "Escape" || close();
  addEventListener("pointerdown", (event) => (element.open &&= element.contains(/** @type {Node} */ (event.target))));
  return element;
}

/**
 * The bar over a view: its file, undo and redo, and its downloads.
 * @template {{file: Opened | null}} State
 * @param {import("./work.js").Work<State>} work
 * @param {{path: string, formats: [ending: string, label: string][], body: () => {file: string} | null, name: () => string, status: HTMLElement}} downloads
 * @param {HTMLElement[]} more
 */
export function toolbar(work, { path, formats, body, name, status }, ...more) {
  /** @param {string} format */
  async function download(format) {
    const asked = body();
    if (!asked) return;
    fill(status, waiting("Making the file…"));
    try {
      const response = await call(path, Object.assign({ format }, asked));
      const href = URL.createObjectURL(await response.blob());
      h("a", {
        href,
        download: `${name()
          .replace(/[^\p{L}\p{N}]+/gu, "-")
          .slice(0, 80)}.${format}`,
      }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      fill(
        status,
        ...new URLSearchParams(response.headers.get("chartsight-warnings") ?? "")
          .getAll("text")
          .map((text) => notice(text)),
      );
    } catch (error) {
      fill(status, notice(messageOf(error), "bad"));
    }
  }
  const [title, about] = [h("h1"), h("span", { className: "muted small" })];
  const [undo, redo] = [button("Undo", () => work.undo()), button("Redo", () => work.redo())];
  const close = button("Change", () => work.set(/** @type {Partial<State>} */ ({ file: null })), "quiet small");
  const list = div(
    "",
    ...formats.map(([ending, label]) =>
      button(div("", label, h("span", { className: "muted" }, `.${ending}`)), () => download(ending)),
    ),
  );
  const element = div(
    "toolbar",
    div("row file", title, about, close),
    div("row", ...more, undo, redo, menu("Download", list)),
  );
  /** @param {string} summary */
  function update(summary) {
    [title.textContent, about.textContent] = [work.state.file?.name ?? "", summary];
    [undo.disabled, redo.disabled] = [work.past.length === 0, work.future.length === 0];
  }
  return { element, update };
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {[value: string, label: string][]} options
 * @param {(value: string) => void} change
 */
export function segments(label, options, change) {
  const buttons = options.map(([value, text]) => button(text, () => change(value)));
  /** @param {string} value */
  const update = (value) => buttons.forEach((one, at) => (one.ariaPressed = String(options[at][0] === value)));
  return { element: h("div", { className: "segments", role: "group", ariaLabel: label }, ...buttons), update };
}

/** Calls back when an element that is shown has a new width. @param {Element} element @param {(width: number) => void} resized */
export function watchWidth(element, resized) {
  let known = 0;
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== known)
      requestAnimationFrame(() => resized((known = element.clientWidth)));
  }).observe(element);
}
