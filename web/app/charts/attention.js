// Where readers will look, as a heat map over the chart.

import { div, field, h, select, tick } from "../../base/dom.js";
import { Resource } from "../api.js";
import { lazily, meter, notice, percent } from "../parts.js";

/** @typedef {{shares: Record<string, number>, basis: string, tint: string}} Attention */

const TESTS = Object.entries({
  "mini-vlat": "Reading charts",
  calvi: "Spotting misleading ones",
  sgl: "Their own rating",
});

/** @param {import("./state.js").Work} work @param {(tint: string | null) => void} overlay */
export function attentionPanel(work, overlay) {
  /** @type {Resource<Attention>} */
  const attention = new Resource("attention", update);
  const slider = h("input", {
    type: "range",
    min: "0",
    max: "1",
    step: "0.05",
    ariaLabel: "Literacy, from novice to expert",
  });
  const question = h("input", { placeholder: "Nothing in particular", maxLength: 2000 });
  slider.oninput = () => work.note({ literacy: slider.valueAsNumber });
  question.oninput = () => work.note({ sought: question.value });
  const test = select("literacy-test", TESTS, work.state.test, (value) => work.note({ test: value }));
  const [shares, toggle] = [div("stack"), div("")];
  const [showShares, showToggle] = [shares, toggle].map(lazily);
  const controls = div(
    "stack",
    div("slider small muted", "Novice", slider, "Expert"),
    field("As measured by", test),
    field("They want to know", question),
    shares,
  );
  const element = h("section", { className: "stack" }, h("h2", {}, "Where they look"), toggle, controls);

  function update() {
    const [{ looks, literacy, sought }, { value, error }] = [work.state, attention];
    [controls.hidden, slider.valueAsNumber, test.value] = [!looks, literacy, work.state.test];
    if (question.value !== sought) question.value = sought;
    showToggle(looks, () => [tick("looks", "Show attention on the chart", looks, (own) => work.note({ looks: own }))]);
    overlay(looks && value && !error ? value.tint : null);
    const parts = Object.entries(value?.shares ?? {}).filter(([, share]) => share >= 0.005);
    showShares([parts, value?.basis, error], () => [
      error && notice(error, "bad"),
      ...parts.map(([name, share]) =>
        div("share part", h("span", {}, name), h("span", {}, percent(share), meter(share))),
      ),
      h("p", { className: "muted small" }, value?.basis),
    ]);
  }

  /** @param {{file: string} | null} chart */
  function load(chart) {
    const { looks, literacy, test: own, sought } = work.state;
    attention.want(chart && looks ? { ...chart, literacy, test: own, question: sought } : null);
  }
  return { element, update, load };
}
