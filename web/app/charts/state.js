// What the view of charts holds, and what the server tells it.

/**
 * @typedef {{channel: string, term: string, operation: string, argument: number | null}} Setting
 * @typedef {{mark: string, layout: string | null, orientation: string | null, fields: Setting[], log: string[], sort: {by: string, order: string, limit?: number} | null, filter: string}} Config
 * @typedef {string | number | null} Cell
 * @typedef {{name: string, term: string, type: string, storage: string, unit: string | null, distinct: number, missing: number, values: [Cell, number][], ends: Cell[] | null, bins: number[] | null, doubt: string | null}} Column
 * @typedef {{rows: number, sampled: number, columns?: Column[], questions?: string[], warnings?: string[], is_chart?: true}} Overview
 * @typedef {{mark: string, places: number[][], details: string[][][]}} Marks
 * @typedef {{title: string, steps: Record<string, string>, config: Config | null, thumbnail: string | null, svg: string | null}} Chart
 * @typedef {{charts: Chart[], warnings: string[]}} Charts
 * @typedef {import("../work.js").Work<State>} Work
 * @typedef {typeof BLANK} State
 */

/** All that is done to one chart, and so is dropped with it. */
export const UNFINISHED = {
  pick: 0,
  repairs: /** @type {string[]} */ ([]),
  message: /** @type {[string, number] | null} */ (null),
  title: "",
};

/** The same, with all that overrules a question. */
export const AS_ASKED = {
  ...UNFINISHED,
  steps: /** @type {Record<string, string>} */ ({}),
  config: /** @type {Config | null} */ (null),
};

export const BLANK = {
  ...AS_ASKED,
  file: /** @type {import("../parts.js").Opened | null} */ (null),
  read: /** @type {import("../parts.js").Read} */ ({}),
  /** The question and its follow-ups, of which the last is the one being typed. */
  turns: ["", ""],
  inspiration: "close",
  history: /** @type {string[][]} */ ([]),
  source: "",
  caption: "",
  want: "",
  looks: false,
  literacy: 0.5,
  test: "mini-vlat",
  sought: "",
  view: "chart",
  panel: "readers",
  from: 0,
};

/** The request for the chart that is shown. @param {State} state */
export function chartOf({ file, read, turns, steps, config, inspiration, pick, repairs, message, title, source }) {
  const style = { title: title || null, source: source || null };
  return (
    file && {
      file: file.id,
      read,
      turns: turns.filter((turn) => turn.trim()),
      steps,
      config,
      inspiration,
      pick,
      repairs,
      message,
      style,
    }
  );
}
