import { Marker } from "../tools/marker.js";

export const blank = () => ({ errors: [] });

export const tools = (desk) => [new Marker(desk, desk.settings)];
