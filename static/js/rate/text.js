// Texts on the page. Every offset here counts code points, as the server does, not UTF-16 units.

import { h } from "./dom.js";

const TAG = /([\u{F0000}-\u{FFFFD}])/u;

export const lengthOf = (text) => [...text].length;

export const slice = (text, start, end) => [...text].slice(start, end).join("");

export const tagsIn = (text) => text.split(TAG).filter((_, place) => place % 2);

/** Nodes for a text. A tag keeps its own character, unseen, so that an element's text is the stored text. */
export function nodes(text, tags) {
  const tag = (part) =>
    h("span", { class: "tag", contenteditable: "false", "data-label": tags[part] }, h("span", {}, part));
  return text
    .split(TAG)
    .map((part, place) => (place % 2 ? tag(part) : part))
    .filter(Boolean);
}

/** Draw a text with ranges `{start, end, style}` on it. They may overlap, and an empty one is a gap. */
export function paint(element, text, tags, ranges = []) {
  const characters = [...text];
  const edges = [0, characters.length, ...ranges.flatMap(({ start, end }) => [start, end])];
  const cuts = [...new Set(edges)].sort((a, b) => a - b);
  const styles = (found) => found.map(({ style }) => style).join(" ");
  element.replaceChildren();
  cuts.forEach((from, place) => {
    const gaps = ranges.filter(({ start, end }) => start === from && end === from);
    if (gaps.length) element.append(h("span", { class: `gap ${styles(gaps)}` }));
    const to = cuts[place + 1];
    if (to === undefined) return;
    const piece = nodes(characters.slice(from, to).join(""), tags);
    const over = ranges.filter(({ start, end }) => start <= from && to <= end);
    const depth = over.filter(({ style }) => style.startsWith("mark")).length > 1 ? " overlap" : "";
    element.append(...(over.length ? [h("span", { class: styles(over) + depth }, piece)] : piece));
  });
  return element;
}

const segmenters = {
  word: new Intl.Segmenter(undefined, { granularity: "word" }),
  grapheme: new Intl.Segmenter(undefined, { granularity: "grapheme" }),
};

/** A text cut into words or graphemes, with the spaces between them. */
export function units(text, granularity) {
  let end = 0;
  return Array.from(segmenters[granularity].segment(text), ({ segment }) => ({
    text: segment,
    start: end,
    end: (end += lengthOf(segment)),
    blank: !segment.trim(),
  }));
}

/** The offset in `element` of a place in the DOM. */
export function offsetOf(element, node, offset) {
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(node, offset);
  return lengthOf(range.toString());
}

/** The place in the DOM before a tag (0) or after it (1). */
export const placeBeside = (tag, side) => [tag.parentNode, [...tag.parentNode.childNodes].indexOf(tag) + side];

/** The place in the DOM, as `[node, offset]`, of an offset in `element`. It is never inside a tag. */
export function placeOf(element, offset) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let left = offset;
  while (walker.nextNode()) {
    const { data, parentNode } = walker.currentNode;
    const tag = parentNode.closest(".tag");
    if (left > lengthOf(data)) left -= lengthOf(data);
    else if (!tag) return [walker.currentNode, slice(data, 0, left).length];
    else return placeBeside(tag, left);
  }
  return [element, element.childNodes.length];
}

/** For each of two texts, the ranges of the words outside their longest common run of words. */
export function differences(first, second) {
  const [a, b] = [first, second].map((text) => units(text, "word").filter(({ blank }) => !blank));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i].text === b[j].text ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const found = [[], []];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    if (a[i]?.text === b[j]?.text) [i, j] = [i + 1, j + 1];
    else if (j === b.length || (i < a.length && common[i + 1][j] >= common[i][j + 1])) found[0].push(a[i++]);
    else found[1].push(b[j++]);
  }
  return found.map((words) => words.map(({ start, end }) => ({ start, end, style: "differs" })));
}
