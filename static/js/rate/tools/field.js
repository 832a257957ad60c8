// The translation, edited in place. Tags are single pieces that cannot be typed into or lost unnoticed.

import { button, fill, h } from "../dom.js";
import { chord } from "../keys.js";
import { part } from "../sheet.js";
import { lengthOf, nodes, offsetOf, paint, placeBeside, placeOf, slice, tagsIn } from "../text.js";

// A pause in typing starts a new step of undo.
const STEP_MS = 700;

function without(tags, others) {
  const left = [...others];
  return tags.filter((tag) => !(left.includes(tag) && left.splice(left.indexOf(tag), 1)));
}

/** The offset in `after` at which its difference from `before` ends. */
function endOfChange(before, after) {
  const [a, b] = [[...before], [...after]];
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  let tail = 0;
  while (tail < Math.min(a.length, b.length) - start && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return b.length - tail;
}

/** End or a click can leave the caret inside a tag, where typing does nothing. */
function stepOutOfTag() {
  const { anchorNode: node, anchorOffset, isCollapsed } = getSelection();
  const tag = isCollapsed && (node instanceof Element ? node : node?.parentElement)?.closest(".editable .tag");
  if (!tag) return;
  getSelection().collapse(...placeBeside(tag, Math.sign(anchorOffset)));
}

export class Field {
  #step = 0;
  #typedAt = 0;
  // The body that the rater was last warned about. Confirming it again overrules the warning.
  #warned = null;

  /** With `apart`, the post-edit is typed below the translation instead of in its place. */
  constructor(desk, { apart }) {
    this.desk = desk;
    this.apart = apart;
    this.commands = [
      {
        keys: ["Mod+U"],
        label: "Reset the text to how it was given",
        button: "Reset",
        typing: true,
        run: (cell) => desk.change({ prefilled_from: undefined, post_edit: cell.start.post_edit }),
      },
      {
        keys: ["F8"],
        label: "Insert the next missing tag",
        typing: true,
        run: (cell) => this.#insert(this.#absent(cell)[0] ?? ""),
      },
      {
        keys: ["Shift+Enter"],
        label: "Line break, where the segment has one",
        typing: true,
        run: () => this.#insert("\n"),
      },
      {
        keys: ["Escape"],
        label: "Leave the text, so that ? and the arrows work",
        typing: true,
        run: () => desk.area.focus({ preventScroll: true }),
      },
    ];
    const inField = (name, listener) =>
      desk.area.addEventListener(name, (event) => event.target.closest?.(".editable") && listener(event));
    inField("input", (event) => this.#typed(event));
    inField("beforeinput", (event) => this.#intercept(event));
    inField("paste", (event) => {
      event.preventDefault();
      this.#insert(event.clipboardData.getData("text/plain"));
    });
    document.addEventListener("selectionchange", stepOutOfTag);
    inField("keydown", (event) => this.#crossTag(event));
    for (const name of ["copy", "cut"]) inField(name, (event) => this.#copy(event));
  }

  prepare({ view, texts }) {
    const box = this.apart && view.root.appendChild(h("div", { class: "text apart", ...texts.languages.target }));
    const text = (view.field = box || view.text);
    text.classList.add("editable");
    Object.assign(text, {
      contentEditable: "plaintext-only",
      role: "textbox",
      ariaLabel: box ? `Post-edit. ${view.label}` : view.label,
      enterKeyHint: "next",
      autocapitalize: "off",
      tabIndex: -1,
    });
    // A tablet's corrections would count as the editor's edits.
    text.setAttribute("autocorrect", "off");
  }

  #typed({ data }) {
    const now = performance.now();
    if (now - this.#typedAt > STEP_MS || data === " ") this.#step++;
    this.#typedAt = now;
    const { view, body } = this.desk.cell;
    const typed = view.field.textContent;
    // A browser holds an emptied field open with a line break.
    this.desk.change({ post_edit: typed === "\n" && body.post_edit ? "" : typed }, this.#step);
  }

  /** Undo from a menu, and Enter on a keyboard that reports no keys. */
  #intercept(event) {
    const action = {
      historyUndo: () => this.desk.travel("undo"),
      historyRedo: () => this.desk.travel("redo"),
      insertParagraph: () => this.desk.confirm(),
      insertLineBreak: () => this.desk.confirm(),
    }[event.inputType];
    if (!action) return;
    event.preventDefault();
    if (!event.isComposing) action();
  }

  #selected() {
    const { view, body } = this.desk.cell;
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    if (!view.field.contains(range?.commonAncestorContainer ?? null)) return Array(2).fill(lengthOf(body.post_edit));
    return [
      offsetOf(view.field, range.startContainer, range.startOffset),
      offsetOf(view.field, range.endContainer, range.endOffset),
    ];
  }

  /** Left to itself, Firefox stops inside a tag or jumps over several. */
  #crossTag(event) {
    stepOutOfTag();
    const keys = chord(event);
    if (event.isComposing || (keys !== "ArrowLeft" && keys !== "ArrowRight")) return;
    const { view, body } = this.desk.cell;
    const [start, end] = this.#selected();
    const to = start + ((keys === "ArrowRight") === (view.field.dir === "rtl") ? -1 : 1);
    if (start !== end || !tagsIn([...body.post_edit][Math.min(start, to)] ?? "").length) return;
    event.preventDefault();
    getSelection().collapse(...placeOf(view.field, to));
  }

  #copy(event) {
    event.preventDefault();
    event.clipboardData.setData("text/plain", slice(this.desk.cell.body.post_edit, ...this.#selected()));
    if (event.type === "cut") this.#insert("");
  }

  #insert(given) {
    const { body, texts, view } = this.desk.cell;
    const breaks = `${texts.source}${texts.translation}`.includes("\n");
    const foreign = (character) => tagsIn(character).length && !(character in texts.tags);
    const plain = given
      .toWellFormed()
      .replaceAll("\0", "")
      .replace(/\r\n?|\n/g, breaks ? "\n" : " ");
    const text = [...plain].filter((character) => !foreign(character)).join("");
    const [start, end] = this.#selected();
    this.desk.change({ post_edit: slice(body.post_edit, 0, start) + text + slice(body.post_edit, end) });
    view.field.focus({ preventScroll: true });
    getSelection().collapse(...placeOf(view.field, start + lengthOf(text)));
  }

  /** The tags of the translation or the source that the post-edit lacks. */
  #absent({ texts, body }) {
    const own = tagsIn(texts.translation ?? "");
    return without([...own, ...without(tagsIn(texts.source ?? ""), own)], tagsIn(body.post_edit));
  }

  draw(cell) {
    const { view, body, texts } = cell;
    const shown = view.field.textContent;
    if (shown !== body.post_edit) {
      paint(view.field, body.post_edit, texts.tags);
      if (document.activeElement === view.field)
        getSelection().collapse(...placeOf(view.field, endOfChange(shown, body.post_edit)));
    }
    // A browser gives the caret no place after a last tag or line break, unless something follows.
    const last = slice(body.post_edit, -1);
    if ((last === "\n" || last in texts.tags) && view.field.lastChild.nodeName !== "BR") view.field.append(h("br"));
    view.field.spellcheck = cell === this.desk.cell;
    if (this.apart) view.field.tabIndex = cell === this.desk.cell ? 0 : -1;
    if (!Object.keys(texts.tags).length) return;
    const offer = (tag) =>
      button(nodes(tag, texts.tags), () => (this.desk.activate(cell), this.#insert(tag)), {
        class: "small",
        tabindex: cell === this.desk.cell ? 0 : -1,
        "aria-label": `Insert the tag ${texts.tags[tag]}`,
      });
    const absent = this.#absent(cell);
    fill(
      part(cell, "missing"),
      absent.length > 0 && [h("span", {}, "Missing tags, to insert at the caret:"), absent.map(offer)],
    );
  }

  objection(cell) {
    const { body, texts, start } = cell;
    const [given, kept] = [tagsIn(texts.translation ?? texts.source ?? ""), tagsIn(body.post_edit)];
    const doubts = [
      without(given, kept).length > 0 && "A tag is missing.",
      without(kept, [...given, ...without(tagsIn(texts.source ?? ""), given)]).length > 0 && "A tag is there twice.",
      !body.post_edit.trim() && (start.post_edit || texts.source) && "The text is empty.",
    ].filter(Boolean);
    if (!doubts.length || this.#warned === body) return null;
    this.#warned = body;
    return `${doubts.join(" ")} Confirm again if you mean that.`;
  }
}
