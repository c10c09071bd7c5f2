// The question, its follow-ups, and what might be asked.

import { button, div, form, h, select } from "../../base/dom.js";
import { combobox, folded } from "../combobox.js";
import { lazily, menu } from "../parts.js";
import { AS_ASKED } from "./state.js";

/** @import { Column, Overview, Work } from "./state.js" */

const MOST_COMPLETIONS = 6;
const MOST_REMEMBERED = 30;

/** The names of the columns and their commonest values. @param {Column[]} columns */
function vocabulary(columns) {
  const values = columns
    .filter((column) => column.storage === "text")
    .flatMap((column) => column.values.map(([value]) => [String(value), column.name]));
  return [...columns.map((column) => [column.name, "column"]), ...values].map(([label, note]) => ({
    label,
    note,
    key: folded(label),
  }));
}

/** @param {Work} work */
export function questionBox(work) {
  /** @type {ReturnType<typeof vocabulary>} */
  let words = [];
  /** @type {Overview | null} */
  let known = null;
  /** @type {string[]} */
  let followUps = [];
  const question = h("input", {
    id: "question",
    ariaLabel: "Question",
    placeholder: "Ask about this table",
    maxLength: 2000,
    enterKeyHint: "go",
  });
  const followUp = h("input", {
    id: "follow-up",
    ariaLabel: "Follow-up",
    placeholder: "Follow up…",
    maxLength: 2000,
    enterKeyHint: "go",
  });

  /** @param {string[]} turns @param {string} run */
  const ask = (turns, run = "") => work.set({ ...AS_ASKED, turns }, run);

  /** Asks some turns as finished ones, and remembers them. @param {string[]} turns */
  function commit(turns) {
    const said = turns.map((turn) => turn.trim()).filter(Boolean);
    const others = work.state.history.filter((own) => own.join("\n") !== said.join("\n"));
    if (said.length > 0)
      work.set({ ...AS_ASKED, turns: [...said, ""], history: [said, ...others].slice(0, MOST_REMEMBERED) });
  }

  /** Completes the last few words before the caret, the longest stretch first. @param {HTMLInputElement} input */
  function completions(input) {
    const caret = input.selectionStart ?? 0;
    const starts = [...input.value.slice(0, caret).matchAll(/\S+/g)].slice(-4).map((word) => word.index);
    const found = starts.flatMap((start, at) => {
      const typed = folded(input.value.slice(start, caret));
      const fits = (/** @type {string} */ key) =>
        key.startsWith(typed) || (at === starts.length - 1 && typed.length > 2 && key.includes(` ${typed}`));
      return words
        .filter(({ key }) => typed.length > 1 && !typed.endsWith(" ") && fits(key))
        .map((word) => ({ ...word, start, isTyped: word.key === typed }));
    });
    const fresh = found.filter(
      (one, at) => !one.isTyped && at < 200 && found.findIndex((other) => other.key === one.key) === at,
    );
    return fresh.slice(0, MOST_COMPLETIONS).map(({ label, note, start }) => {
      const take = () => {
        input.setRangeText(`${label} `, start, caret, "end");
        input.dispatchEvent(new Event("input"));
      };
      return { label, note, take };
    });
  }

  question.oninput = () => ask([question.value, ""], "question");
  followUp.oninput = () => ask([...work.state.turns.slice(0, -1), followUp.value], "follow-up");
  const [history, applied, ideas, inspiration] = [div(""), div("contents"), div("contents"), div("inspiration")];
  const [showHistory, showApplied, showIdeas, showInspiration] = [history, applied, ideas, inspiration].map(lazily);
  const refine = form(
    { className: "follow-up" },
    () => commit(work.state.turns),
    combobox(followUp, () => completions(followUp)),
  );
  const first = div(
    "ask",
    form(
      {},
      () => commit(work.state.turns),
      combobox(question, () => completions(question)),
    ),
    inspiration,
    menu("History", history),
  );
  const element = div("stack question", first, div("row", applied, refine, ideas));

  /** @param {Overview | null} overview */
  function update(overview) {
    const { turns, history: asked } = work.state;
    if (overview !== known) [known, words] = [overview, vocabulary(overview?.columns ?? [])];
    if (question.value !== turns[0]) question.value = turns[0];
    if (followUp.value !== turns.at(-1)) followUp.value = turns.at(-1) ?? "";
    refine.hidden = !turns[0].trim();
    showHistory(asked, () => [
      asked.length === 0 && h("p", { className: "muted small" }, "Press Enter to keep a question here."),
      ...asked.map((own) => button(own.join(" › "), () => commit(own))),
    ]);
    showApplied(turns.slice(1, -1), () =>
      turns.slice(1, -1).map((turn, at) => {
        const lift = () => {
          ask(work.state.turns.filter((_, own) => own !== at + 1));
          followUp.focus();
        };
        return Object.assign(button(`${turn}  ×`, lift, "chip applied"), { ariaLabel: `Remove: ${turn}` });
      }),
    );
    const offered = refine.hidden ? (overview?.questions ?? []) : followUps;
    /** @param {string} text */
    const idea = (text) => {
      commit([...work.state.turns, text]);
      followUp.focus({ preventScroll: true });
    };
    showIdeas(offered, () => offered.map((text) => button(text, () => idea(text), "chip")));
    showInspiration(work.state.inspiration, () => {
      const levels = select(
        "inspiration",
        [
          ["exact", "Exact readings"],
          ["close", "Close readings"],
          ["related", "Related charts"],
        ],
        work.state.inspiration,
        (level) => work.set({ ...AS_ASKED, inspiration: level }),
      );
      return [
        Object.assign(levels, {
          ariaLabel: "Inspiration",
          title: "How far the other charts may stray from the question",
        }),
      ];
    });
  }

  /** @param {string[]} offered */
  function suggest(offered) {
    followUps = offered;
    update(known);
  }
  return { element, update, suggest };
}
