// The nearest earlier translation of the same source, with its post-edit, for the editor to take or leave.

import { button, fill, h } from "../dom.js";
import { kbd } from "../keys.js";
import { part } from "../sheet.js";
import { differences, paint } from "../text.js";

const KEY = "Mod+E";

export class Earlier {
  #opened = null;

  constructor(desk) {
    this.desk = desk;
    this.commands = [
      {
        keys: [KEY],
        label: "Show the earlier post-edit, where there is one; again to take it",
        typing: true,
        run: (cell) => this.#use(cell),
      },
    ];
  }

  #use(cell) {
    const { earlier } = cell.item;
    if (!earlier) return this.desk.say("This segment has no earlier post-edit.");
    this.desk.activate(cell);
    const taking = this.#opened === cell;
    this.#show(cell, !taking);
    if (taking) this.desk.change({ post_edit: earlier.post_edit, prefilled_from: earlier.id });
    else cell.view.line.scrollIntoView({ block: "nearest" });
  }

  #show(cell, open) {
    this.#opened = open ? cell : null;
    const focused = cell.view.parts.earlier?.contains(document.activeElement);
    // It has its key, and Tab would otherwise stop at one in every row.
    const action = (label) => button([label, kbd(KEY)], () => this.#use(cell), { class: "small", tabindex: -1 });
    fill(
      part(cell, "earlier"),
      open ? this.#comparison(cell, action("Take this post-edit")) : action("Earlier post-edit"),
    );
    if (focused) this.desk.focus();
  }

  #comparison(cell, take) {
    const {
      item: { earlier },
      texts,
    } = cell;
    const [was, now] = differences(earlier.translation, texts.translation);
    const entry = (title, text, ranges) => [
      h("dt", {}, title),
      paint(h("dd", { class: "text", ...texts.languages.target }), text, texts.tags, ranges),
    ];
    return h(
      "div",
      { class: "said" },
      h(
        "dl",
        {},
        entry("This translation", texts.translation, now),
        entry("The earlier translation", earlier.translation, was),
        entry("Its post-edit", earlier.post_edit),
      ),
      h(
        "p",
        { class: "row" },
        take,
        button("Close", () => this.#show(cell, false), { class: "small" }),
      ),
    );
  }

  prepare(cell) {
    if (cell.item.earlier) this.#show(cell, false);
  }

  leave(cell) {
    if (this.#opened === cell) this.#show(cell, false);
  }
}
