// The pages that ask something.

import { button, div, field, fill, form, h, select, tick } from "../base/dom.js";
import { bubbleView } from "./bubble.js";

/** @import { Input, Page, Picture, Question } from "./main.js" */

const CONFIDENCE = ["A guess", "Unsure", "Fairly sure", "Sure", "Certain"];

/** @type {(picture: Picture, alt: string) => HTMLImageElement} */
const image = ({ name, width, height }, alt) =>
  h("img", { src: `${location.pathname}/pictures/${name}`, width, height, alt, draggable: false });

/** @type {(name: string, className: string, legend: HTMLElement, options: import("../base/dom.js").Child[]) => HTMLElement} */
const radios = (name, className, legend, options) =>
  h(
    "fieldset",
    {},
    legend,
    div(
      `options ${className}`,
      ...options.map((option, at) =>
        h("label", {}, h("input", { type: "radio", name, value: String(at), required: true }), option),
      ),
    ),
  );

/** @param {Input} input @param {string} question @param {string} text */
function controls({ type, options, asks_confidence, pictures, longest }, question, text) {
  const legend = h("legend", { className: "unseen" }, question);
  if (type === "text")
    return [
      h("textarea", {
        name: "text",
        rows: 4,
        required: true,
        maxLength: longest,
        ariaLabel: "Your answer",
        value: text,
      }),
    ];
  if (type === "drawings")
    return [
      radios(
        "choice",
        type,
        legend,
        pictures.map((picture, at) => image(picture, `Drawing ${at + 1}`)),
      ),
      tick("hard", "This was hard to choose", false, () => {}),
    ];
  return [
    radios("choice", type, legend, options),
    asks_confidence && radios("confidence", "scale", h("legend", {}, "How sure are you?"), CONFIDENCE),
  ];
}

/**
 * A trial, a check or a practice. Its clock starts when its pictures have loaded.
 * @param {Page} page
 * @param {string} key Where what has been typed and clicked is kept, against a reload.
 * @param {(response: object) => void} send
 */
export function trial({ screen, number, done, elapsed, bubble, blur, type }, key, send) {
  const { question, picture, note, matrix, input, has_bubble, seconds: limit } = screen;
  const saved = JSON.parse(localStorage.getItem(key) ?? "{}");
  /** @type {{number: number, text: string, clicks: number[][]}} */
  const draft = saved.number === number ? saved : { number, text: "", clicks: [] };
  const keep = () => localStorage.setItem(key, JSON.stringify(draft));
  let shownAt = Infinity;
  const seconds = () => elapsed + Math.max(performance.now() - shownAt, 0) / 1000;
  const isOver = () => limit !== null && seconds() >= limit;

  /** @type {(x: number, y: number) => boolean} */
  function look(x, y) {
    if (isOver() || draft.clicks.length >= 5000) return false;
    draft.clicks.push([x, y, Math.round(seconds() * 1000)]);
    keep();
    return true;
  }

  /** @param {object} answer */
  const finish = (answer) => send({ ...answer, clicks: draft.clicks, seconds: seconds() });
  function submit() {
    const values = new FormData(element);
    const [choice, confidence] = ["choice", "confidence"].map((name) =>
      values.has(name) ? Number(values.get(name)) : null,
    );
    finish(
      isOver()
        ? {}
        : {
            choice,
            confidence: confidence === null ? null : confidence + 1,
            text: values.get("text") ?? "",
            is_hard: Boolean(element.querySelector("#hard:checked")),
          },
    );
  }

  const plain = picture && image(picture, "The picture that the question is about");
  const figure =
    plain && picture && h("figure", {}, has_bubble ? bubbleView(plain, picture, { bubble, blur }, look) : plain);
  const table =
    matrix &&
    h(
      "details",
      { open: !picture },
      h("summary", {}, "The adjacency matrix, from node 0"),
      h("pre", { tabIndex: 0, role: "group", ariaLabel: "Matrix" }, matrix),
    );
  const [clock, over, next] = [
    h("span", { className: "muted small", role: "timer" }),
    h("div", { className: "stack", role: "alert" }),
    h("button", { className: "primary" }, "Next"),
  ];
  const answer = h("fieldset", { className: "stack" }, ...controls(input, question, draft.text));
  const shown = div(
    "stack",
    note && h("p", { className: "muted" }, note),
    figure,
    has_bubble &&
      h(
        "p",
        { className: "muted small" },
        "Click or tap the picture to see a part of it clearly. With a keyboard, use the arrows and Enter.",
      ),
    table,
  );
  const asked = div(
    "stack asked",
    answer,
    over,
    div("row", next, limit !== null && button("Skip", () => finish({})), clock),
  );
  const element = form(
    { className: `card stack sheet ${picture ? "pictured" : input.type}` },
    submit,
    h("h1", { tabIndex: -1 }, question),
    shown,
    asked,
  );
  element.oninput = () => {
    draft.text = String(new FormData(element).get("text") ?? "");
    keep();
  };

  function beat() {
    const taken = Math.floor(seconds());
    if (limit !== null) clock.textContent = `${Math.max(limit - taken, 0)} s left`;
    else if (input.type === "drawings")
      clock.textContent = `${taken} s${type === "trial" ? ` · ${done} done so far` : ""}`;
    if (!isOver()) return setTimeout(() => element.isConnected && beat(), 250);
    answer.disabled = next.disabled = true;
    element.classList.add("over");
    fill(over, h("p", { className: "notice" }, "The time is up. Press Skip to go on."));
  }
  next.disabled = true;
  const lost = () =>
    fill(
      over,
      h(
        "p",
        { className: "notice bad" },
        "A picture did not load. ",
        button("Try again", () => location.reload()),
      ),
    );
  Promise.all([...element.querySelectorAll("img")].map((one) => one.decode())).then(() => {
    [shownAt, next.disabled] = [performance.now(), false];
    beat();
  }, lost);
  return element;
}

/** @param {Question[]} questions @param {(response: object) => void} send */
export function demographics(questions, send) {
  const inputs = questions.map(({ options }, at) =>
    options.length > 0
      ? select(
          `about-${at}`,
          [["", "Prefer not to say"], ...options.map((own) => /** @type {[string, string]} */ ([own, own]))],
          "",
          () => {},
        )
      : h("input", { maxLength: 200 }),
  );
  const submit = () =>
    send({
      demographics: Object.fromEntries(
        questions.map(({ name }, at) => [name, inputs[at].value.trim()]).filter(([, value]) => value),
      ),
    });
  return form(
    { className: "stack" },
    submit,
    ...questions.map(({ question }, at) => field(question, inputs[at])),
    div("row", h("button", { className: "primary" }, "Finish")),
  );
}
