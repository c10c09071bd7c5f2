// The table: its columns with their types and distributions, a page of its rows, and how its file is read.

import { button, div, field, h, select } from "../../base/dom.js";
import { Resource } from "../api.js";
import { lazily, meter, notice, percent } from "../parts.js";
import { AS_ASKED } from "./state.js";

/** @import { Cell, Column, Overview } from "./state.js" */

const PAGE = 50;
const MOST_COLUMNS = 200;
const TYPES = Object.entries({ nominal: "Category", ordinal: "Ordered", quantitative: "Number", temporal: "Time" });

/** @type {(cell: Cell, column: Column) => string} */
const written = (cell, { type }) =>
  typeof cell === "number" && type === "quantitative"
    ? cell.toLocaleString("en", { maximumSignificantDigits: 12 })
    : String(cell ?? "");

/** @param {Column} column @param {number} sampled */
function distribution(column, sampled) {
  const { bins, ends, values, distinct } = column;
  if (bins && ends) {
    const bars = bins.map((count) => {
      const bar = h("span");
      bar.style.height = `${count && Math.max(4, (count / Math.max(...bins)) * 100)}%`;
      return bar;
    });
    return [
      div("histogram", ...bars),
      div("ends", ...ends.map((end) => h("span", {}, written(end, column).slice(0, 12)))),
    ];
  }
  const shown = values.slice(0, distinct > 3 ? 2 : 3);
  return [
    ...shown.map(([value, count]) => div("commonest", h("span", {}, written(value, column)), meter(count / sampled))),
    distinct > shown.length && !column.doubt && div("", `${(distinct - shown.length).toLocaleString("en")} more`),
  ];
}

/** @param {import("./state.js").Work} work */
export function tableView(work) {
  /** @type {Resource<{rows: Cell[][]}>} */
  const page = new Resource("rows", () => update(known, isShown));
  const [head, body, pager, reading] = [h("thead"), h("tbody"), div("row pager"), div("row reading")];
  const [showHead, showBody, showPager, showReading] = [head, body, pager, reading].map(lazily);
  const grid = h(
    "div",
    { className: "card scroller grid", tabIndex: 0, role: "group", ariaLabel: "Rows" },
    h("table", {}, head, body),
  );
  const element = div("stack", grid, pager, reading);
  /** @type {Overview | null} */
  let known = null;
  let isShown = false;

  /** @param {import("../parts.js").Read} change */
  const reread = (change) => work.set({ ...AS_ASKED, from: 0, read: { ...work.state.read, ...change } });

  /** @type {(column: Column, at: number) => HTMLElement} */
  function heading(column, at) {
    /** @param {string} type */
    const retype = (type) =>
      reread({
        types: [...(work.state.read.types ?? []).filter(([name]) => name !== column.name), [column.name, type]],
      });
    const type = Object.assign(select(`type-${at}`, TYPES, column.type, retype), {
      ariaLabel: `Type of ${column.name}`,
    });
    const missing = column.missing > 0 && div("", `${percent(column.missing)} missing`);
    return h(
      "th",
      { scope: "col" },
      div("name", column.name),
      type,
      div("distribution muted", ...distribution(column, known?.sampled ?? 1), missing),
    );
  }

  /** @param {number} rows @param {number} from */
  function paging(rows, from) {
    /** @type {(label: string, to: number) => HTMLElement} */
    const turn = (label, to) =>
      Object.assign(
        button(label, () => work.note({ from: Math.max(to, 0) })),
        { id: `page-${label}`, disabled: to <= -PAGE || to >= rows },
      );
    const first = h("input", {
      id: "page-from",
      type: "number",
      min: "1",
      max: String(rows),
      value: String(from + 1),
      ariaLabel: "First row",
    });
    first.onchange = () => work.note({ from: Math.min(Math.max(Math.floor(first.valueAsNumber) || 1, 1), rows) - 1 });
    const isCut = (known?.columns?.length ?? 0) > MOST_COLUMNS;
    const range = `to ${Math.min(from + PAGE, rows).toLocaleString("en")} of ${rows.toLocaleString("en")}${isCut ? `, in the first ${MOST_COLUMNS} columns` : ""}`;
    return [
      turn("Previous", from - PAGE),
      turn("Next", from + PAGE),
      "Rows",
      first,
      h("span", { role: "status" }, range),
      page.error && notice(page.error, "bad"),
    ];
  }

  /** @param {import("../parts.js").Read} read */
  function options(read) {
    /** @type {(key: "dates" | "decimal" | "delimiter" | "encoding", label: string, names: Record<string, string>) => HTMLElement} */
    const choose = (key, label, names) =>
      field(
        label,
        select(`read-${key}`, [["", "As found"], ...Object.entries(names)], read[key] ?? "", (value) =>
          reread({ [key]: value || undefined }),
        ),
      );
    const sheet = h("input", { id: "read-sheet", value: read.sheet ?? "", placeholder: "As found" });
    const header = h("input", {
      id: "read-header",
      type: "number",
      min: "0",
      value: String(read.header_row ?? ""),
      placeholder: "As found",
    });
    sheet.onchange = () => reread({ sheet: sheet.value || undefined, types: [] });
    header.onchange = () =>
      reread({ header_row: header.valueAsNumber >= 0 ? Math.floor(header.valueAsNumber) : undefined, types: [] });
    return [
      field("Sheet", sheet),
      field("Header row", header),
      choose("delimiter", "Delimiter", { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar" }),
      choose("dates", "Dates", { dmy: "Day first", mdy: "Month first" }),
      choose("decimal", "Decimal mark", { point: "Point", comma: "Comma" }),
      choose("encoding", "Encoding", {
        "windows-1252": "Western",
        "windows-1251": "Cyrillic",
        shift_jis: "Japanese",
        gbk: "Chinese",
        "utf-16le": "UTF-16",
      }),
    ];
  }

  /** @param {Overview | null} overview @param {boolean} shown */
  function update(overview, shown) {
    [known, isShown] = [overview, shown];
    if (!shown) return;
    const { file, read, from } = work.state;
    const columns = overview?.columns?.slice(0, MOST_COLUMNS) ?? [];
    page.want(file && overview && { file: file.id, read, from, count: PAGE });
    grid.hidden = pager.hidden = !overview;
    grid.classList.toggle("is-stale", page.isLoading);
    showHead(columns, () => [h("tr", {}, h("td"), ...columns.map(heading))]);
    /** @type {(cells: Cell[], row: number) => HTMLElement} */
    const line = (cells, row) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, (from + row + 1).toLocaleString("en")),
        ...columns.map((column, at) => h("td", { className: column.type }, written(cells[at], column))),
      );
    if (!page.isLoading) showBody([page.value, from, columns], () => page.value?.rows.map(line) ?? []);
    showPager([overview?.rows, from, page.error], () => paging(overview?.rows ?? 0, from));
    showReading(read, () => options(read));
  }
  return { element, update };
}
