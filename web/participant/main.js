// A participant's visit. The server says which page they are on, so a reload resumes and there is no going back.

import { button, div, fill, h, sentence, waiting } from "../base/dom.js";
import { Failure, messageOf, request } from "../base/request.js";
import { demographics, trial } from "./forms.js";

/**
 * @typedef {{name: string, width: number, height: number}} Picture
 * @typedef {{type: string, options: string[], asks_confidence?: boolean, pictures: Picture[], longest: number}} Input
 * @typedef {{question: string, picture: Picture | null, note: string, matrix: string, input: Input, has_bubble: boolean, seconds: number | null}} Screen
 * @typedef {{name: string, question: string, options: string[]}} Question
 * @typedef {{type: string, title: string, number: number, done: number, trials: number, text: string, questions: Question[], screen: Screen, elapsed: number, bubble: number, blur: number, code: string, name: string, url: string, feedback?: {is_right: boolean, answer: string} | null}} Page
 */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const status = h("div", { className: "stack", role: "alert" });
const parameters = [...new URLSearchParams(location.search)].map(([name, value]) => [name.toLowerCase(), value]);
// A link that is opened outside Prolific still has its placeholders.
const recruitment = Object.fromEntries(
  parameters.filter(
    ([name, value]) => ["prolific_pid", "study_id", "session_id"].includes(name) && value && !value.includes("{{"),
  ),
);
const key = `chartsight:${location.pathname}:${recruitment.prolific_pid ?? ""}`;

/** Asks until the server is reached, since an answer must not be lost to a bad connection. @param {string} path @param {unknown} [body] */
async function ask(path, body) {
  for (let pause = 500; ; pause = Math.min(2 * pause, 8000)) {
    try {
      const reply = await (
        await request(`${location.pathname}/${path}`, { body, token: localStorage.getItem(key) })
      ).json();
      fill(status);
      return reply;
    } catch (error) {
      if (error instanceof Failure && error.status > 0 && error.status < 500 && ![408, 429].includes(error.status))
        throw error;
      fill(
        status,
        h("p", { className: "notice" }, "The connection is lost. Keep this page open; it will go on by itself."),
      );
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}

/** @param {string} text */
const paragraphs = (text) =>
  text
    .trim()
    .split(/\n\s*\n/)
    .map((paragraph) => h("p", { className: "prose" }, paragraph));

/** @param {string} heading @param {import("../base/dom.js").Child[]} children */
const sheet = (heading, ...children) => div("card stack sheet", h("h1", { tabIndex: -1 }, heading), ...children);

/** @param {import("../base/dom.js").Child[]} children */
function show(...children) {
  fill(main, ...children, status);
  scrollTo(0, 0);
  main.querySelector("h1")?.focus({ preventScroll: true });
}

/** Does one thing at a time, and says why if it fails. @param {() => Promise<unknown>} act */
async function attempt(act) {
  const parts = [...main.children].filter((part) => part !== status);
  parts.forEach((part) => part.toggleAttribute("inert", true));
  try {
    await act();
  } catch (error) {
    if (main.querySelector(".waiting")) show(sheet("This study cannot be opened"));
    fill(status, h("p", { className: "notice bad" }, sentence(messageOf(error))));
  }
  parts.forEach((part) => part.removeAttribute("inert"));
}

/** @param {Page} page */
function ending({ code, name, url }) {
  const again = () => {
    localStorage.removeItem(key);
    attempt(welcome);
  };
  return sheet(
    "Thank you",
    h("p", {}, "Your answers are saved. Your completion code is"),
    h("p", { className: "code" }, code),
    h(
      "p",
      { className: "muted" },
      code === name ? "It is also your participant number." : `Your participant number is ${name}.`,
    ),
    div(
      "row",
      url && h("a", { className: "button primary", href: url, rel: "noreferrer" }, "Return and submit"),
      !recruitment.prolific_pid && button("Start again as someone else", again, "quiet small"),
    ),
  );
}

/** @param {Page} page */
function present(page) {
  const { type, title, number, done, trials, feedback } = page;
  /** @param {object} response */
  const send = (response) => attempt(async () => present(await ask("page", { number, response })));
  /** @type {(heading: string, text: string, label: string) => HTMLElement} */
  const reading = (heading, text, label) =>
    sheet(
      heading,
      ...paragraphs(text),
      div(
        "row",
        button(label, () => send({}), "primary"),
      ),
    );
  /** @type {Record<string, () => HTMLElement>} */
  const pages = {
    instructions: () => reading("Instructions", page.text, "Continue"),
    ready: () => reading("The practice is over", "From here on your answers count.", "Start"),
    demographics: () =>
      sheet(
        "About you",
        h("p", { className: "muted" }, "You may leave any of these out."),
        demographics(page.questions, send),
      ),
    end: () => ending(page),
  };
  const progress = type === "trial" ? `${done + 1} of ${trials}` : type === "practice" ? "Practice" : "";
  document.title = progress ? `${progress} · ${title}` : title;
  show(
    div(
      "head muted small",
      h("span", {}, title),
      h("span", {}, progress),
      h("progress", { max: trials, value: done, ariaLabel: "Progress" }),
    ),
    feedback &&
      h(
        "p",
        { className: feedback.is_right ? "notice good" : "notice", role: "status" },
        feedback.is_right ? "That was right." : `The answer was: ${feedback.answer}`,
      ),
    pages[type]?.() ?? trial(page, `${key}:draft`, send),
  );
}

async function welcome() {
  const { title, consent } = await ask("welcome");
  async function join() {
    localStorage.setItem(key, (await ask("join", recruitment)).token);
    localStorage.removeItem(`${key}:draft`);
    present(await ask("page"));
  }
  const decline = () =>
    show(sheet("You have not joined", h("p", {}, "Nothing about you was stored. You can close this page.")));
  document.title = title;
  show(
    sheet(
      title,
      ...paragraphs(consent),
      div(
        "row",
        button("I agree, and want to take part", () => attempt(join), "primary"),
        button("No, thanks", decline),
      ),
    ),
  );
}

show(waiting("Loading…"));
attempt(async () => {
  if (!localStorage.getItem(key)) return welcome();
  // The researcher may have deleted them.
  return ask("page").then(present, (error) => (error.status === 401 ? welcome() : Promise.reject(error)));
});
