// @ts-check
import { Slider, Steps } from "../tools/scales.js";

export const blank = () => ({ score: null });

/** @type {import("./index.js").MakeTools} */
export function tools(desk, { score, errors, post_edit: postEdit }) {
  if (score?.in_steps) return [new Steps(desk, score)];
  // Where errors are marked, the arrow keys select words.
  const slider = new Slider(desk, score, { arrows: !errors });
  if (postEdit && !errors) slider.tip = "Click the scale, or press Esc and type a score.";
  return [slider];
}
