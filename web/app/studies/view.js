// The list of studies, and the making of a new one.

import { div, field, fill, form, h, waiting } from "../../base/dom.js";
import { messageOf, request } from "../../base/request.js";
import { notice } from "../parts.js";
import { studyPage } from "./study.js";

/** @typedef {{studies: string[], kinds: string[], is_open: boolean, public_url: string | null}} Listing */

/** @type {Record<string, [string, string]>} */
const KINDS = {
  takeaways: ["Takeaways", "People write what they take away from bars in four layouts."],
  bridges: ["Bridges", "Does a picture of a network bias what people say of it?"],
  preference: ["Preference", "People pick the best of eight drawings of a network."],
  literacy: ["Literacy", "Where do people look at a chart, and how well do they read it?"],
  custom: ["Your own", "Your questions and pictures, with ratings and BubbleView."],
};

/** @param {Listing} listing */
function overview({ studies, kinds }) {
  const name = h("input", {
    required: true,
    pattern: "[A-Za-z0-9_\\-]{1,60}",
    placeholder: "pilot-1",
    title: "Letters, digits, hyphens and underscores",
    autocomplete: "off",
  });
  const status = div("stack");
  /** @type {(kind: string, at: number) => HTMLElement} */
  const option = (kind, at) =>
    h(
      "label",
      { className: "card kind" },
      h("input", { type: "radio", name: "kind", value: kind, checked: at === 0 }),
      div("", h("strong", {}, KINDS[kind][0]), div("muted small", KINDS[kind][1])),
    );
  async function create() {
    fill(status, waiting("Making the trials…"));
    try {
      await request("/api/studies", { body: { name: name.value, kind: new FormData(making).get("kind") } });
      location.hash = `studies/${name.value}`;
    } catch (error) {
      fill(status, notice(messageOf(error), "bad"));
    }
  }
  const designs = h("fieldset", { className: "kinds", ariaLabel: "Design" }, ...kinds.map(option));
  const making = form(
    { className: "stack" },
    create,
    designs,
    div("naming", field("Name", name), h("button", { className: "primary" }, "Create study")),
    status,
  );
  return div(
    "start stack",
    h("h1", {}, "Run a study on people"),
    h(
      "p",
      { className: "muted" },
      "Send a link, watch the answers come in, and get a report that sets people beside models.",
    ),
    studies.length > 0 && h("h2", {}, "Your studies"),
    studies.length > 0 &&
      div(
        "examples",
        ...studies.map((own) => h("a", { className: "button example", href: `#studies/${own}` }, h("strong", {}, own))),
      ),
    h("h2", {}, "Start a new one"),
    making,
  );
}

/** @returns {import("../main.js").View} */
export function studies() {
  const element = div("stack studies");
  /** @param {string} name */
  async function show(name) {
    const { hash } = location;
    fill(element, waiting("Loading…"));
    try {
      /** @type {Listing} */
      const listing = await (await request("/api/studies")).json();
      if (location.hash === hash)
        fill(element, listing.studies.includes(name) ? studyPage(name, listing) : overview(listing));
    } catch (error) {
      fill(element, notice(messageOf(error), "bad"));
    }
  }
  return { element, show };
}
