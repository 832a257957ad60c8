// Key presses by the name on the key, whatever the keyboard's layout: "Mod+Shift+Z", "Alt+M", "4", "Enter".

import { h } from "./dom.js";

const APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
const SHOWN = {
  Mod: APPLE ? "⌘" : "Ctrl",
  Alt: APPLE ? "⌥" : "Alt",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/** A Latin letter is itself (AZERTY); a key that types another script has its Latin label by position. */
function keyName({ key, code, keyCode, altKey }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toUpperCase();
  if (code.startsWith("Digit")) return code.at(-1);
  // Option on a Mac turns letters into symbols, and only the old key code still tells the letter.
  if (altKey && keyCode >= 65 && keyCode <= 90) return String.fromCharCode(keyCode);
  if (altKey && key === "Dead" && code.startsWith("Key")) return code.at(-1);
  if (code.startsWith("Key") && /^[^\p{Script=Latin},?]$/u.test(key)) return code.at(-1);
  return key === " " ? "Space" : key;
}

export function chord(event) {
  if (event.key === "?" && !event.ctrlKey && !event.metaKey) return "?";
  const held = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), keyName(event)].join("+");
}

export const spell = (keys) =>
  keys
    .split("+")
    .map((key) => SHOWN[key] ?? key)
    .join("+");

export const kbd = (keys) => h("kbd", {}, spell(keys));

let composedAt = -Infinity;

/** Safari ends the composition before it reports the key, and Korean input reports the one key twice. */
export function composing(event) {
  if (event.isComposing || event.keyCode === 229) composedAt = event.timeStamp;
  return event.timeStamp - composedAt < 20;
}

addEventListener("keyup", () => (composedAt = -Infinity), true);
