import { Steps } from "../tools/scales.js";

export const blank = () => ({ score: null });

export const tools = (desk) => [new Steps(desk, desk.settings.anchors)];
