// A task as it is laid out: the whole document, with a cell for each item and the rest as context.

import { Cell } from "./cell.js";
import { h } from "./dom.js";
import { paint } from "./text.js";

const LINES_IN_SIGHT = 25;
const REVEAL_MS = 40;
const OPENINGS = {
  practice: "This is practice, and counts in no score. Confirm a segment to see the expected answer.",
  test: "This is a short test. An answer is final once you confirm it.",
  review: "You are reviewing earlier judgements. Accept each as it is, or correct it.",
  scratch: "Translate this document yourself, from the source alone and at your usual pace.",
};

export class Sheet {
  cells = [];
  // Of each row that has two translations: their elements, texts and tags.
  pairs = [];

  constructor(task, languages, blank) {
    Object.assign(this, { id: task.id, url: task.url, kind: task.kind, languages, blank });
    this.beside = ["source", "reference"].filter((name) => task.rows.some((row) => row[name] !== null));
    const width = task.rows[0].translations.length;
    const titles = [
      ...this.beside.map((name) => (name === "source" ? "Source" : "Reference")),
      ...(width > 1
        ? ["Translation 1", "Translation 2"]
        : [task.kind === "scratch" ? "Your translation" : "Translation"]),
    ];
    const head = h(
      "div",
      { class: "line head", "aria-hidden": "true" },
      h("span"),
      titles.map((title) => h("span", {}, title)),
    );
    this.element = h(
      "div",
      { class: "sheet" },
      task.kind in OPENINGS && h("p", { class: "notice" }, OPENINGS[task.kind]),
      head,
      task.rows.map((row, place) => this.#line(row, place + 1, titles)),
    );
    this.element.style.setProperty("--columns", titles.length);
    // A rater who opens a finished document has come to read it through.
    this.revisited = !this.cells.some((cell) => cell.open);
  }

  #text(content, tags, side) {
    return paint(h("div", { class: "text", ...this.languages[side] }), content ?? "", tags);
  }

  #line(row, number, titles) {
    const given = Object.fromEntries(
      this.beside.map((name) => [name, this.#text(row[name], row.tags, name === "source" ? name : "target")]),
    );
    const line = h("div", { class: "line" }, h("span", { class: "number" }, number));
    line.append(...this.beside.map((name) => h("div", { class: name }, given[name])));
    const columns = row.translations.map(({ text: translation, tags, item }, column) => {
      const text = this.#text(translation, tags, "target");
      const root = h("div", { class: "cell" }, text);
      line.append(root);
      if (!item) return { text, translation, tags };
      const label = `${titles[this.beside.length + column]} of segment ${number}`;
      const view = { line, root, text, label, source: given.source, state: h("span", { class: "state" }), parts: {} };
      const texts = { source: row.source, translation, tags: { ...row.tags, ...tags }, languages: this.languages };
      root.append(view.state);
      line.classList.add("judged");
      this.cells.push(new Cell(item, texts, view, this.blank(translation)));
      return { text, translation, tags, cell: this.cells.at(-1) };
    });
    if (columns.length > 1) this.pairs.push(columns);
    if (!line.matches(".judged")) line.append(h("span", { class: "unseen" }, "Context only"));
    return line;
  }

  /** Laying out a long document takes several frames, so what lies out of sight follows a moment later. */
  deferBelow(cell) {
    const lines = [...this.element.children];
    const later = lines.slice(lines.indexOf(cell.view.line) + LINES_IN_SIGHT);
    const reveal = () => {
      for (const line of later.splice(0, LINES_IN_SIGHT)) line.hidden = false;
      if (later.length) setTimeout(reveal, REVEAL_MS);
    };
    for (const line of later) line.hidden = true;
    setTimeout(reveal, REVEAL_MS);
  }

  cellAt(node) {
    const inLine = this.cells.filter(({ view }) => view.line.contains(node));
    return (
      inLine.find(({ view }) => view.root.contains(node)) ??
      inLine.find(({ view }) => view.root.matches(".current")) ??
      inLine[0]
    );
  }

  /** The first open cell after `cell`, going round to the top. */
  nextOpen(cell) {
    const after = this.cells.indexOf(cell) + 1;
    return [...this.cells.slice(after), ...this.cells.slice(0, after)].find((other) => other.open);
  }

  get counts() {
    const open = this.cells.filter((cell) => !cell.skipped && (!cell.confirmed || cell.returned)).length;
    return { id: this.id, items: this.cells.length, open };
  }
}

/** A place under a cell's text for one tool's additions. */
export function part({ view }, name) {
  return (view.parts[name] ??= view.root.appendChild(h("div", { class: `part ${name}` })));
}
