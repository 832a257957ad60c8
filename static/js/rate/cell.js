// One item on the page: what the rater has made of it, its undo history and its draft.

import { outbox } from "./outbox.js";
import { call, store } from "./session.js";

const DRAFT_PAUSE_MS = 2000;

const sorted = (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value);

export const same = (a, b) => JSON.stringify(a, sorted) === JSON.stringify(b, sorted);

export class Cell {
  seconds = 0;
  #past = [];
  #future = [];
  #lastStep = null;
  #timer = null;

  /** `view` holds its elements, and `blank` is the protocol's body for an item that nobody has touched. */
  constructor(item, texts, view, blank) {
    const { id, notes, returned, skipped, feedback } = item;
    Object.assign(this, { id, notes, returned, skipped, feedback, item, texts, view });
    this.start = { ...blank, ...item.reviewing };
    // The last confirmed judgement as `{id, body}`, whether or not it has reached the server.
    this.confirmed = item.judgement;
    for (const entry of outbox.of(id)) this.#take(entry);
    this.body = this.settled;
    const elsewhere = item.draft &&
      !outbox.judgementOf(id) && { ...item.draft, body: { ...blank, ...item.draft.body }, before: item.judgement };
    this.#restore([store.get(`draft:${id}`), elsewhere].filter(Boolean).sort((a, b) => b.at - a.at)[0]);
  }

  #take({ id, body, before }) {
    if (before !== undefined) return Object.assign(this, { confirmed: { id, body }, returned: false, skipped: false });
    if (body.type === "skip") this.skipped = true;
    if (!this.notes.some((note) => note.id === id)) this.notes.push({ id, ...body });
  }

  #restore(draft) {
    if (!draft) return;
    const overtaken = draft.before?.id !== this.confirmed?.id;
    if (overtaken && [this.settled, draft.before?.body ?? this.start].some((body) => same(body, draft.body))) return;
    // A draft that began before a save from elsewhere keeps its starting point, so that confirming it asks.
    if (overtaken) this.confirmed = draft.before;
    Object.assign(this, { body: draft.body, seconds: draft.seconds });
  }

  get settled() {
    return this.confirmed?.body ?? this.start;
  }

  get changed() {
    return this.body !== this.settled && !same(this.body, this.settled);
  }

  get open() {
    return !this.skipped && (!this.confirmed || this.returned || this.changed);
  }

  /** Changes in a row with the same `step` are undone together. */
  change(fields, step = null) {
    const body = { ...this.body, ...fields };
    if (same(body, this.body)) return;
    if (step === null || step !== this.#lastStep) this.#past.push(this.body);
    this.#future = [];
    this.#set(body, step);
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.body);
    this.#set(from.pop(), null);
  }

  #set(body, step) {
    this.body = body;
    this.#lastStep = step;
    this.skipped = false;
    this.#storeDraft();
  }

  #storeDraft() {
    store.set(`draft:${this.id}`, this.#draft());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.keep(), DRAFT_PAUSE_MS);
  }

  #draft() {
    return { body: this.body, seconds: this.seconds, before: this.confirmed, at: Date.now() };
  }

  /** Keep the time spent so far, and give the server the draft, for the rater's other devices. */
  keep() {
    const unsent = this.#timer !== null;
    const stored = store.get(`draft:${this.id}`);
    // A draft that differs is another tab's.
    if (this.open && this.seconds >= 1 && (!stored || same(stored.body, this.body)))
      store.set(`draft:${this.id}`, this.#draft());
    if (!unsent) return;
    clearTimeout(this.#timer);
    this.#timer = null;
    const { body, seconds, before, at } = this.#draft();
    call("PUT", `items/${this.id}/draft/`, { body, seconds, at, replaces: before?.id ?? null }, true);
  }

  confirm(page) {
    if (this.confirmed && !this.changed && !this.returned) return;
    const seconds = this.#spend();
    this.#take(
      outbox.add({ item: this.id, body: this.body, seconds, before: this.confirmed, texts: this.texts, page }),
    );
    this.#forgetDraft();
  }

  note(type, text, page) {
    const seconds = type === "skip" ? this.#spend() : 0;
    this.#take(outbox.add({ item: this.id, body: { type, text, seconds }, texts: this.texts, page }));
    // The draft must not bring that time back if the manager reopens the item.
    if (seconds) this.#storeDraft();
  }

  /** The time so far, which then starts again, so that none is sent twice. */
  #spend() {
    const seconds = Math.round(this.seconds * 10) / 10;
    this.seconds = 0;
    return seconds;
  }

  /** Go back to the judgement that the server holds. Undo brings back what was on the page. */
  revert(judgement) {
    this.#past.push(this.body);
    this.confirmed = judgement;
    this.body = this.settled;
    this.#forgetDraft();
  }

  #forgetDraft() {
    clearTimeout(this.#timer);
    this.#timer = this.#lastStep = null;
    this.seconds = 0;
    store.remove(`draft:${this.id}`);
  }
}
