// The user's work in one view. It can be undone, and it outlasts a reload.

const FORMAT = 1;
const MOST_UNDONE = 60;

/** @template {object} State */
export class Work {
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];
  /** @type {(() => void)[]} */
  listeners = [];
  /** What is being typed, all of which is undone at once. */
  #run = "";

  /** @param {string} name @param {State} blank */
  constructor(name, blank) {
    this.key = `chartsight:${FORMAT}:${name}`;
    // Each tab has its own work, and a new tab starts with the latest.
    const saved = JSON.parse(sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? "{}");
    /** @type {State} */
    this.state = { ...blank, ...saved.state };
    this.past = saved.past ?? [];
  }

  /** @param {Partial<State>} change @param {string} run The field in which it was typed. */
  set(change, run = "") {
    if (!run || run !== this.#run) this.past = [...this.past.slice(-MOST_UNDONE), this.state];
    [this.future, this.#run] = [[], run];
    this.note(change);
  }

  /** A change that is not worth undoing. @param {Partial<State>} change */
  note(change) {
    this.state = { ...this.state, ...change };
    this.listeners.forEach((listener) => listener());
    const saved = JSON.stringify({ state: this.state, past: this.past });
    [sessionStorage, localStorage].forEach((storage) => storage.setItem(this.key, saved));
  }

  /** @param {State[]} from @param {State[]} to */
  #travel(from, to) {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.#run = "";
    this.note(state);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }
}
