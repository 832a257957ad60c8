import { Desk } from "./desk.js";
import { Journey } from "./journey.js";
import { editorFor } from "./questions/index.js";
import { session } from "./session.js";
import { watchOutbox } from "./status.js";
import { Comparison } from "./tools/comparison.js";
import { Guide } from "./tools/guide.js";
import { Notes } from "./tools/notes.js";

const { campaign, work, task } = session;
const protocol = editorFor(campaign.questions);

const desk = new Desk(campaign);
const guide = new Guide(desk, work.guide);
desk.equip(
  [...protocol.tools(desk), campaign.side_by_side && new Comparison(desk), new Notes(desk), guide].filter(Boolean),
);
new Journey(desk, protocol.blank, work, (newer) => newer.guide && guide.update(newer.guide)).begin(task);
watchOutbox(() => desk.unconfirmed);
