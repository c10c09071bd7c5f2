// The API. The browser keeps each file, so that it can be sent again to a server that has been restarted.

import { Failure, messageOf, request } from "../base/request.js";

const MOST_KEPT = 8;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("chartsight", 1);
opening.onupgradeneeded = () =>
  opening.result.createObjectStore("files", { keyPath: "id" }).createIndex("time", "time");
const database = settled(opening);
const shelf = async () => (await database).transaction("files", "readwrite").objectStore("files");

/** @type {(file: File) => Promise<string>} */
async function send(file) {
  return (await (await request(`/api/files?name=${encodeURIComponent(file.name)}`, { body: file })).json()).file;
}

/** Sends a file, and returns its id. @param {File} file */
export async function upload(file) {
  const id = await send(file);
  const files = await shelf();
  // Without room to keep it, the file still works until the server stops.
  const keeping = settled(files.put({ id, file, time: Date.now() })).then(() =>
    settled(files.index("time").getAllKeys()),
  );
  (await keeping.catch(() => [])).slice(0, -MOST_KEPT).forEach((old) => files.delete(old));
  return id;
}

/** @type {Map<string, Promise<unknown>>} */
const resending = new Map();

/** @param {string} id */
async function resend(id) {
  const kept = await settled((await shelf()).get(id));
  if (!kept) throw new Failure("the file is no longer here; open it again", 410);
  return send(kept.file);
}

/** @type {(name: string, body: {file: string}, signal?: AbortSignal) => Promise<Response>} */
export async function call(name, body, signal) {
  const post = () => request(`/api/${name}`, { body, signal });
  return post().catch(async (error) => {
    if (!(error instanceof Failure && error.status === 410)) throw error;
    if (!resending.has(body.file))
      resending.set(
        body.file,
        resend(body.file).finally(() => resending.delete(body.file)),
      );
    await resending.get(body.file);
    return post();
  });
}

/**
 * Keeps one result up to date with the request that it is last given; with null, there is none.
 * @template Result
 */
export class Resource {
  /** The last good result. @type {Result | null} */
  value = null;
  error = "";
  isLoading = false;
  #wanted = "null";
  #abort = new AbortController();

  /**
   * @param {string} name
   * @param {() => void} changed
   * @param {boolean} isLong Whether a new request stops the one before. Otherwise it waits, so that typing piles none up.
   */
  constructor(name, changed, isLong = false) {
    this.name = name;
    this.changed = changed;
    this.isLong = isLong;
  }

  /** @param {({file: string} & Record<string, unknown>) | null} body */
  want(body) {
    const wanted = JSON.stringify(body);
    if (wanted === this.#wanted) return;
    if (body?.file !== JSON.parse(this.#wanted)?.file) [this.value, this.error] = [null, ""];
    this.#wanted = wanted;
    if (this.isLong || !body) this.#abort.abort();
    this.load();
  }

  async load() {
    if (this.isLoading) return;
    let sent;
    for (this.isLoading = true; this.isLoading; this.changed()) {
      [sent, this.#abort] = [this.#wanted, new AbortController()];
      const body = JSON.parse(sent);
      try {
        const value = body && (await (await call(this.name, body, this.#abort.signal)).json());
        if (body?.file === JSON.parse(this.#wanted)?.file) [this.value, this.error] = [value, ""];
      } catch (error) {
        if (sent === this.#wanted && !this.#abort.signal.aborted) this.error = messageOf(error);
      }
      this.isLoading = sent !== this.#wanted || (this.#abort.signal.aborted && body !== null);
    }
  }
}
