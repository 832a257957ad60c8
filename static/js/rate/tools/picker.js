// Choosing a span by pointer or by arrow keys. A span is `{side, start, end}`.

import { textOn } from "../describe.js";
import { offsetOf, placeOf, slice, units } from "../text.js";

const DRAG_PX = 4;

/** The boundary between characters that is nearest to a point, even to one outside the element. */
function boundaryAt(element, x, y) {
  const box = element.getBoundingClientRect();
  const within = (value, low, high) => Math.min(Math.max(value, low + 1), high - 1);
  const point = [within(x, box.left, box.right), within(y, box.top, box.bottom)];
  const position = document.caretPositionFromPoint?.(...point);
  const range = position ? null : document.caretRangeFromPoint?.(...point);
  const [node, offset] = position
    ? [position.offsetNode, position.offset]
    : [range?.startContainer, range?.startOffset];
  return node && element.contains(node) ? offsetOf(element, node, offset) : null;
}

function covers(element, { start, end }, x, y) {
  const range = new Range();
  range.setStart(...placeOf(element, start));
  range.setEnd(...placeOf(element, end));
  // The lines of a text are further apart than its letters are high.
  return [...range.getClientRects()].some(
    ({ left, right, top, bottom, height }) =>
      left <= x && x <= right && top - height / 2 <= y && y <= bottom + height / 2,
  );
}

/** From one unit to another, without spaces at either end unless there is nothing else. */
function between(all, a, b) {
  const inside = all.filter(({ start, end }) => end > Math.min(a.start, b.start) && start < Math.max(a.end, b.end));
  const words = inside.filter(({ blank }) => !blank);
  const kept = words.length ? words : inside;
  return kept.length ? { start: kept[0].start, end: kept.at(-1).end } : { start: b.start, end: b.end };
}

export class Picker {
  span = null;
  // As if the modifier were held, for those who have no keyboard.
  byCharacter = false;
  // The units at which the span began and now ends.
  #anchor = null;
  #head = null;
  #drag = null;

  /** `picked(how)` follows each new span: "dragging", "pointed", "stepped" or "stretched". */
  constructor(desk, picked) {
    Object.assign(this, { desk, picked });
    const { area } = desk;
    area.addEventListener("pointerdown", (event) => this.#press(event));
    area.addEventListener("pointermove", (event) => this.#move(event));
    area.addEventListener("pointerup", (event) => this.#release(event));
    area.addEventListener("pointercancel", () => (this.#drag = null));
    area.addEventListener("mousedown", (event) => event.target.closest(".markable") && event.preventDefault());
    document.addEventListener("copy", (event) => this.#copy(event));
  }

  get commands() {
    const arrows = (...held) => held.flatMap((keys) => [`${keys}ArrowLeft`, `${keys}ArrowRight`]);
    const run = (_, keys) => this.#step(keys);
    return [
      { keys: arrows(""), label: "Select the word before or after", run },
      { keys: arrows("Shift+"), label: "Stretch or shrink the selection, or the mark", run },
      {
        keys: arrows("Alt+", "Alt+Shift+", "Mod+", "Mod+Shift+"),
        shown: "Alt with the arrows or the pointer",
        label: "By character; a click picks a gap",
        run,
      },
      { keys: ["Space"], label: "The gap after the selection, then the gap before it", run: () => this.gap() },
      { keys: [], shown: "Shift+Tab, Tab", label: "To the source, and back" },
    ];
  }

  set(span) {
    this.span = span && { side: span.side, start: span.start, end: span.end };
    this.#anchor = this.#head = null;
  }

  #element(side) {
    return this.desk.cell.view[side === "source" ? "source" : "text"];
  }

  #units(side, fine) {
    return units(textOn(this.desk.cell.texts, side), fine ? "grapheme" : "word");
  }

  #press(event) {
    const element = event.target.closest(".markable");
    if (!element || event.button) return;
    const side = element.parentNode.matches(".source") ? "source" : "target";
    const fine = this.byCharacter || event.altKey || event.ctrlKey || event.metaKey;
    this.#drag = { element, side, fine, x: event.clientX, y: event.clientY, stretching: event.shiftKey, from: null };
  }

  /** Nothing happens until the pointer moves sideways or lifts, as a finger may have come to scroll. */
  #begin() {
    const drag = this.#drag;
    this.desk.activate(this.desk.sheet.cellAt(drag.element));
    drag.from = this.#unitAt(drag.x, drag.y);
    drag.element.focus({ preventScroll: true });
    getSelection().removeAllRanges();
    if (!(drag.stretching && this.#anchor && this.span.side === drag.side)) this.#anchor = drag.from;
  }

  /** Between characters it is the gap there, and past the end of a line the gap at its end. */
  #unitAt(x, y) {
    const { element, side, fine } = this.#drag;
    const at = boundaryAt(element, x, y);
    if (at === null) return this.#head ?? { start: 0, end: 0 };
    const near = fine ? [] : this.#units(side, false).filter(({ start, end }) => start <= at && at <= end);
    return near.find((unit) => covers(element, unit, x, y)) ?? { start: at, end: at };
  }

  #reach({ clientX, clientY }, how) {
    const { side, fine } = this.#drag;
    const [a, b] = [this.#anchor, (this.#head = this.#unitAt(clientX, clientY))];
    const exact = { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
    this.span = { side, ...(fine ? exact : between(this.#units(side, false), a, b)) };
    this.picked(how);
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    if (!event.buttons) return (this.#drag = null);
    const [across, down] = [Math.abs(event.clientX - drag.x), Math.abs(event.clientY - drag.y)];
    if (!drag.from) {
      if (event.pointerType === "touch" ? across < Math.max(down, 2 * DRAG_PX) : across + down < DRAG_PX) return;
      drag.element.setPointerCapture(event.pointerId);
      this.#begin();
    }
    this.#reach(event, "dragging");
  }

  #release(event) {
    if (!this.#drag) return;
    if (!this.#drag.from) this.#begin();
    this.#reach(event, "pointed");
    this.#drag = null;
  }

  #focusedSide() {
    const { source, text } = this.desk.cell.view;
    if (document.activeElement === source) return "source";
    return document.activeElement === text ? "target" : (this.span?.side ?? "target");
  }

  #step(keys) {
    const side = this.#focusedSide();
    if (this.span?.side !== side) this.set(null);
    const fine = this.byCharacter || /Alt|Mod/.test(keys);
    const all = this.#units(side, fine).filter(({ blank }) => fine || !blank);
    if (!all.length) return this.gap();
    const forward = keys.endsWith("Right") !== (this.#element(side).dir === "rtl");
    const stretching = keys.includes("Shift") && this.span !== null;
    const head = this.#nextUnit(all, forward, stretching);
    this.#anchor = stretching ? (this.#anchor ?? { start: this.span.start, end: this.span.start }) : head;
    this.#head = head;
    // A word that is shrunk by character keeps only its start.
    const end = head.start >= this.#anchor.start ? head.end : this.#anchor.end;
    this.span = { side, start: Math.min(this.#anchor.start, head.start), end };
    this.picked(stretching ? "stretched" : "stepped");
  }

  #nextUnit(all, forward, stretching) {
    if (!this.span) return all.at(forward ? 0 : -1);
    const { start, end } = this.span;
    if (!stretching)
      return forward
        ? (all.find((unit) => unit.start >= end) ?? all[0])
        : (all.findLast((unit) => unit.end <= start) ?? all.at(-1));
    const edge = this.#head && this.#head.start < this.#anchor.start ? "start" : "end";
    const at = this.span[edge];
    return forward
      ? (all.find((unit) => unit[edge] > at) ?? all.at(-1))
      : (all.findLast((unit) => unit[edge] < at) ?? all[0]);
  }

  /** The gap after the selection; from there, the gap before it; with no selection, the one at the end. */
  gap() {
    const side = this.#focusedSide();
    const last = this.#units(side, true).at(-1)?.end ?? 0;
    const { start, end } = this.span?.side === side ? this.span : { start: 0, end: last };
    const whole = start < end || !this.#anchor ? { start, end } : this.#anchor;
    const at = start === end && start === whole.end ? whole.start : whole.end;
    this.span = { side, start: at, end: at };
    this.#anchor = this.#head = whole;
    this.picked("pointed");
  }

  #copy(event) {
    if (!this.span || !getSelection().isCollapsed || event.target.closest?.("form")) return;
    event.preventDefault();
    event.clipboardData.setData(
      "text/plain",
      slice(textOn(this.desk.cell.texts, this.span.side), this.span.start, this.span.end),
    );
  }
}
