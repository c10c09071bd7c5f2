// Makes elements. Text is only ever added as text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. A key with a hyphen is an attribute, and any other a property.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> & {[attribute: `${string}-${string}`]: string}} properties
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  fill(element, ...children);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) element.setAttribute(key, String(value));
    else Reflect.set(element, key, value);
  }
  return element;
}

/** @type {(className: string, ...children: Child[]) => HTMLDivElement} */
export const div = (className, ...children) => h("div", { className }, ...children);

/**
 * Replaces an element's children. If one had the focus, the new one with its id gets it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.id;
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @type {(label: string, control: Element) => HTMLLabelElement} */
export const field = (label, control) => h("label", { className: "field" }, h("span", {}, label), control);

/** @type {(label: Child, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") => h("button", { type: "button", className, onclick }, label);

/** @type {(text: string) => HTMLElement} */
export const waiting = (text) => h("div", { className: "waiting", role: "status" }, text);

/**
 * @param {string} id
 * @param {[value: string, label: string][]} options
 * @param {string} value It is offered too, if it is not among the options.
 * @param {(value: string) => void} change
 */
export function select(id, options, value, change) {
  const all = options.some(([own]) => own === value) ? options : [...options, [value, value]];
  const element = h("select", { id, value }, ...all.map(([own, label]) => h("option", { value: own }, label)));
  element.onchange = () => change(element.value);
  return element;
}

/** @type {(id: string, label: string, checked: boolean, change: (checked: boolean) => void) => HTMLLabelElement} */
export function tick(id, label, checked, change) {
  const box = h("input", { id, type: "checkbox", checked });
  box.onchange = () => change(box.checked);
  return h("label", { className: "tick" }, box, label);
}

/** @type {(properties: {className?: string}, submit: () => unknown, ...children: Child[]) => HTMLFormElement} */
export function form(properties, submit, ...children) {
  const element = h("form", properties, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element;
}

/** @type {(text: string) => string} */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
