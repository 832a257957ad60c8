import { Slider } from "../tools/scales.js";

export const blank = () => ({ score: null });

export const tools = (desk) => [new Slider(desk, desk.settings.anchors, { arrows: true })];
