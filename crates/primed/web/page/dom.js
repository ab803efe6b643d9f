// Builds elements. A string only ever becomes a text node or an attribute's value, so a spec's text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes] A string is the class. A function listens to the event of that name.
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes | string} attributes
 * @param {(Child | Child[])[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  return children
    .flat()
    .flatMap((child) => (child == null || child === false ? [] : [child instanceof Node ? child : String(child)]));
}

/**
 * Replaces an element's content. The focus goes to the new element with the same `data-focus`, or else to the first.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-focus");
  element.replaceChildren(...nodes(children));
  if (!focused) return;
  const heir = element.querySelector(`[data-focus="${CSS.escape(focused)}"]`) ?? element.querySelector("[data-focus]");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * A function that draws, unless its inputs are the very ones that it last drew.
 * @param {() => unknown[]} inputs
 * @param {() => void} draw
 */
export function onChange(inputs, draw) {
  /** @type {unknown[] | undefined} */
  let drawn;
  return () => {
    const [before, now] = [drawn, inputs()];
    drawn = now;
    if (!before || now.some((input, index) => input !== before[index])) draw();
  };
}

/** @param {(string | false | null | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * A message, with what stands in backticks as code.
 * @param {string} text
 */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const ICONS = {
  back: "M10 3 5 8l5 5",
  forward: "m6 3 5 5-5 5",
  restart: "M4 3v10M12 3 7 8l5 5",
  close: "m4 4 8 8M12 4l-8 8",
  tick: "m3.5 8.5 3 3 6-7",
  warning: "M8 3.5v5.5M8 12.2v.3",
  play: "M5 3.5v9l7.5-4.5z",
  stop: "M4.5 4.5h7v7h-7z",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3",
  branch: "M4 2v5a3 3 0 0 0 3 3h6m-3-3 3 3-3 3",
  theme: "M13 9.5A5.5 5.5 0 0 1 6.5 3 5.5 5.5 0 1 0 13 9.5z",
  keys: "M2 4.5h12v7H2zM5.5 9.2h5M5 6.8h.1M8 6.8h.1M11 6.8h.1",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {Attributes} attributes
 */
export function iconButton(name, label, attributes) {
  return html("button", { class: "quiet", title: label, "aria-label": label, ...attributes }, icon(name));
}
