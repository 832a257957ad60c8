// Confirmed work on its way to the server. An entry leaves the browser's store only once the server has it.
//
// An entry is `{id, at, item, body, texts, page}`. A judgement's also has `seconds`, and `before`: the
// judgement that it replaces. Any of the rater's tabs may send it, since the server takes an id only once.

import { call, store } from "./session.js";

const RETRY_MS = [1000, 2000, 4000, 8000, 15_000];

// `crypto.randomUUID` exists only under HTTPS.
function uuid() {
  const digit = () => crypto.getRandomValues(new Uint8Array(1))[0] & 15;
  const fill = (letter) => (letter === "x" ? digit() : (digit() & 3) | 8).toString(16);
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, fill);
}

const isJudgement = (entry) => "before" in entry;

function send(entry) {
  const { id, item, body, seconds, before } = entry;
  if (!isJudgement(entry)) return call("POST", `items/${item}/notes/`, { ...body, id });
  return call("PUT", `items/${item}/judgement/`, { ...body, id, seconds, replaces: before?.id ?? null });
}

/** Sends "change", and with `{entry, …}` as detail "saved" and "dropped". */
class Outbox extends EventTarget {
  entries = [];
  // Rounds in a row that left something unsent.
  failures = 0;
  #sending = false;
  #timer;

  constructor() {
    super();
    this.#read();
  }

  /** What was refused earlier is tried again: the campaign may have reopened, or the link be new. */
  start() {
    addEventListener("online", () => this.flush());
    addEventListener("storage", ({ key }) => key?.includes(":outbox:") && this.#read());
    this.entries.filter(({ refusal }) => refusal).forEach((entry) => this.retry(entry));
    this.flush();
  }

  of(item) {
    return this.entries.filter((entry) => entry.item === item);
  }

  judgementOf(item) {
    return this.of(item).findLast(isJudgement);
  }

  add(fields) {
    const entry = { ...fields, id: uuid(), at: Math.max(Date.now(), (this.entries.at(-1)?.at ?? 0) + 1) };
    this.#write(entry);
    const refused = this.entries.find(({ id, refusal }) => refusal && id === entry.before?.id);
    if (refused) this.#refuse(refused, refused.refusal);
    this.flush();
    return entry;
  }

  retry(entry, changes = {}) {
    this.#write({ ...entry, ...changes, refusal: null });
    this.flush();
  }

  /** Give an entry up. `kept` is the judgement that the server holds instead. */
  drop(entry, kept = entry.before) {
    this.#remove(entry);
    if (isJudgement(entry)) this.#tell("dropped", { entry, kept });
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    // A correction must not overtake what it corrects, but one item's trouble holds up no other.
    const troubled = new Set();
    for (let entry; (entry = this.entries.find(({ refusal, item }) => !refusal && !troubled.has(item)));) {
      const { ok, status, answer } = await send(entry);
      if (ok) {
        this.failures = 0;
        this.#remove(entry);
        this.#tell("saved", { entry, answer });
      } else if (status >= 400 && status < 500 && status !== 408 && status !== 429) {
        this.#refuse(entry, {
          status,
          code: answer.code,
          message: answer.message,
          judgement: answer.details?.judgement,
        });
      } else {
        troubled.add(entry.item);
        if (status === 0) break;
      }
    }
    if (troubled.size) this.#timer = setTimeout(() => this.flush(), RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    this.#sending = false;
    this.#tell("change");
  }

  /** Where the rater has corrected a refused judgement meanwhile, the correction takes its place. */
  #refuse(entry, refusal) {
    const heir = this.entries.find(({ before }) => before?.id === entry.id);
    if (!heir) return this.#write({ ...entry, refusal });
    this.#write({ ...heir, before: entry.before, seconds: heir.seconds + entry.seconds });
    this.#remove(entry);
  }

  #write(entry) {
    store.set(`outbox:${entry.id}`, entry);
    this.#read();
  }

  #remove(entry) {
    store.remove(`outbox:${entry.id}`);
    this.#read();
  }

  #read() {
    this.entries = store.values("outbox:").sort((a, b) => a.at - b.at);
    this.#tell("change");
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const outbox = new Outbox();
