// A network and its drawings.

import { button, counted, div, h, waiting } from "../../base/dom.js";
import { Resource } from "../api.js";
import { combobox, folded } from "../combobox.js";
import { lazily, notice, opener, svg, toolbar } from "../parts.js";
import { Work } from "../work.js";
import { Board } from "./board.js";
import { gestures } from "./gestures.js";
import { sidePanel } from "./side.js";
import { BLANK, drawingOf } from "./state.js";

/** @type {[string, string][]} */
const FORMATS = [
  ["png", "Picture"],
  ["svg", "Vector picture"],
  ["pdf", "PDF"],
  ["json", "Nodes and edges"],
  ["csv", "Table of nodes"],
  ["graphml", "GraphML"],
  ["gexf", "Gephi"],
  ["dot", "Graphviz"],
];
const MOST_FOUND = 8;

/** @returns {import("../main.js").View} */
export function networks() {
  const work = new Work("networks", BLANK);
  /** @type {Resource<import("./state.js").Drawn>} */
  const drawn = new Resource("network", render, true);
  const start = opener(
    {
      heading: "Draw a network",
      text: "Several drawings are made, and ranked as people would rank them. Your file stays on this computer.",
      formats: "An edge list or matrix in any table; GraphML, GEXF, GML, DOT, Pajek, Matrix Market or JSON",
      examples: [
        ["les-miserables.csv", "Les Misérables", "Who meets whom in the novel"],
        ["florentine-families.csv", "Florentine families", "Marriages, with a few bridges"],
        ["crates.dot", "Chartsight's own parts", "A directed network"],
      ],
    },
    (file) => work.set({ ...BLANK, file }),
  );
  const body = () => work.state.file && Object.assign({ moves: work.state.moves }, drawingOf(work.state));
  const bar = toolbar(work, {
    path: "network-file",
    formats: FORMATS,
    body,
    name: () => `${work.state.file?.name.split(".")[0]} drawing`,
    status: start.status,
  });
  const [board, side] = [new Board(), sidePanel(work)];
  const [notices, status, legend, selection] = [
    div("stack"),
    div("status"),
    div("legend stack"),
    h("div", { className: "card selection row", role: "status", hidden: true }),
  ];
  const [tell, showStatus, showLegend, showSelection] = [notices, status, legend, selection].map(lazily);
  const search = h("input", { id: "search", ariaLabel: "Find a node", placeholder: "Find a node" });
  /** @type {Map<string, number>} */
  let nodes = new Map();
  /** @type {string[] | null} */
  let keys = null;
  /** What decided the positions that the camera was last fitted to. */
  let placing = "";

  /** @param {number} node */
  function select(node) {
    board.selected = node;
    render();
  }

  function found() {
    const [typed, { live }] = [folded(search.value.trim()), board];
    if (!live || !typed) return [];
    const all = (keys ??= live.names.map(folded));
    const rank = (/** @type {number} */ node) =>
      all[node] === typed || live.ids[node] === typed
        ? 0
        : all[node].startsWith(typed)
          ? 1
          : all[node].includes(typed)
            ? 2
            : 3;
    const fitting = [...all.keys()]
      .filter((node) => rank(node) < 3)
      .sort((a, b) => rank(a) - rank(b) || live.degrees[b] - live.degrees[a]);
    return fitting.slice(0, MOST_FOUND).map((node) => {
      const take = () => {
        search.value = "";
        board.center(node);
        select(node);
        board.element.focus();
      };
      return { label: live.names[node], note: counted(live.degrees[node], "edge"), take };
    });
  }

  /** Pins a node at a place in the picture's pixels. @param {number} node @param {number[]} at */
  function drop(node, at) {
    const { live } = board;
    if (live)
      work.set({
        moves: { ...work.state.moves, [live.ids[node]]: at.slice(0, 2).map((pixels) => pixels / live.scale) },
      });
  }

  /** @param {import("./geometry.js").Live} live @param {number} node */
  function describe(live, node) {
    /** @param {Record<string, number[]>} places */
    const without = (places) => Object.fromEntries(Object.entries(places).filter(([id]) => id !== live.ids[node]));
    const isPinned = board.pinned.includes(node);
    const toggle = () =>
      isPinned
        ? work.set({ pins: without(work.state.pins), moves: without(work.state.moves) })
        : drop(node, live.discs[node]);
    return [
      h("strong", {}, live.names[node]),
      h("span", { className: "muted" }, counted(live.degrees[node], "edge")),
      Object.assign(button(isPinned ? "Unpin" : "Pin", toggle, "quiet"), { id: "pin" }),
    ];
  }

  function render() {
    const [{ file, moves, pins, read, layout, candidate }, { value, error, isLoading }] = [work.state, drawn];
    const live = value?.live ?? null;
    [start.page.hidden, opened.hidden, split.hidden] = [Boolean(file), !file, Boolean(error) && !value];
    if (live !== board.live) {
      const [selected, now] = [board.live?.ids[board.selected], JSON.stringify([file, layout, candidate, pins])];
      [nodes, keys] = [new Map(live?.ids.map((id, node) => [id, node])), null];
      [board.selected, board.moved, board.isFitted] = [
        nodes.get(selected ?? "") ?? -1,
        new Map(),
        board.isFitted || now !== placing,
      ];
      placing = now;
      board.load(live);
    }
    /** @type {(id: string) => number[]} */
    const known = (id) => (nodes.has(id) ? [nodes.get(id) ?? 0] : []);
    board.moved = new Map(
      Object.entries(moves).flatMap(([id, at]) =>
        known(id).map((node) => [node, at.map((own) => own * (live?.scale ?? 1))]),
      ),
    );
    board.pinned = Object.keys({ ...pins, ...moves }).flatMap(known);
    board.element.ariaLabel = `${value?.summary ?? "The drawing"}. The arrow keys pan, plus and minus zoom, and shift with an arrow moves the chosen node.`;
    board.element.classList.toggle("is-stale", isLoading);
    board.repaint();
    bar.update(value?.summary ?? "");
    side.update(value);
    selection.hidden = board.selected < 0;
    showSelection([live?.ids[board.selected], board.pinned], () =>
      live && board.selected >= 0 ? describe(live, board.selected) : [],
    );
    /** @param {import("../parts.js").Read} change */
    const reread = (change) => work.set({ read: { ...read, ...change } });
    tell([error, value?.warnings], () => [
      error && notice(error, "bad", reread),
      ...(value?.warnings.map((text) => notice(text, "", reread)) ?? []),
    ]);
    showStatus([isLoading, live?.ids.length], () => [
      isLoading
        ? waiting("Laying it out…")
        : live?.ids.length === 0 && h("p", { className: "muted" }, "This network has no nodes."),
    ]);
    showLegend([value?.legend, live?.notes], () => [
      value?.legend.includes("<text") && svg(value.legend),
      live?.notes.length ? h("p", { className: "muted small" }, live.notes.join(" ")) : null,
    ]);
  }

  function ask() {
    const drawing = drawingOf(work.state);
    drawn.want(drawing && { ...drawing, width: innerWidth > 920 ? Math.min(innerWidth, 1480) - 470 : innerWidth - 56 });
    render();
  }

  gestures(board, { select, drop });
  /** @type {(label: string, text: string, act: () => void) => HTMLElement} */
  const zoomer = (label, text, act) => Object.assign(button(text, act), { ariaLabel: label });
  const zoom = div(
    "zoom",
    zoomer("Zoom in", "+", () => board.move(1.4)),
    zoomer("Zoom out", "−", () => board.move(1 / 1.4)),
    zoomer("Fit", "Fit", () => board.fit()),
  );
  const split = div(
    "split",
    div(
      "card board",
      div("over", combobox(search, found, true), zoom),
      div("paper", board.element, status, selection),
      legend,
    ),
    side.element,
  );
  const opened = div("stack", bar.element, notices, split);
  work.listeners.push(ask);
  ask();
  return { element: div("stack", start.status, start.page, opened), open: start.open, work };
}
