// The rater whom this page is for: their calls to the API, and what their browser keeps for them.

export const session = JSON.parse(document.getElementById("session").textContent);

const PATIENCE_MS = 20_000;

/** Resolves to `{ok, status, answer}`. The status is 0 where nothing answered, and 502 where it was not our API. */
export async function call(method, path, body, keepalive = false) {
  let response;
  try {
    response = await fetch(session.api + path, {
      method,
      headers: { Authorization: `Bearer ${session.token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
      keepalive,
    });
    // A hotel's sign-in page or a proxy's error is not JSON, and so never passes for an answer.
    const answer = [202, 204].includes(response.status) ? null : await response.json();
    return { ok: response.ok, status: response.status, answer };
  } catch {
    return { ok: false, status: response ? 502 : 0, answer: null };
  }
}

const prefix = `evalplatform:${session.key}:`;
// What the browser would not store, because it is full or forbids it. This lasts only as long as the page.
const unstored = new Map();

function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** One value a key, so that tabs never write over each other's work. */
export const store = {
  get: (key) => JSON.parse(unstored.get(key) ?? inStorage((storage) => storage.getItem(prefix + key))),

  set(key, value) {
    unstored.set(key, JSON.stringify(value));
    inStorage((storage) => {
      storage.setItem(prefix + key, unstored.get(key));
      unstored.delete(key);
    });
  },

  remove(key) {
    unstored.delete(key);
    inStorage((storage) => storage.removeItem(prefix + key));
  },

  values(start) {
    const stored = (inStorage(Object.keys) ?? []).filter((key) => key.startsWith(prefix));
    const keys = new Set([...stored.map((key) => key.slice(prefix.length)), ...unstored.keys()]);
    return [...keys]
      .filter((key) => key.startsWith(start))
      .map(store.get)
      .filter(Boolean);
  },

  get failing() {
    return unstored.size > 0;
  },
};
