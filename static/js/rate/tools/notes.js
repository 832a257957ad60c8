// What is said about a segment: comments, questions, skips, the manager's answers, and practice feedback.

import { describe } from "../describe.js";
import { button, fill, h } from "../dom.js";
import { composing } from "../keys.js";
import { part } from "../sheet.js";

const LABELS = {
  comment: "Your comment",
  question: "Your question",
  skip: "Skipped",
  return: "Returned by the manager",
};

function note({ type, text, answer }) {
  const said = (who, words) => h("p", {}, h("b", {}, `${who}: `), h("bdi", {}, words));
  const waiting = type === "question" && h("p", { class: "muted" }, "No answer yet. You can go on meanwhile.");
  return h(
    "div",
    { class: `said ${type}` },
    said(LABELS[type], text),
    answer ? said("The manager's answer", answer) : waiting,
  );
}

function feedback({ feedback: { passed, answer, explanation }, texts }) {
  const verdict = passed ? "That agrees with the expected answer:" : "The expected answer is different:";
  return h(
    "div",
    { class: `said ${passed ? "passed" : "return"}`, role: "status" },
    h("b", {}, verdict),
    describe(answer, texts),
    explanation && h("p", {}, explanation),
  );
}

export class Notes {
  // Unsent words stay with their segment.
  #unsent = new Map();
  #field = h("textarea", {
    rows: 2,
    maxlength: 2000,
    dir: "auto",
    "aria-label": "Your comment, question or reason to skip",
    placeholder: "Your comment, question or reason to skip",
    required: true,
  });

  constructor(desk) {
    this.desk = desk;
    this.commands = [
      {
        keys: ["Mod+M"],
        label: "Comment, ask the manager, or skip",
        button: "Comment, ask, skip",
        typing: true,
        run: () => this.#toggle(),
      },
    ];
    const action = (value, label) => h("button", { value }, label);
    this.controls = h(
      "form",
      {
        class: "note-form",
        hidden: true,
        onsubmit: (event) => this.#send(event),
        onkeydown: (event) => this.#press(event),
      },
      this.#field,
      action("comment", "Comment"),
      action("question", "Ask the manager"),
      action("skip", "Skip this segment"),
      button("Cancel", () => this.#toggle(), { class: "quiet" }),
    );
  }

  #toggle() {
    this.controls.hidden = !this.controls.hidden;
    this.controls.querySelector("[value=skip]").hidden = Boolean(this.desk.cell.confirmed);
    if (this.controls.hidden) this.desk.focus();
    else this.#field.focus();
  }

  #press(event) {
    if (event.key === "Escape" && !composing(event)) this.#toggle();
  }

  #send(event) {
    event.preventDefault();
    const [type, text] = [event.submitter.value, this.#field.value.trim()];
    this.#field.value = "";
    if (!text) return this.#field.reportValidity();
    this.desk.cell.note(type, text, this.desk.address);
    this.#toggle();
    this.desk.draw();
    if (type === "skip") this.desk.moveOn();
  }

  enter(cell) {
    this.#field.value = this.#unsent.get(cell) ?? "";
  }

  leave(cell) {
    this.#unsent.set(cell, this.#field.value);
    this.controls.hidden = true;
  }

  draw(cell) {
    const { reviewing } = cell.item;
    const corrected = reviewing && (cell.changed || cell.confirmed);
    const key = [cell.notes.length, JSON.stringify(cell.feedback), Boolean(corrected)].join();
    if (key === cell.notesDrawn || !(cell.notes.length || cell.feedback || reviewing)) return;
    cell.notesDrawn = key;
    const original =
      corrected && h("details", {}, h("summary", {}, "Before your review"), describe(reviewing, cell.texts));
    fill(part(cell, "notes"), original, cell.notes.map(note), cell.feedback && feedback(cell));
  }
}
