// A table and its charts.

import { button, counted, div, fill, h, waiting } from "../../base/dom.js";
import { Resource } from "../api.js";
import { lazily, notice, opener, segments, svg, toolbar, watchWidth } from "../parts.js";
import { Work } from "../work.js";
import { attentionPanel } from "./attention.js";
import { configPanel } from "./config.js";
import { figure } from "./figure.js";
import { questionBox } from "./question.js";
import { readersPanel } from "./readers.js";
import { AS_ASKED, BLANK, UNFINISHED, chartOf } from "./state.js";
import { stepsPanel } from "./steps.js";
import { tableView } from "./table.js";

/** @import { Chart, Charts, Overview } from "./state.js" */

/** @type {[string, string][]} */
const FORMATS = [
  ["png", "Picture"],
  ["svg", "Vector picture"],
  ["pdf", "PDF"],
  ["csv", "Plotted rows"],
  ["chart.json", "Saved chart"],
  ["vl.json", "Vega-Lite"],
  ["py", "Matplotlib"],
  ["R", "ggplot2"],
  ["scene.json", "Scene graph"],
];

/** The charts come first, so the rest waits for a pause in the typing. */
const PAUSE = 200;

/** @returns {import("../main.js").View} */
export function charts() {
  const work = new Work("charts", BLANK);
  /** @type {Resource<Overview>} */
  const table = new Resource("table", render, true);
  /** @type {Resource<Charts>} */
  const answers = new Resource("charts", render);
  /** @type {Resource<import("./state.js").Marks>} */
  const marks = new Resource("marks", render);
  /** The last charts that there were. They stay, faded, while a question is half typed. @type {Chart[]} */
  let shown = [];
  let [width, pause] = [0, 0];

  const start = opener(
    {
      heading: "Ask a table a question",
      text: "Get the chart as you type, and see what readers will make of it. Your file stays on this computer.",
      formats: "CSV, Excel, ODS, JSON or Parquet; or a saved chart or Vega-Lite specification",
      examples: [
        ["penguins.csv", "Penguins", "Three species, measured on three islands"],
        ["gapminder.csv", "Countries", "Life expectancy, fertility and population"],
        ["seattle-weather.csv", "Seattle weather", "Four years, day by day"],
      ],
    },
    (file) => work.set({ ...BLANK, file }),
  );
  const chosen = () => shown.find((chart) => chart.svg);
  const views = segments(
    "View",
    [
      ["chart", "Chart"],
      ["table", "Table"],
    ],
    (view) => work.note({ view }),
  );
  const panels = segments(
    "Panel",
    [
      ["readers", "Readers"],
      ["steps", "Steps"],
      ["config", "Config"],
    ],
    (panel) => work.note({ panel }),
  );
  const bar = toolbar(
    work,
    {
      path: "chart-file",
      formats: FORMATS,
      body: () => chartOf(work.state),
      name: () => work.state.title || work.state.message?.[0] || chosen()?.title || "chart",
      status: start.status,
    },
    views.element,
  );
  const [picture, question, rows] = [figure(), questionBox(work), tableView(work)];
  const [readers, steps, config] = [
    readersPanel(work, picture.light, question.suggest),
    stepsPanel(work),
    configPanel(work),
  ];
  const attention = attentionPanel(work, picture.overlay);
  readers.element.append(attention.element);
  const [notices, others] = [
    div("stack"),
    h("div", { className: "others", role: "group", ariaLabel: "The best charts" }),
  ];
  const side = h(
    "section",
    { className: "card stack side", ariaLabel: "About the chart" },
    panels.element,
    readers.element,
    steps.element,
    config.element,
  );
  const studio = div("split", div("stack studio", question.element, div("charts", picture.element, others)), side);
  const opened = div("stack", bar.element, notices, studio, rows.element);
  const [tell, warn] = [lazily(notices), lazily(picture.notices)];
  /** @type {Chart[]} */
  let drawn = [];

  /** @param {import("../parts.js").Read} read */
  const reread = (read) => work.set({ ...UNFINISHED, read: { ...work.state.read, ...read } });

  /** @type {(chart: Chart, pick: number) => HTMLElement} */
  function thumbnail(chart, pick) {
    // A keystroke often leaves a chart as it was.
    const isKept = drawn[pick]?.thumbnail === chart.thumbnail;
    const small = (isKept && others.children[pick]?.querySelector("svg")) || svg(chart.thumbnail ?? "");
    small.ariaHidden = "true";
    const element = button(small, () => work.set({ ...UNFINISHED, pick }));
    element.append(h("span", { className: "unseen" }, `Chart ${pick + 1}: ${chart.title}`));
    return Object.assign(element, { id: `chart-${pick}`, ariaPressed: String(Boolean(chart.svg)) });
  }

  function render() {
    const { file, view, panel } = work.state;
    const overview = table.error ? null : table.value;
    const columns = overview?.columns ?? [];
    const isCurrent = !answers.error && Boolean(answers.value?.charts.length);
    shown = !answers.value ? [] : isCurrent ? answers.value.charts : shown;
    [start.page.hidden, opened.hidden] = [Boolean(file), !file];
    [studio.hidden, rows.element.hidden] = [!overview || view !== "chart", view !== "table" && !table.error];
    views.element.hidden = question.element.hidden = panels.element.hidden = !overview?.columns;
    bar.update(overview?.columns ? `${counted(overview.rows, "row")}, ${counted(columns.length, "column")}` : "");
    views.update(view);
    panels.update(panel);
    const doubts = [...columns.flatMap((column) => column.doubt ?? []), ...(overview?.warnings ?? [])];
    tell([table.error, doubts, file && !overview], () => [
      table.error ? notice(table.error, "bad", reread) : file && !overview && waiting("Reading the table…"),
      ...doubts.map((text) => notice(text, "", reread)),
    ]);
    const warnings = answers.error ? [] : (answers.value?.warnings.filter((text) => !doubts.includes(text)) ?? []);
    const fault = overview && answers.error;
    warn([fault, warnings], () => [
      fault && notice(fault, "bad", reread),
      ...warnings.map((text) => notice(text, "", reread)),
    ]);
    picture.show(chosen()?.svg ?? null, !isCurrent || answers.isLoading, answers.isLoading);
    others.classList.toggle("is-stale", !isCurrent);
    [others.inert, others.hidden] = [!isCurrent, !overview?.columns];
    if (drawn !== shown) fill(others, ...shown.filter((chart) => chart.thumbnail).map(thumbnail));
    drawn = shown;
    question.update(overview);
    rows.update(overview, !rows.element.hidden);
    [readers.element.hidden, steps.element.hidden, config.element.hidden] = ["readers", "steps", "config"].map(
      (own) => own !== panel,
    );
    readers.update();
    attention.update();
    if (!pause && !answers.isLoading) {
      marks.want(isCurrent ? sized() : null);
      attention.load(isCurrent ? sized() : null);
      readers.load(isCurrent && overview !== null);
    }
    picture.describe(
      isCurrent && !answers.isLoading && !marks.isLoading && !pause && !marks.error ? marks.value : null,
    );
    steps.update(chosen());
    config.update(chosen(), columns);
  }

  /** The request for the chart at the width at which it is shown. */
  function sized() {
    const chart = chartOf(work.state);
    return chart && width ? { ...chart, style: { ...chart.style, width }, page: true } : null;
  }

  function ask() {
    const { file, read } = work.state;
    table.want(file && { file: file.id, read });
    answers.want(sized());
    clearTimeout(pause);
    pause = setTimeout(() => {
      pause = 0;
      render();
    }, PAUSE);
    render();
  }

  watchWidth(picture.element, (room) => {
    width = Math.min(Math.max(room, 300), 880);
    ask();
  });
  work.listeners.push(ask);
  queueMicrotask(ask);
  const reset = button("Back to the question as asked", () => work.set(AS_ASKED), "quiet small");
  question.element.append(reset);
  const offerReset = () => (reset.hidden = !work.state.config && Object.keys(work.state.steps).length === 0);
  work.listeners.push(offerReset);
  offerReset();
  return { element: div("stack", start.status, start.page, opened), open: start.open, work };
}
