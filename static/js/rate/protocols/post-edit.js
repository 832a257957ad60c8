import { Earlier } from "../tools/earlier.js";
import { Edits } from "../tools/edits.js";
import { Field } from "../tools/field.js";

// There is no translation where the rater translates from nothing.
export const blank = (translation) => ({ post_edit: translation ?? "" });

export const tools = (desk) => [new Field(desk), new Edits(desk), new Earlier(desk)];
