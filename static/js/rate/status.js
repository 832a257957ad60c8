// The status line, and the saves that the server refused, each with its way forward.

import { describe } from "./describe.js";
import { button, byId, count, fill, h } from "./dom.js";
import { outbox } from "./outbox.js";
import { store } from "./session.js";
import { nodes } from "./text.js";

const ADVICE = {
  401: "Your link no longer works. Ask the manager for a new one and open it in this browser: your work is kept here, and will then be sent.",
  404: "This segment is no longer yours: the manager may have moved it or taken it out. Send them a copy if they want your work.",
  closed: "Your work is kept in this browser. Ask the manager to reopen the campaign, or send them a copy.",
  paused: "Your work is kept in this browser. Try again once the campaign goes on.",
};

const refusedEntries = () => outbox.entries.filter(({ refusal }) => refusal);

function state(unconfirmed) {
  const refused = refusedEntries().length;
  const waiting = outbox.entries.length - refused;
  if (refused) return ["error", `${refused} not saved`];
  if (store.failing && (waiting || unconfirmed))
    return ["error", "This browser cannot store your work. Keep the page open"];
  if (waiting && outbox.failures) return ["warning", `No connection: ${waiting} kept in this browser, to be sent`];
  if (waiting) return ["", "Saving…"];
  if (unconfirmed) return ["", `${count(unconfirmed, "draft")} kept, not confirmed`];
  return ["success", "All saved"];
}

export function drawStatus(unconfirmed = 0) {
  const [style, text] = state(unconfirmed);
  const line = byId("status");
  if (line.textContent !== text) Object.assign(line, { className: `badge ${style}`, textContent: text });
}

function version(title, body, texts, ...actions) {
  const content = "type" in body ? h("p", {}, body.text) : describe(body, texts);
  return h("div", { class: "version" }, h("b", {}, title), content, h("p", { class: "row" }, actions));
}

function about({ texts }) {
  return h("p", { class: "muted", dir: "auto" }, nodes(texts.source ?? texts.translation, texts.tags));
}

function conflict(entry) {
  const { id, ...body } = entry.refusal.judgement;
  const theirs = { id, body };
  return [
    h("p", { class: "alarm" }, entry.refusal.message, " Which version do you want to keep?"),
    about(entry),
    h(
      "div",
      { class: "columns" },
      version(
        "Saved earlier",
        body,
        entry.texts,
        button("Keep the earlier one", () => outbox.drop(entry, theirs)),
      ),
      version(
        "Yours, not saved",
        entry.body,
        entry.texts,
        button("Keep this one", () => outbox.retry(entry, { before: theirs })),
      ),
    ),
  ];
}

function download() {
  const work = refusedEntries().map(({ texts: { source, translation }, body, seconds }) => ({
    source,
    translation,
    ...body,
    seconds,
  }));
  const href = URL.createObjectURL(new Blob([JSON.stringify(work, null, 2)], { type: "application/json" }));
  h("a", { href, download: "unsaved-work.json" }).click();
}

function refusal(entries) {
  const { status, code, message } = entries[0].refusal;
  const discard = (entry) => confirm("Discard this work for good?") && outbox.drop(entry);
  const listed = entries.map((entry) => [
    about(entry),
    version(
      "Not saved",
      entry.body,
      entry.texts,
      h("a", { href: entry.page }, "Open the segment"),
      button("Discard", () => discard(entry)),
    ),
  ]);
  return [
    h("p", { class: "alarm" }, ADVICE[status] ?? [message, " ", ADVICE[code]]),
    h(
      "p",
      { class: "row" },
      button("Try again", () => entries.forEach((entry) => outbox.retry(entry))),
      button("Download a copy", download),
    ),
    h("details", { open: entries.length === 1 }, h("summary", {}, `${entries.length} not saved`), listed),
  ];
}

let drawn = "";

function drawRefusals() {
  const refused = refusedEntries();
  const key = JSON.stringify(refused);
  if (key === drawn) return;
  drawn = key;
  const conflicts = refused.filter((entry) => entry.refusal.judgement);
  const others = Map.groupBy(
    refused.filter((entry) => !conflicts.includes(entry)),
    (entry) => entry.refusal.message,
  );
  const blocks = [...conflicts.map(conflict), ...[...others.values()].map(refusal)];
  fill(
    byId("refusals"),
    blocks.map((block) => h("div", { role: "alert" }, block)),
  ).hidden = !refused.length;
}

/** Start sending. `unconfirmed` gives the number of segments that were changed and not confirmed. */
export function watchOutbox(unconfirmed = () => 0) {
  outbox.addEventListener("change", () => {
    drawStatus(unconfirmed());
    drawRefusals();
  });
  addEventListener("beforeunload", (event) => {
    const unsent = outbox.entries.length > 0;
    if (store.failing ? unsent || unconfirmed() : unsent && outbox.failures) event.preventDefault();
  });
  outbox.start();
}
