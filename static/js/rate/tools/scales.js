// Giving a score: by one of a few steps, or on a slider. Neither has a value until the rater gives one.

import { button, fill, h } from "../dom.js";
import { part } from "../sheet.js";

// Digits typed within this time of each other make one number.
const NUMBER_MS = 1500;

// A French keyboard types digits with Shift.
const digitKeys = (highest) => Array.from({ length: highest + 1 }, (_, digit) => [`${digit}`, `Shift+${digit}`]).flat();

class Scale {
  constructor(desk) {
    this.desk = desk;
  }

  prepare({ view }) {
    Object.assign(view.text, { role: "group", ariaLabel: view.label, tabIndex: -1 });
  }

  draw(cell) {
    const { score } = cell.body;
    if (score !== null || cell.view.parts.score)
      fill(part(cell, "score"), score !== null && ["Score ", h("b", {}, score)]);
    if (cell === this.desk.cell) this.show(score);
  }

  objection({ body }) {
    return body.score === null ? "Give a score first." : null;
  }
}

/** One key or click scores and confirms. */
export class Steps extends Scale {
  constructor(desk, anchors) {
    super(desk);
    const highest = anchors.length - 1;
    this.steps = anchors.map((anchor, score) =>
      button([h("b", {}, score), h("span", {}, anchor)], () => this.#give(score)),
    );
    this.controls = h("div", { class: "steps", role: "group", "aria-label": "Score" }, this.steps);
    this.commands = [
      {
        keys: digitKeys(highest),
        shown: `0 to ${highest}`,
        label: "Give the score, and go on",
        run: (_, keys) => this.#give(Number(keys.at(-1))),
      },
    ];
  }

  #give(score) {
    if (!this.desk.editable) return;
    this.desk.change({ score });
    this.desk.confirm();
  }

  show(score) {
    this.steps.forEach((step, value) => (step.ariaPressed = value === score));
  }
}

export class Slider extends Scale {
  tip = "Click the scale or type a score.";
  #typed = "";
  #typedAt = 0;
  #gesture = 0;
  #value = h("output", { "aria-hidden": "true" });

  /** `arrows` says whether the arrow keys are free to move it. */
  constructor(desk, anchors, { arrows }) {
    super(desk);
    const give = () => desk.change({ score: this.input.valueAsNumber }, `slide ${this.#gesture}`);
    // A click on the very middle moves nothing, and so is no input.
    const onclick = () => {
      give();
      this.#gesture++;
      desk.focus();
    };
    const onkeydown = (event) => /Left|Right/.test(event.key) && event.stopPropagation();
    this.input = h("input", {
      type: "range",
      min: 0,
      max: 100,
      "aria-label": "Score, 0 to 100",
      oninput: give,
      onclick,
      onkeydown,
    });
    this.controls = h(
      "div",
      { class: "slider" },
      h(
        "div",
        {},
        this.input,
        h(
          "div",
          { class: "anchors" },
          anchors.map((anchor) => h("span", {}, anchor)),
        ),
      ),
      this.#value,
    );
    const nudge = {
      keys: ["ArrowLeft", "ArrowRight"],
      label: "Lower or raise the score by 5",
      run: ({ body }, keys) => this.#nudge(body.score, keys.endsWith("Left") ? -5 : 5),
    };
    this.commands = [
      { keys: digitKeys(9), shown: "0 to 100", label: "Type the score", run: (_, keys) => this.#type(keys.at(-1)) },
      ...(arrows ? [nudge] : []),
    ];
  }

  #type(digit) {
    const goesOn = performance.now() - this.#typedAt < NUMBER_MS && Number(this.#typed + digit) <= 100;
    if (!goesOn) this.#gesture++;
    this.#typed = goesOn ? this.#typed + digit : digit;
    this.#typedAt = performance.now();
    this.desk.change({ score: Number(this.#typed) }, `type ${this.#gesture}`);
  }

  #nudge(score, by) {
    this.desk.change({ score: score === null ? 50 : Math.min(100, Math.max(0, score + by)) }, "nudge");
  }

  enter() {
    this.#typed = "";
  }

  show(score) {
    this.controls.classList.toggle("unset", score === null);
    Object.assign(this.input, { value: score ?? 50, ariaValueText: score === null ? "No score yet" : null });
    this.#value.textContent = score ?? "–";
  }
}
