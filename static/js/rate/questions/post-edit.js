// @ts-check
import { Earlier } from "../tools/earlier.js";
import { Edits } from "../tools/edits.js";
import { Field } from "../tools/field.js";

/** @param {string | null} translation Null where the rater translates from nothing. */
export const blank = (translation) => ({ post_edit: translation ?? "" });

/** @type {import("./index.js").MakeTools} */
export function tools(desk, { errors }) {
  // Errors are marked in the translation as it was given, so the post-edit then needs a box of its own.
  return [new Field(desk, { apart: Boolean(errors) }), new Edits(desk), new Earlier(desk)];
}
