// The six steps that led to a chart, each of which can be answered anew.

import { div, form, h } from "../../base/dom.js";
import { lazily } from "../parts.js";
import { UNFINISHED } from "./state.js";

const STEPS = [
  ["columns", "Columns", "Genre, Gross"],
  ["filter", "Filter", "Year >= 2008 and Genre in (Drama, Comedy)"],
  ["aggregate", "Aggregate", "mean(Gross), count(), bin(Age) or none"],
  ["mark", "Mark", "bar, line, point, arc, area, rect or boxplot"],
  ["encoding", "Encoding", "x=Genre, y=mean(Gross), color=Origin"],
  ["sort", "Sort", "y desc, x asc, top 10 or none"],
];

/** @param {import("./state.js").Work} work */
export function stepsPanel(work) {
  const element = div("stack panel");
  const show = lazily(element);

  /** @type {(answers: Record<string, string>, at: number) => HTMLElement} */
  function step(answers, at) {
    const [name, label, example] = STEPS[at];
    const input = h("input", {
      id: `step-${name}`,
      value: work.state.steps[name] ?? answers[name],
      spellcheck: false,
      autocomplete: "off",
      "aria-describedby": `example-${name}`,
    });
    function redo() {
      // An encoding settles the columns and the aggregate for itself.
      const earlier = STEPS.slice(0, at).filter(([own]) => name !== "encoding" || own === "filter" || own === "mark");
      work.set({
        ...UNFINISHED,
        config: null,
        steps: Object.fromEntries([...earlier.map(([own]) => [own, answers[own]]), [name, input.value]]),
      });
    }
    const again = h(
      "button",
      { id: `redo-${name}`, className: "quiet small", ariaLabel: `Redo from this step: ${label}` },
      "Redo from this step",
    );
    const head = h(
      "label",
      { htmlFor: input.id },
      h(
        "span",
        { className: name in work.state.steps ? "number given" : "number", ariaHidden: "true" },
        String(at + 1),
      ),
      label,
    );
    return h(
      "li",
      {},
      form(
        { className: "step" },
        redo,
        head,
        input,
        again,
        h("p", { id: `example-${name}`, className: "muted small" }, `Such as ${example}`),
      ),
    );
  }

  /** @param {import("./state.js").Chart | undefined} chart */
  function update(chart) {
    if (element.hidden) return;
    show([chart?.steps, work.state.steps], () => [
      h(
        "p",
        { className: "muted small" },
        chart
          ? "Change any answer, and the steps after it are answered to suit."
          : "The steps appear here with a chart.",
      ),
      chart && h("ol", { className: "stack" }, ...STEPS.map((_, at) => step(chart.steps, at))),
    ]);
  }
  return { element, update };
}
