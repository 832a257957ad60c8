import { outbox } from "./outbox.js";
import { watchOutbox } from "./status.js";

// Work that was waiting in this browser changes the counts on the page, and may earn the completion code.
outbox.addEventListener("saved", () => outbox.entries.length || location.reload());
watchOutbox();
