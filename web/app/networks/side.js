// Beside a network: its look, its pins, and its candidates with their measures.

import { button, counted, div, field, h, select } from "../../base/dom.js";
import { lazily, meter, percent } from "../parts.js";

/** @import { Candidate, Drawn } from "./state.js" */

const LAYOUTS = Object.entries({
  auto: "The best of several",
  "neato kamada-kawai forceatlas2 fdp sfdp spring pivotmds spectral": "Compare eight classics",
  fast: "Fast",
  layered: "Layers",
  circular: "Circle",
  forceatlas2: "ForceAtlas2",
  sfdp: "Multilevel springs",
});
/** These give each node its place, so they take no pins. */
const RIGID = ["layered", "circular"];

/** @param {import("./state.js").Work} work */
export function sidePanel(work) {
  const [look, pins, candidates, facts] = [
    div("stack"),
    div("row"),
    h("section", { className: "stack" }),
    h("section", { className: "stack" }),
  ];
  const [showLook, showPins, showCandidates, showFacts] = [look, pins, candidates, facts].map(lazily);
  const element = h(
    "section",
    { className: "card stack side", ariaLabel: "About the drawing" },
    look,
    pins,
    candidates,
    facts,
  );

  /** @param {[string, boolean][]} attributes */
  function controls(attributes) {
    /** @type {(key: "color" | "size" | "label" | "highlight", label: string, names: [string, string][]) => HTMLElement} */
    const choose = (key, label, names) =>
      field(
        label,
        select(`network-${key}`, names, work.state[key], (value) =>
          work.set({ [key]: value, ...(key === "size" && { candidate: 0 }) }),
        ),
      );
    /** @type {(names: Record<string, string>, own?: [string, boolean][]) => [string, string][]} */
    const among = (names, own = attributes) => [
      ...new Map([
        ...Object.entries({ "": "As suits", ...names }),
        ...own.map(([name]) => /** @type {const} */ ([name, name])),
      ]),
    ];
    /** @param {string} layout */
    const arrange = (layout) =>
      work.set({ layout, candidate: 0, moves: {}, pins: RIGID.includes(layout) ? {} : work.state.pins });
    return [
      field("Layout", select("network-layout", LAYOUTS, work.state.layout, arrange)),
      div(
        "pair",
        choose("color", "Colour", among({ none: "None", community: "Community", degree: "Degree" })),
        choose(
          "size",
          "Size",
          among(
            { none: "None", degree: "Degree" },
            attributes.filter(([, isNumeric]) => isNumeric),
          ),
        ),
        choose("label", "Labels", among({ none: "None", id: "Id" })),
        choose(
          "highlight",
          "Highlight",
          Object.entries({ "": "Nothing", bridges: "Bridges", "cut-nodes": "Cut nodes" }),
        ),
      ),
    ];
  }

  /** @type {(candidate: Candidate, at: number, all: Candidate[]) => HTMLElement} */
  function candidate({ name, share, written, thumbnail }, at, all) {
    const brief = written?.slice(0, 2).map(([measure, value]) => `${measure} ${value}`);
    const words = div(
      "share",
      div("", h("strong", {}, name), div("muted small", brief?.join(" · "))),
      h("span", {}, share !== null && percent(share), share !== null && meter(share / (all[0].share ?? 1))),
    );
    const own = button(
      div("candidate", h("img", { src: thumbnail, alt: "", width: 79, height: 60 }), words),
      () => work.set({ candidate: at, moves: {} }),
      "choice",
    );
    return h("li", {}, Object.assign(own, { id: `candidate-${at}`, ariaPressed: String(at === work.state.candidate) }));
  }

  /** @param {Drawn | null} drawn */
  function update(drawn) {
    const { layout, color, size, label, highlight, moves, pins: held, candidate: chosen } = work.state;
    const [count, all] = [Object.keys({ ...held, ...moves }).length, drawn?.candidates ?? []];
    showLook([layout, color, size, label, highlight, drawn?.live.attributes], () =>
      controls(drawn?.live.attributes ?? []),
    );
    pins.hidden = count === 0;
    const mayArrange = Object.keys(moves).length > 0 && !RIGID.includes(layout);
    showPins([count, mayArrange], () => [
      mayArrange &&
        button(`Arrange around ${counted(count, "pin")}`, () =>
          work.set({ pins: { ...work.state.pins, ...work.state.moves }, moves: {}, candidate: 0 }),
        ),
      button("Unpin all", () => work.set({ pins: {}, moves: {}, candidate: 0 }), "quiet"),
    ]);
    showCandidates([all, chosen], () => [
      all.length > 1 && h("h2", {}, "Drawings, as people would rank them"),
      all.length > 1 && h("ol", { className: "choices" }, ...all.map(candidate)),
      all.length > 1 &&
        h(
          "p",
          { className: "muted small" },
          "Each share is predicted from the measures, by a model of people's choices on small networks.",
        ),
      all[chosen]?.written && h("h2", {}, "Measures of this drawing"),
      all[chosen]?.written &&
        h(
          "dl",
          { className: "measures" },
          ...all[chosen].written.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
        ),
    ]);
    showFacts([drawn?.description], () =>
      drawn ? [h("h2", {}, "Facts"), h("p", { className: "muted small" }, drawn.description)] : [],
    );
  }
  return { element, update };
}
