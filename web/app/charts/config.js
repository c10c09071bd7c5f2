// Sets a chart's mark, fields, aggregates and order directly.

import { div, field, h, select, tick } from "../../base/dom.js";
import { lazily } from "../parts.js";
import { UNFINISHED } from "./state.js";

/** @import { Chart, Column, Config } from "./state.js" */
/** @typedef {[string, string][]} Options */

/** @type {(names: Record<string, string>) => Options} */
const options = Object.entries;
const MARKS = options({
  bar: "Bars",
  line: "Lines",
  point: "Points",
  arc: "Pie",
  area: "Areas",
  rect: "Heat map",
  boxplot: "Box plot",
});
const CHANNELS = options({ x: "X", y: "Y", color: "Colour", size: "Size", facet: "Panels" });
const SORTS = options({
  "": "As suits",
  "y desc": "Largest first",
  "y asc": "Smallest first",
  "x asc": "By X, rising",
  "x desc": "By X, falling",
});
/** What can be made of a column, by how it is stored. @type {Record<string, Options>} */
const OPERATIONS = {
  rows: options({ count: "Count", share: "Share" }),
  text: options({ "": "As it is", distinct: "Distinct count" }),
  number: options({
    "": "As it is",
    mean: "Mean",
    sum: "Sum",
    median: "Median",
    min: "Minimum",
    max: "Maximum",
    share: "Share",
    distinct: "Distinct count",
    bin: "Bins",
  }),
  time: options({
    "": "As it is",
    year: "By year",
    yearquarter: "By quarter",
    yearmonth: "By month",
    yearweek: "By week",
    date: "By day",
    month: "Month of the year",
    weekday: "Day of the week",
    hour: "Hour of the day",
  }),
};
/** No column's term is this. */
const UNUSED = "none";

/** @param {import("./state.js").Work} work */
export function configPanel(work) {
  const [settings, title, source] = [div("stack"), h("input", { maxLength: 500 }), h("input", { maxLength: 500 })];
  const element = div("stack panel", settings, div("stack", field("Title", title), field("Source", source)));
  const show = lazily(settings);
  title.oninput = () => work.set({ title: title.value }, "title");
  source.oninput = () => work.set({ source: source.value }, "source");

  /** @param {Config} config @param {Column[]} columns */
  function controls(config, columns) {
    /** @param {Partial<Config>} change */
    const set = (change) => work.set({ ...UNFINISHED, title: work.state.title, config: { ...config, ...change } });
    /** @param {string} term */
    const operations = (term) =>
      OPERATIONS[term ? (columns.find((column) => column.term === term)?.storage ?? "number") : "rows"];

    /** @type {(channel: [string, string]) => HTMLElement} */
    function channel([name, label]) {
      const own = config.fields.find((setting) => setting.channel === name);
      /** @param {string} term @param {string} operation */
      function put(term, operation) {
        const allowed = operations(term).map(([value]) => value);
        const setting = {
          channel: name,
          term,
          operation: allowed.includes(operation) ? operation : allowed[0],
          argument: null,
        };
        const fields = own
          ? config.fields.map((other) => (other === own ? setting : other))
          : [...config.fields, setting];
        set({ fields: fields.filter((other) => other.term !== UNUSED) });
      }
      /** @type {Options} */
      const terms = [
        ...options(name === "x" || name === "y" ? {} : { [UNUSED]: "None" }),
        ["", "The rows"],
        ...columns.map(({ term, name }) => /** @type {[string, string]} */ ([term, name])),
      ];
      const term = select(`config-${name}`, terms, own?.term ?? UNUSED, (next) => put(next, own?.operation ?? ""));
      const operation =
        own && select(`config-${name}-operation`, operations(own.term), own.operation, (next) => put(own.term, next));
      return div(
        "pair",
        field(label, term),
        operation && Object.assign(operation, { ariaLabel: `${label} aggregate` }),
      );
    }

    const { mark, sort, log } = config;
    const limit = h("input", {
      id: "config-limit",
      type: "number",
      min: "1",
      placeholder: "All",
      value: String(sort?.limit ?? ""),
    });
    limit.onchange = () =>
      set({
        sort: {
          by: "y",
          order: "desc",
          ...sort,
          limit: limit.valueAsNumber >= 1 ? Math.floor(limit.valueAsNumber) : undefined,
        },
      });
    /** @param {string} value */
    const order = (value) => set({ sort: value ? { ...sort, by: value[0], order: value.slice(2) } : null });
    const layouts = options({ "": "As suits", grouped: "Side by side", stacked: "Stacked", normalized: "100%" });
    return [
      field(
        "Mark",
        select("config-mark", MARKS, mark, (next) => set({ mark: next, layout: null, orientation: null })),
      ),
      ...CHANNELS.map(channel),
      div(
        "pair",
        field("Sort", select("config-sort", SORTS, sort ? `${sort.by} ${sort.order}` : "", order)),
        field("Keep the first", limit),
      ),
      mark === "bar" &&
        div(
          "pair",
          field(
            "Direction",
            select(
              "config-direction",
              options({ "": "As suits", vertical: "Upright", horizontal: "Lying" }),
              config.orientation ?? "",
              (next) => set({ orientation: next || null }),
            ),
          ),
          field(
            "Colours stand",
            select("config-layout", layouts, config.layout ?? "", (next) => set({ layout: next || null })),
          ),
        ),
      div(
        "pair",
        ...["x", "y"].map((axis) =>
          tick(`config-log-${axis}`, `Log ${axis.toUpperCase()}`, log.includes(axis), (isLog) =>
            set({ log: isLog ? [...log, axis] : log.filter((own) => own !== axis) }),
          ),
        ),
      ),
    ];
  }

  /** @param {Chart | undefined} chart @param {Column[]} columns */
  function update(chart, columns) {
    if (element.hidden) return;
    // Settings that give no chart stay as they were set, since the next change may mend them.
    const config = work.state.config ?? chart?.config;
    show([config, columns.map((column) => column.storage + column.term)], () =>
      config
        ? controls(config, columns)
        : [h("p", { className: "muted small" }, "The settings appear here with a chart.")],
    );
    if (title.value !== work.state.title) title.value = work.state.title;
    if (source.value !== work.state.source) source.value = work.state.source;
    title.placeholder = chart?.title ?? "";
  }
  return { element, update };
}
