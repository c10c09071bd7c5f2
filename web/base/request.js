// Requests to the server.

/** A request that failed. Its status is 0 if the server was not reached. */
export class Failure extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Posts the body if there is one: a file as it is, and anything else as JSON.
 * @param {string} path
 * @param {{body?: unknown, method?: string, token?: string | null, signal?: AbortSignal}} options
 */
export async function request(path, { body, method = body ? "POST" : "GET", token, signal } = {}) {
  const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
  const isJson = body !== undefined && !(body instanceof Blob);
  if (isJson) headers.set("content-type", "application/json");
  const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body }).catch(
    (error) => {
      throw signal?.aborted ? error : new Failure("the server cannot be reached", 0);
    },
  );
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: `the server answered with status ${response.status}` }));
  throw new Failure(error, response.status);
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
