// The editor that every protocol shares: the current cell, moving on, keys and the buttons at the foot.
//
// Each question's module in questions/ gives its part of an untouched item's body, and its tools.
// A tool has whichever of these it needs:
//   controls            its element in the dock
//   tip, help           a line for the dock, and nodes for the foot of the guidelines
//   commands            [{keys, label, run(cell), button?, typing?}]; `typing` ones work inside a text too
//   prepare(cell)       once, before the cell is first drawn
//   draw(cell)          show the cell's body
//   enter(cell), leave(cell)
//   objection(cell)     why the cell cannot be confirmed yet

import { Clock } from "./clock.js";
import { button, byId, fill, h } from "./dom.js";
import { chord, composing, kbd } from "./keys.js";
import { outbox } from "./outbox.js";
import { drawStatus } from "./status.js";

const STATES = {
  refused: ["!", "Not saved"],
  skipped: ["–", "Skipped"],
  returned: ["↩", "Returned by the manager"],
  changed: ["✎", "Changed, not confirmed"],
  open: ["", "To do"],
  sending: ["…", "Confirmed, not saved yet"],
  saved: ["✓", "Saved"],
};

function stateOf(cell) {
  const entry = outbox.judgementOf(cell.id);
  if (entry?.refusal) return "refused";
  if (cell.skipped) return "skipped";
  if (cell.changed) return "changed";
  if (cell.returned) return "returned";
  if (!cell.confirmed) return "open";
  return entry ? "sending" : "saved";
}

/** Sends "moved" when progress may have changed, and "finished" when the rater leaves a sheet's last cell. */
export class Desk extends EventTarget {
  sheet = null;
  cell = null;
  tools = [];
  // Further ranges to draw on a cell's translation.
  shading = () => [];
  #clock = new Clock();
  #drafts = new Set();
  #confirmButton = button("", () => this.confirm(), { class: "primary", id: "confirm" });

  constructor(campaign) {
    super();
    this.campaign = campaign;
    this.area = byId("document");
    addEventListener("keydown", (event) => this.#press(event));
    this.area.addEventListener("click", ({ target }) => this.#turnTo(target));
    this.area.addEventListener("focusin", ({ target }) => this.#turnTo(target));
    document.addEventListener("visibilitychange", () => this.cell?.keep());
    addEventListener("pagehide", () => this.cell?.keep());
    outbox.addEventListener("change", () => this.sheet?.cells.forEach((cell) => this.#drawState(cell)));
  }

  get #ownCommands() {
    return [
      {
        keys: ["Enter", "Mod+Enter"],
        label: "Confirm, and go to the next open segment",
        typing: true,
        run: () => this.confirm(),
      },
      { keys: ["Alt+ArrowDown", "ArrowDown"], label: "Next segment", typing: true, run: () => this.#step(1) },
      { keys: ["Alt+ArrowUp", "ArrowUp"], label: "Previous segment", typing: true, run: () => this.#step(-1) },
      { keys: ["Mod+Z"], label: "Undo", button: true, typing: true, run: () => this.travel("undo") },
      { keys: ["Mod+Shift+Z", "Mod+Y"], label: "Redo", typing: true, run: () => this.travel("redo") },
    ];
  }

  equip(tools) {
    this.tools = tools;
    this.commands = [...this.#ownCommands, ...tools.flatMap((tool) => tool.commands ?? [])];
    const offered = this.commands.filter((command) => command.button);
    for (const command of offered) {
      const label = command.button === true ? command.label : command.button;
      command.element = button([label, kbd(command.keys[0])], () => command.run(this.cell), {
        title: command.label,
        class: "quiet",
      });
    }
    fill(
      byId("controls"),
      tools.map((tool) => tool.controls),
    );
    fill(
      byId("actions"),
      offered.map(({ element }) => element),
      h("p", { id: "hint", role: "status", "data-tip": tools.flatMap((tool) => tool.tip ?? []).join(" ") }),
      this.#confirmButton,
    );
  }

  get unconfirmed() {
    return this.#drafts.size;
  }

  /** Draw a sheet's cells, which can be done before it is shown. */
  prepare(sheet) {
    for (const cell of sheet.cells) {
      cell.sheet = sheet;
      this.#each("prepare", cell);
      this.#each("draw", cell);
      this.#drawState(cell);
    }
  }

  /** Show a sheet; or, without one, the element `instead`. */
  show(sheet, cell, instead) {
    this.activate(null);
    this.sheet = sheet;
    const first = cell ?? sheet?.nextOpen() ?? sheet?.cells[0];
    sheet?.deferBelow(first);
    fill(this.area, sheet?.element ?? instead).scrollTop = 0;
    byId("dock").hidden = !sheet;
    sheet?.cells.forEach((each) => this.#drawState(each));
    if (sheet) this.goTo(first);
    this.dispatchEvent(new Event("moved"));
  }

  activate(cell) {
    const last = this.cell;
    if (cell === last) return;
    this.#clock.charge(cell);
    this.cell = cell;
    this.say("");
    if (last) {
      last.keep();
      this.#each("leave", last);
      this.#setCurrent(last, false);
    }
    if (!cell) return;
    this.#each("enter", cell);
    this.#setCurrent(cell, true);
  }

  #setCurrent(cell, current) {
    for (const element of [cell.view.line, cell.view.root]) element.classList.toggle("current", current);
    cell.view.text.tabIndex = current ? 0 : -1;
    this.draw(cell);
  }

  #turnTo(target) {
    const cell = this.sheet?.cellAt(target);
    if (!cell) return;
    this.activate(cell);
    if (!cell.view.line.contains(document.activeElement) && getSelection().isCollapsed) this.focus();
  }

  /** Activate a cell, and keep it at reading height with some of what follows in view. */
  goTo(cell) {
    cell.view.line.hidden = false;
    this.activate(cell);
    this.focus();
    const [line, area] = [cell.view.line, this.area].map((element) => element.getBoundingClientRect());
    const spare = Math.max(0, area.height - line.height);
    const top = line.top - area.top;
    if (top < spare * 0.15 || top > spare * 0.7) this.area.scrollTop += top - spare * 0.3;
  }

  focus() {
    this.cell?.view.text.focus({ preventScroll: true });
  }

  #step(by) {
    const { cells } = this.sheet;
    this.goTo(cells[cells.indexOf(this.cell) + by] ?? this.cell);
  }

  /** Whether the current cell can still be changed. If not, the rater is told why. */
  get editable() {
    const { item, confirmed, sheet } = this.cell;
    const reason = item.locked || (sheet.kind === "test" && confirmed && "An answer in the test cannot be changed.");
    if (reason) this.say(reason);
    return !reason;
  }

  change(fields, step) {
    this.say("");
    if (this.editable) this.cell.change(fields, step);
    this.draw();
  }

  travel(direction) {
    if (this.editable) this.cell[direction]();
    this.draw();
  }

  draw(cell = this.cell) {
    this.#each("draw", cell);
    this.#drawState(cell);
    drawStatus(this.unconfirmed);
    if (cell !== this.cell) return;
    const accepts = cell.item.reviewing && !cell.changed;
    fill(this.#confirmButton, !cell.open && cell.confirmed ? "Next" : accepts ? "Accept" : "Confirm", kbd("Enter"));
  }

  #drawState(cell) {
    const state = stateOf(cell);
    this.#drafts[state === "changed" ? "add" : "delete"](cell);
    if (cell.view.root.dataset.state === state) return;
    cell.view.root.dataset.state = state;
    const [sign, title] = STATES[state];
    fill(cell.view.state, h("span", { "aria-hidden": "true" }, sign), h("span", { class: "unseen" }, title)).title =
      title;
  }

  say(text) {
    byId("hint").textContent = text;
  }

  /** Where the rater can find the current cell again. */
  get address() {
    return `${this.sheet.url}#${this.cell.id}`;
  }

  confirm() {
    const { cell } = this;
    const wasOpen = cell.open || cell.skipped;
    for (const tool of wasOpen ? this.tools : []) {
      const objection = tool.objection?.(cell);
      if (objection) return this.say(objection);
    }
    this.#clock.tick();
    cell.confirm(this.address);
    this.draw();
    this.dispatchEvent(new Event("moved"));
    // Practice stays, for its feedback.
    if (!(wasOpen && this.sheet.kind === "practice")) this.moveOn();
  }

  moveOn() {
    const { sheet, cell } = this;
    const next = (sheet.revisited && sheet.cells[sheet.cells.indexOf(cell) + 1]) || sheet.nextOpen(cell);
    if (next) this.goTo(next);
    this.dispatchEvent(new Event(next ? "moved" : "finished"));
  }

  #each(hook, cell) {
    for (const tool of this.tools) tool[hook]?.(cell);
  }

  #press(event) {
    const { target } = event;
    if ((target.isContentEditable && composing(event)) || event.defaultPrevented || target.closest("form")) return;
    const keys = chord(event);
    const bare = !/Mod|Alt|Enter|Escape|F\d/.test(keys);
    const usable = (each) => (this.cell || each.always) && (!target.isContentEditable || (each.typing && !bare));
    const command = this.commands.find((each) => each.keys.includes(keys) && usable(each));
    if (!command) return;
    if (["Enter", "Space"].includes(keys) && target.closest("button, a, summary")) return;
    if (keys.startsWith("Arrow") && target.closest("aside, #refusals")) return;
    event.preventDefault();
    // A key that is held down must not confirm segment after segment.
    if (!event.repeat || /Arrow|Mod\+.*[YZ]/.test(keys)) command.run(this.cell, keys);
  }
}
