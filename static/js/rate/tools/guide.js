// The panel beside the document (guidelines, their notes, the glossary, the keys) and the terms in a source.

import { button, byId, fill, h } from "../dom.js";
import { kbd } from "../keys.js";
import { store } from "../session.js";
import { slice, units } from "../text.js";

/** A blank line starts a paragraph, and "- " an entry of a list. */
function prose(text) {
  return text.split(/\n\s*\n/).map((block) => {
    const [opening, ...entries] = block.split(/^- /m);
    return [
      opening.trim() && h("p", { dir: "auto" }, opening.trim()),
      entries.length > 0 &&
        h(
          "ul",
          {},
          entries.map((entry) => h("li", { dir: "auto" }, entry.trim())),
        ),
    ];
  });
}

function table(heads, rows) {
  const row = (name, cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h(name, { dir: "auto" }, cell)),
    );
  return h(
    "table",
    {},
    h("thead", {}, row("th", heads)),
    h(
      "tbody",
      {},
      rows.map((cells) => row("td", cells)),
    ),
  );
}

export class Guide {
  controls = h("p", { class: "terms", hidden: true });
  #panel = byId("panel");
  #showing = null;
  // The panel opened by itself, so it folds away at the first confirmed segment.
  #unasked = false;

  constructor(desk, guide) {
    this.desk = desk;
    const always = { always: true, typing: true };
    this.commands = [
      { keys: ["Mod+G"], label: "Guidelines and glossary", ...always, run: () => this.#toggle("guidelines") },
      { keys: ["?", "F1"], label: "These keys", ...always, run: () => this.#toggle("keys") },
    ];
    for (const name of ["guidelines", "keys"]) byId(`show-${name}`).addEventListener("click", () => this.#toggle(name));
    addEventListener(
      "keydown",
      ({ key, isComposing }) => key === "Escape" && !isComposing && this.#showing && this.#open(null),
    );
    this.update(guide);
  }

  /** Guidelines that this browser has not shown yet open by themselves. */
  update(guide) {
    this.guide = guide;
    const [key, content] = [`guide:${this.desk.campaign.id}`, JSON.stringify([guide.text, guide.notes])];
    if (store.get(key) === content) return;
    store.set(key, content);
    this.#open("guidelines");
    this.#unasked = true;
  }

  #toggle(name) {
    this.#open(this.#showing === name ? null : name);
    if (this.#showing) this.#panel.focus();
  }

  #open(name) {
    const hadFocus = this.#panel.contains(document.activeElement);
    this.#showing = name;
    this.#unasked = false;
    this.#panel.hidden = !name;
    for (const each of ["guidelines", "keys"]) byId(`show-${each}`).ariaExpanded = each === name;
    if (!name) return hadFocus && this.desk.focus();
    const heading = h(
      "div",
      { class: "spread" },
      h("h2", {}, name === "keys" ? "Keys" : "Guidelines"),
      button("Close", () => this.#open(null), { class: "small" }),
    );
    fill(this.#panel, heading, name === "keys" ? this.#keys() : this.#guidelines());
  }

  #guidelines() {
    const { text, notes, glossary } = this.guide;
    const dated = ({ date, text: said }) =>
      h(
        "div",
        { class: "said" },
        h("b", {}, new Date(date).toLocaleDateString(undefined, { dateStyle: "medium" })),
        prose(said),
      );
    return [
      notes.length > 0 && [h("h3", {}, "Notes from the manager"), notes.map(dated)],
      prose(text),
      this.desk.tools.map((tool) => tool.help),
      glossary.length > 0 && [
        h("h3", {}, "Glossary"),
        table(
          ["Term", "Translation", "Note"],
          glossary.map(({ source, target, note }) => [source, target, note]),
        ),
      ],
    ];
  }

  #keys() {
    const listed = this.desk.commands.filter(({ label }) => label);
    const keys = (command) => command.shown ?? command.keys.map((each) => [kbd(each), " "]);
    return table(
      ["Key", "Does"],
      listed.map((command) => [keys(command), command.label]),
    );
  }

  enter({ texts }) {
    const source = texts.source?.toLowerCase() ?? "";
    // From the start of a word, so that "house" finds "houses" and "art" does not find "party".
    const begins = (term) =>
      source.includes(term) && units(source, "word").some(({ start }) => slice(source, start).startsWith(term));
    const terms = this.guide.glossary.filter((term) => begins(term.source.toLowerCase()));
    const entry = (term) =>
      h(
        "span",
        {},
        h("bdi", {}, term.source),
        " → ",
        h("b", {}, h("bdi", {}, term.target)),
        term.note && ` (${term.note})`,
      );
    fill(this.controls, h("span", { class: "muted" }, "Glossary"), terms.map(entry)).hidden = !terms.length;
  }

  draw(cell) {
    if (this.#unasked && cell === this.desk.cell && cell.confirmed && !cell.item.judgement) this.#open(null);
  }
}
