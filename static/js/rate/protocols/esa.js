import { Marker } from "../tools/marker.js";
import { Slider } from "../tools/scales.js";

export const blank = () => ({ errors: [], score: null });

export function tools(desk) {
  const { severities, anchors } = desk.settings;
  return [
    new Marker(desk, { severities, categories: [{ name: "", key: "e" }] }),
    new Slider(desk, anchors, { arrows: false }),
  ];
}
