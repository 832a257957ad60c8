// Giving a score: by one of a few steps, or on a slider. Neither has a value until the rater gives one.

import { button, fill, h } from "../dom.js";
import { part } from "../sheet.js";

// Digits typed within this time of each other make one number.
const NUMBER_MS = 1500;
// This many presses of an arrow key cross a slider.
const NUDGES = 20;

// A French keyboard types digits with Shift.
const digitKeys = (digits) => digits.flatMap((digit) => [`${digit}`, `Shift+${digit}`]);

const range = (low, high) => Array.from({ length: high - low + 1 }, (_, step) => low + step);

class Scale {
  constructor(desk, { low, high }) {
    Object.assign(this, { desk, low, high });
    this.span = `${this.low} to ${this.high}`;
  }

  prepare({ view }) {
    Object.assign(view.text, { role: view.text.role ?? "group", ariaLabel: view.label, tabIndex: -1 });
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

/** One key or click scores and confirms. The scale lies within 0 to 9, and has an anchor for each step. */
export class Steps extends Scale {
  constructor(desk, scale) {
    super(desk, scale);
    const scores = range(this.low, this.high);
    this.steps = scores.map((score, place) =>
      button([h("b", {}, score), h("span", {}, scale.anchors[place])], () => this.#give(score)),
    );
    this.controls = h("div", { class: "steps", role: "group", "aria-label": "Score" }, this.steps);
    this.commands = [
      {
        keys: digitKeys(scores),
        shown: this.span,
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
    this.steps.forEach((step, place) => (step.ariaPressed = this.low + place === score));
  }
}

export class Slider extends Scale {
  tip = "Click the scale or type a score.";
  #typed = "";
  #typedAt = 0;
  #gesture = 0;
  #value = h("output", { "aria-hidden": "true" });

  /** `arrows` says whether the arrow keys are free to move it. */
  constructor(desk, scale, { arrows }) {
    super(desk, scale);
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
      min: this.low,
      max: this.high,
      "aria-label": `Score, ${this.span}`,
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
          scale.anchors.map((anchor) => h("span", {}, anchor)),
        ),
      ),
      this.#value,
    );
    this.middle = Math.round((this.low + this.high) / 2);
    const by = Math.ceil((this.high - this.low) / NUDGES);
    const nudge = {
      keys: ["ArrowLeft", "ArrowRight"],
      label: `Lower or raise the score by ${by}`,
      run: ({ body }, keys) => this.#nudge(body.score, keys.endsWith("Left") ? -by : by),
    };
    this.commands = [
      {
        keys: digitKeys(range(0, 9)),
        shown: this.span,
        label: "Type the score",
        run: (_, keys) => this.#type(keys.at(-1)),
      },
      ...(arrows ? [nudge] : []),
    ];
  }

  #type(digit) {
    const goesOn = performance.now() - this.#typedAt < NUMBER_MS && Number(this.#typed + digit) <= this.high;
    if (!goesOn) this.#gesture++;
    this.#typed = goesOn ? this.#typed + digit : digit;
    this.#typedAt = performance.now();
    this.desk.change({ score: this.#within(Number(this.#typed)) }, `type ${this.#gesture}`);
  }

  #nudge(score, by) {
    this.desk.change({ score: score === null ? this.middle : this.#within(score + by) }, "nudge");
  }

  #within(score) {
    return Math.min(this.high, Math.max(this.low, score));
  }

  enter() {
    this.#typed = "";
  }

  show(score) {
    this.controls.classList.toggle("unset", score === null);
    Object.assign(this.input, { value: score ?? this.middle, ariaValueText: score === null ? "No score yet" : null });
    this.#value.textContent = score ?? "–";
  }
}
