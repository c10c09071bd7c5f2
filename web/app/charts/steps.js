// The six steps that led to a chart, each of which can be answered anew.

import { button, div, form, h } from "../../base/dom.js";
import { messageOf } from "../../base/request.js";
import { call } from "../api.js";
import { lazily, notice } from "../parts.js";
import { UNFINISHED, chartOf } from "./state.js";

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
  const [list, told] = [div("stack"), div("stack")];
  const why = "Is this the chart that you meant? A model trained on saved cases learns your words.";
  const saving = button("Save as a training case", save);
  // A step's example goes with its focus, which would move the button from under the pointer.
  saving.onmousedown = (event) => event.preventDefault();
  const teaching = div("stack", h("p", { className: "muted small" }, why), saving, told);
  const element = div("stack panel", list, teaching);
  const [show, forget] = [lazily(list), lazily(told)];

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

  async function save() {
    const body = chartOf(work.state);
    if (!body) return;
    try {
      const { cases, folder } = await (await call("case", body)).json();
      told.replaceChildren(notice(`saved as case ${cases} in the folder "${folder}", with the table's first rows`));
    } catch (error) {
      told.replaceChildren(notice(messageOf(error), "bad"));
    }
  }

  /** @param {import("./state.js").Chart | undefined} chart */
  function update(chart) {
    if (element.hidden) return;
    teaching.hidden = !chart || !work.state.turns.some((turn) => turn.trim());
    forget([chartOf(work.state)], () => []);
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
