// Two translations side by side, with the words that differ marked on request.

import { differences, paint } from "../text.js";

export class Comparison {
  #on = false;
  #shaded = new WeakMap();
  #drawn = new WeakMap();

  constructor(desk) {
    this.desk = desk;
    this.commands = [
      {
        keys: ["Mod+D"],
        label: "Mark where the two translations differ",
        button: "Differences",
        run: (cell) => this.#toggle(cell),
      },
    ];
    desk.shading = (cell) => this.#shaded.get(cell) ?? [];
  }

  #toggle(cell) {
    this.#on = !this.#on;
    this.enter(cell);
  }

  enter({ sheet }) {
    this.commands[0].element.ariaPressed = this.#on;
    if ((this.#drawn.get(sheet) ?? false) === this.#on) return;
    this.#drawn.set(sheet, this.#on);
    for (const pair of sheet.pairs) {
      const found = this.#on ? differences(...pair.map(({ translation }) => translation ?? "")) : [[], []];
      pair.forEach(({ cell, text, translation, tags }, column) => {
        paint(text, translation ?? "", tags, found[column]);
        if (!cell) return;
        this.#shaded.set(cell, found[column]);
        this.desk.draw(cell);
      });
    }
  }
}
