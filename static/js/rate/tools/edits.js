// The edits that the server's engine counts, shown under the text as they are made.

import { count, fill, h } from "../dom.js";
import { call } from "../session.js";
import { part } from "../sheet.js";
import { nodes, slice, units } from "../text.js";

const PAUSE_MS = 120;
// While the engine starts up, or the network is away.
const RETRY_MS = 2000;
const COUNTS = { insertions: "inserted", deletions: "deleted", substitutions: "replaced", shifts: "moved" };

// Of a long stretch that is unchanged, this many words are shown next to an edit.
const AROUND = 5;

function abridged(text, first, last) {
  const words = units(text, "word").filter(({ blank }) => !blank);
  if (words.length <= 3 * AROUND) return text;
  const opening = first ? "" : slice(text, 0, words[AROUND].start);
  return `${opening}…${last ? "" : slice(text, words.at(-1 - AROUND).end)}`;
}

function piece({ kind, text, was, moved }, tags) {
  const now = kind === "kept" ? nodes(text, tags) : text && h("ins", { class: kind }, nodes(text, tags));
  const content = [was && h("del", {}, nodes(was, tags)), now];
  return moved ? h("span", { class: "moved", title: "Moved" }, content) : content;
}

export class Edits {
  // Of each cell, the text whose edits are shown or asked for.
  #asked = new WeakMap();
  #timers = new WeakMap();

  constructor(desk) {
    this.desk = desk;
  }

  draw(cell) {
    const text = cell.body.post_edit;
    if (cell.texts.translation === null || text === this.#asked.get(cell)) return;
    if (cell !== this.desk.cell && !this.#asked.has(cell)) return;
    this.#asked.set(cell, text);
    clearTimeout(this.#timers.get(cell));
    if (text === cell.texts.translation) return cell.view.parts.edits?.replaceChildren();
    part(cell, "edits").ariaBusy = true;
    this.#timers.set(
      cell,
      setTimeout(() => this.#ask(cell, text), PAUSE_MS),
    );
  }

  async #ask(cell, text) {
    const { status, answer } = await call("POST", `items/${cell.id}/edits/`, { post_edit: text });
    if (text !== cell.body.post_edit) return;
    const place = part(cell, "edits");
    place.ariaBusy = false;
    if (status === 200) return fill(place, this.#describe(answer, cell.texts));
    if (status === 400) return fill(place, h("p", { class: "alarm" }, answer.message));
    fill(
      place,
      h(
        "p",
        { class: "tally" },
        status === 202 ? "The count of edits is starting up." : "Edits cannot be counted just now. You can go on.",
      ),
    );
    if (cell === this.desk.cell)
      this.#timers.set(
        cell,
        setTimeout(() => this.#ask(cell, text), RETRY_MS),
      );
    else this.#asked.delete(cell);
  }

  #describe(answer, { tags, languages }) {
    const made = Object.entries(COUNTS).filter(([name]) => answer[name]);
    const tally = made.map(([name, done]) => h("span", { class: done }, `${answer[name]} ${done}`));
    const pieces = answer.pieces.map((each, place, { length }) => {
      const plain = each.kind === "kept" && !each.moved;
      return piece(plain ? { ...each, text: abridged(each.text, place === 0, place === length - 1) } : each, tags);
    });
    return [
      h("p", { class: "tally" }, h("b", {}, count(answer.edits, "edit")), tally),
      answer.edits > 0 && h("p", { class: "tracked", ...languages.target }, pieces),
    ];
  }
}
