// TLA+ values: what kind each is, and how it is written on one line.

/** @import { Value } from "./protocol.js" */

import { html } from "./dom.js";

/**
 * A sequence's keys are its indices, a record's are its fields' names, and a set's are its elements.
 * @typedef {object} Shape
 * @property {"atom" | "set" | "sequence" | "record" | "function"} kind
 * @property {[Value, Value][]} entries
 */

/**
 * @param {Value} value
 * @returns {Shape}
 */
export function shapeOf(value) {
  if (Array.isArray(value)) return { kind: "sequence", entries: value.map((item, index) => [index + 1, item]) };
  if (typeof value !== "object" || "#model" in value || "#unserializable" in value)
    return { kind: "atom", entries: [] };
  if ("#set" in value) return { kind: "set", entries: /** @type {Value[]} */ (value["#set"]).map((it) => [it, it]) };
  if ("#map" in value) return { kind: "function", entries: /** @type {[Value, Value][]} */ (value["#map"]) };
  return { kind: "record", entries: Object.entries(value) };
}

export const BRACKETS = {
  set: ["{", ", ", "}"],
  sequence: ["⟨", ", ", "⟩"],
  record: ["[", ", ", "]"],
  function: ["(", ", ", ")"],
};

/**
 * Values are equal exactly if their texts are.
 * @param {Value} value
 * @returns {string}
 */
export function textOf(value) {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (typeof value !== "object") return JSON.stringify(value);
  const { kind, entries } = shapeOf(value);
  if (kind === "atom") return String(Object.values(value)[0]);
  const [open, separator, close] = BRACKETS[kind];
  return open + entries.map(([key, item]) => keyPrefix(kind, key) + textOf(item)).join(separator) + close;
}

/**
 * @param {Shape["kind"]} kind
 * @param {Value} key
 */
export function keyPrefix(kind, key) {
  return kind === "record" ? `${key} ↦ ` : kind === "function" ? `${textOf(key)} ↦ ` : "";
}

/** @param {Value} value An atom. */
export function atom(value) {
  return html(
    "span",
    typeof value === "string" ? "string" : typeof value === "object" ? "name" : "literal",
    textOf(value),
  );
}

/** @typedef {{key: Value, value: Value, old?: Value, fate?: "added" | "removed"}} Entry */

/**
 * A collection's entries, each with what became of it since `old`. Those that have gone are among them.
 * @param {Value} value
 * @param {Value | undefined} old
 * @returns {Entry[]}
 */
export function entriesSince(value, old) {
  const [now, before] = [shapeOf(value), old === undefined ? undefined : shapeOf(old)];
  if (!before || !areComparable(now, before)) return now.entries.map(([key, value]) => ({ key, value }));
  const taken = now.kind === "sequence" ? takenFromFront(now, before) : 0;
  const earlier = new Map(before.entries.slice(taken).map((it, index) => [textOf(taken ? index + 1 : it[0]), it]));
  const present = now.entries.map(([key, value]) => {
    const old = earlier.get(textOf(key))?.[1];
    earlier.delete(textOf(key));
    return /** @type {Entry} */ (old === undefined ? { key, value, fate: "added" } : { key, value, old });
  });
  /** @type {(entry: [Value, Value]) => Entry} */
  const removed = ([key, value]) => ({ key, value, fate: "removed" });
  return [...before.entries.slice(0, taken).map(removed), ...present, ...[...earlier.values()].map(removed)];
}

/**
 * The empty sequence is also the empty function and the empty record.
 * @param {Shape} now
 * @param {Shape} before
 */
export function areComparable(now, before) {
  const isMap = (/** @type {Shape} */ { kind }) => kind !== "atom" && kind !== "set";
  if (now.kind === before.kind) return now.kind !== "atom";
  return isMap(now) && isMap(before) && !(now.entries.length && before.entries.length);
}

/**
 * A queue that has lost its head has not changed in every place.
 * @param {Shape} now
 * @param {Shape} before
 */
function takenFromFront(now, before) {
  const taken = before.entries.length - now.entries.length;
  const isRest = () =>
    now.entries.every(([, item], index) => textOf(item) === textOf(before.entries[index + taken][1]));
  return taken > 0 && now.entries.length > 0 && isRest() ? taken : 0;
}
