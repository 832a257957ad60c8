/** An element. Strings among the children become text, never markup; what is null or false is left out. */
export function h(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A button that a pointer can press without taking the caret out of the text. */
export function button(label, onclick, attributes = {}) {
  const onmousedown = (event) => event.preventDefault();
  return h("button", { type: "button", onclick, onmousedown, ...attributes }, label);
}

export const byId = (id) => document.getElementById(id);

export const capital = (word) => word.charAt(0).toUpperCase() + word.slice(1);

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
