// One study: its link, its live counts, its report and export, and its participants.

import { button, counted, div, field, fill, form, h, tick, waiting } from "../../base/dom.js";
import { messageOf, request } from "../../base/request.js";
import { lazily, meter, notice } from "../parts.js";

/**
 * @typedef {{name: string, group: string, pages: number, done: number, consented: string, excluded: string | null}} Participant
 * @typedef {{title: string | null, problem: string | null, design: string, joined: number, active: number, finished: number, excluded: number, answers: number, other_answers: number, conditions: Record<string, number>, participants: Participant[]}} Roster
 */

const POLL = 2000;
const PROLIFIC = "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}";

/** @type {(heading: string, ...children: import("../../base/dom.js").Child[]) => HTMLElement} */
const card = (heading, ...children) =>
  h("section", { className: "card stack side" }, h("h2", {}, heading), ...children);

/** @param {string} name @param {import("./view.js").Listing} listing */
function links(name, { is_open, public_url }) {
  const href = new URL(`/s/${name}`, public_url ?? location.href).href;
  /** @type {(label: string, value: string) => HTMLElement} */
  const copyable = (label, value) => {
    const input = h("input", { value, readOnly: true });
    input.onfocus = () => input.select();
    return field(label, input);
  };
  const isLocal = !public_url && ["127.0.0.1", "localhost", "[::1]"].includes(location.hostname);
  const advice = is_open
    ? "Put this computer's address on the network in the link, or start Chartsight with --public-url."
    : "The link works only on this computer. To let others in, start Chartsight with --host 0.0.0.0 or --public-url.";
  return card(
    "Invite people",
    copyable("Link", href),
    copyable("Link for Prolific", href + PROLIFIC),
    isLocal && h("p", { className: "muted small" }, advice),
    div("row", h("a", { className: "button", href, target: "_blank" }, "Try it yourself")),
  );
}

/** @param {string} name */
function results(name) {
  const files = div("row");
  /** @param {boolean} ids */
  const offer = (ids) =>
    fill(
      files,
      h("a", { className: "button primary", href: `/api/studies/${name}/report`, target: "_blank" }, "Open the report"),
      ...["csv", "jsonl"].map((format) =>
        h(
          "a",
          {
            className: "button",
            href: `/api/studies/${name}/export?format=${format}&ids=${ids}`,
            download: `${name}.${format}`,
            ariaLabel: `Export ${format.toUpperCase()}`,
          },
          format.toUpperCase(),
        ),
      ),
    );
  offer(false);
  return card("Results", files, tick("with-ids", "Export Prolific ids too", false, offer));
}

/** @param {string} name @param {import("./view.js").Listing} listing */
export function studyPage(name, listing) {
  const [status, outcome, tiles, conditions, people, design] = [
    div("stack"),
    div("stack"),
    h("dl", { className: "tiles" }),
    div("stack"),
    div("stack"),
    h("p", { className: "small" }),
  ];
  const [showStatus, showTiles, showConditions, showPeople] = [status, tiles, conditions, people].map(lazily);
  const who = h("input", { required: true, autocomplete: "off" });

  /** @param {string} person */
  function forget(person) {
    const dialog = h("dialog", { className: "card stack side", ariaLabel: "Delete a participant" });
    async function confirmed() {
      dialog.close();
      try {
        const { answers } = await (
          await request(`/api/studies/${name}/participants/${encodeURIComponent(person)}`, { method: "DELETE" })
        ).json();
        fill(outcome, notice(`Participant ${person} is deleted, with ${counted(answers, "answer")}`, "good"));
        refresh();
      } catch (error) {
        fill(outcome, notice(messageOf(error), "bad"));
      }
    }
    fill(
      dialog,
      h("p", {}, `Delete all that is stored of ${person}? This cannot be undone.`),
      div(
        "row",
        button("Keep", () => dialog.close()),
        button("Delete for good", confirmed, "danger"),
      ),
    );
    dialog.onclose = () => dialog.remove();
    element.appendChild(dialog).showModal();
  }

  /** @param {Participant} person */
  function row({ name: own, group, pages, done, consented, excluded }) {
    const remove = Object.assign(
      button("Delete", () => forget(own), "quiet small"),
      { id: `delete-${own}`, ariaLabel: `Delete ${own}` },
    );
    const cells = [
      new Date(consented).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
      group,
      excluded ? `Left out: ${excluded}` : done >= pages ? "Finished" : `Page ${done + 1} of ${pages}`,
      remove,
    ];
    return h("tr", {}, h("th", { scope: "row" }, own), ...cells.map((cell) => h("td", {}, cell)));
  }

  /** @param {Roster} roster */
  function render(roster) {
    const counts = Object.entries({
      Joined: roster.joined,
      "Taking part": roster.active,
      Finished: roster.finished,
      "Left out": roster.excluded,
      "People's answers": roster.answers,
      "Models' answers": roster.other_answers,
    });
    const [each, { participants }] = [Object.entries(roster.conditions), roster];
    const most = Math.max(...each.map(([, count]) => count));
    design.textContent = roster.design;
    showStatus([roster.problem], () => [
      roster.problem &&
        notice(
          `${roster.title ? "People still see the design as it was" : "People cannot take part"}: ${roster.problem}`,
          "bad",
        ),
    ]);
    showTiles(counts, () =>
      counts.map(([label, count]) =>
        div("card", h("dt", { className: "muted small" }, label), h("dd", {}, count.toLocaleString("en"))),
      ),
    );
    showConditions(each, () =>
      each.length > 0
        ? each.map(([label, count]) =>
            div("share small", h("span", {}, label), h("span", {}, String(count), meter(count / most))),
          )
        : [h("p", { className: "muted" }, "There are no answers yet.")],
    );
    const head = () =>
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          ...["Participant", "Joined", "Group", "Progress", "Data"].map((label) => h("th", { scope: "col" }, label)),
        ),
      );
    showPeople([participants, roster.joined], () => [
      participants.length > 0
        ? div("scroller", h("table", {}, head(), h("tbody", {}, ...participants.map(row))))
        : h("p", { className: "muted" }, "Nobody has joined yet. They appear here as they do."),
      roster.joined > participants.length &&
        h("p", { className: "muted small" }, `These are the latest ${participants.length}.`),
    ]);
  }

  async function refresh() {
    try {
      render(await (await request(`/api/studies/${name}`)).json());
    } catch (error) {
      showStatus([messageOf(error)], () => [notice(messageOf(error), "bad")]);
    }
  }

  async function poll() {
    if (!document.hidden) await refresh();
    setTimeout(() => element.isConnected && poll(), POLL);
  }

  const deletion = form(
    { className: "naming" },
    () => forget(who.value.trim()),
    field("Delete by participant number or Prolific id", who),
    h("button", {}, "Delete…"),
  );
  const editing = card(
    "Design",
    h(
      "p",
      { className: "muted small" },
      "The consent, instructions, trials and rules are in this file. A change applies once it is saved.",
    ),
    design,
  );
  const columns = div(
    "split",
    div("stack", tiles, card("Answers by condition", conditions), card("Participants", people, deletion, outcome)),
    div("stack", links(name, listing), results(name), editing),
  );
  const element = div(
    "stack",
    div("toolbar", div("row file", h("h1", {}, name), h("a", { href: "#studies", className: "small" }, "All studies"))),
    status,
    columns,
  );
  showStatus([], () => [waiting("Counting…")]);
  poll();
  return element;
}
