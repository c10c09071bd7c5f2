// What readers will take away, what misleads them, whether a caption is true, and how best to show a message.

import { button, div, h } from "../../base/dom.js";
import { Resource } from "../api.js";
import { lazily, meter, notice, percent } from "../parts.js";
import { UNFINISHED, chartOf } from "./state.js";

/**
 * @typedef {{verdict: string, evidence: string}} Verdict
 * @typedef {{label: string, config: import("./state.js").Config | null, repair: string | null}} Fix
 * @typedef {{text: string, fix: string, fixes: Fix[]}} Problem
 * @typedef {{text: string, share: number, rows: number[]}} Takeaway
 * @typedef {{takeaways: Takeaway[], basis: string, problems: Problem[], missed: {text: string}[], want: Verdict | null, advice: {text: string, share: number}[], follow_ups: string[]}} Reading
 */

const MOST_WAYS = 5;

/** @param {Verdict} check */
function verdict({ verdict, evidence }) {
  const [tone, word] = { true: ["good", "True"], false: ["bad", "False"] }[verdict] ?? ["", "Unclear"];
  return h("p", { className: `notice ${tone}` }, h("strong", {}, `${word}. `), evidence);
}

/** @type {(text: string, share: number, most: number) => HTMLElement} */
const ranked = (text, share, most) =>
  div("share", h("span", {}, text), h("span", {}, percent(share), meter(share / most)));

/**
 * @param {import("./state.js").Work} work
 * @param {(rows: number[]) => void} light
 * @param {(followUps: string[]) => void} suggest
 */
export function readersPanel(work, light, suggest) {
  /** @type {Resource<Reading>} */
  const reading = new Resource("reading", render);
  /** @type {Resource<Verdict>} */
  const check = new Resource("check", render);
  const caption = h("textarea", {
    rows: 2,
    ariaLabel: "Caption",
    placeholder: "Write a caption, and it is checked",
    maxLength: 20_000,
  });
  const want = h("input", {
    ariaLabel: "What should readers see?",
    placeholder: "Say the message in a sentence",
    maxLength: 2000,
  });
  caption.oninput = () => work.set({ caption: caption.value }, "caption");
  want.oninput = () => work.set({ want: want.value, message: null }, "want");
  const [takeaways, problems, checked, ways] = [
    h("section"),
    h("section"),
    h("div", { role: "status" }),
    h("div", { role: "status" }),
  ];
  const [showTakeaways, showProblems, showCheck, showWays] = [takeaways, problems, checked, ways].map((part) =>
    lazily(Object.assign(part, { className: "stack" })),
  );
  const sections = [
    h("section", { className: "stack" }, h("h2", {}, "Caption"), caption, checked),
    h("section", { className: "stack" }, h("h2", {}, "What should readers see?"), want, ways),
  ];
  const element = div("stack panel", problems, takeaways, ...sections);

  /** @type {(takeaway: Takeaway, at: number, all: Takeaway[]) => HTMLElement} */
  function takeaway({ text, share, rows }, _, all) {
    const own = button(ranked(text, share, all[0].share), () => work.set({ caption: text }), "choice");
    own.onpointerenter = own.onfocus = () => light(rows);
    own.onpointerleave = own.onblur = () => light([]);
    return h("li", {}, Object.assign(own, { title: "Use this as the caption" }));
  }

  /** @param {Problem} problem */
  function problem({ text, fix, fixes }) {
    /** @param {Fix} own */
    const apply = ({ config, repair }) =>
      work.set(config ? { ...UNFINISHED, config } : { repairs: [...work.state.repairs, repair ?? ""] });
    return div(
      "notice stack",
      h("p", {}, text),
      fixes.length > 0
        ? div("row", ...fixes.map((own) => button(own.label, () => apply(own))))
        : fix && h("p", {}, fix),
    );
  }

  /** @param {Reading} value */
  function advice({ want: wanted, advice: all }) {
    const { message } = work.state;
    /** @type {(label: import("../../base/dom.js").Child, way: number) => HTMLElement} */
    const offer = (label, way) => {
      const isChosen = message?.[1] === way;
      const own = button(
        label,
        () => work.set({ message: isChosen ? null : [work.state.want, way], title: "" }),
        "choice",
      );
      return h("li", {}, Object.assign(own, { id: `way-${way}`, ariaPressed: String(isChosen) }));
    };
    const offers = all.slice(0, MOST_WAYS).map(({ text, share }, way) => offer(ranked(text, share, all[0].share), way));
    return [
      wanted && verdict(wanted),
      wanted?.verdict === "true" &&
        h(
          "ol",
          { className: "choices" },
          ...(offers.length > 0 ? offers : [offer("Make this the title, and pick out its marks", 0)]),
        ),
      offers.length > 0 &&
        h("p", { className: "muted small" }, "Each share is of the takeaways that are predicted to be your message."),
    ];
  }

  function render() {
    const { value, error } = reading;
    suggest(value?.follow_ups ?? []);
    const found = value ? [...value.problems, ...value.missed.map(({ text }) => ({ text, fix: "", fixes: [] }))] : [];
    showProblems(found, () => (found.length > 0 ? [h("h2", {}, "What may mislead"), ...found.map(problem)] : []));
    showTakeaways([value?.takeaways, value?.basis, error], () => [
      h("h2", {}, "Likely takeaways"),
      error ? notice(error, "bad") : h("ol", { className: "choices" }, ...(value?.takeaways.map(takeaway) ?? [])),
      h("p", { className: "muted small" }, value?.basis ?? "They appear here with a chart."),
    ]);
    showCheck([check.value, check.error], () => [
      check.error ? notice(check.error, "bad") : check.value && verdict(check.value),
    ]);
    showWays([value?.want, value?.advice, work.state.message], () => (value ? advice(value) : []));
  }

  /** @param {boolean} hasChart */
  function load(hasChart) {
    const { state } = work;
    const chart = hasChart ? chartOf(state) : null;
    reading.want(chart && { ...chart, want: state.want.trim() ? state.want : null });
    check.want(chart && state.caption.trim() ? { ...chart, text: state.caption } : null);
  }

  function update() {
    if (caption.value !== work.state.caption) caption.value = work.state.caption;
    if (want.value !== work.state.want) want.value = work.state.want;
    render();
  }
  return { element, update, load };
}
