// Draws values as tables, with what has changed marked down to the field.

/** @import { Child } from "./dom.js" */
/** @import { Value, Variables } from "./protocol.js" */
/** @import { Entry } from "./values.js" */

import { classes, html } from "./dom.js";
import { areComparable, atom, BRACKETS, entriesSince, keyPrefix, shapeOf, textOf } from "./values.js";

const MOST_ENTRIES = 100;
/** Functions on so few keys share a table, with a column for each key. */
const MOST_COLUMNS = 5;
/** In characters: a nested record or function stays on one line up to this. */
const LONGEST_INLINE = 16;

/**
 * A state, or anything else with named values.
 * @param {Variables} variables
 * @param {Variables} [before]
 */
export function variableTables(variables, before = []) {
  const earlier = new Map(before);
  const groups = Map.groupBy(variables, ([name, value]) => sharedDomain(value, earlier.get(name)));
  return [...groups].map(([domain, members]) => {
    const rows = members.map(([name, value]) => {
      const old = earlier.get(name);
      const cells = domain ? entriesSince(value, old).map((it) => view(it.value, it.old, 1)) : [view(value, old, 0)];
      const isChanged = old !== undefined && textOf(old) !== textOf(value);
      const attributes = { class: classes(isChanged && "touched"), "data-variable": name };
      return html("tr", attributes, html("th", { scope: "row" }, name), ...cells.map((cell) => html("td", {}, cell)));
    });
    const keys = domain ? shapeOf(members[0][1]).entries.map(([key]) => plain(key)) : null;
    return html(
      "table",
      { class: classes("variables", domain && "keyed"), "--columns": keys?.length ?? 1 },
      keys && headRow(["", ...keys]),
      html("tbody", {}, rows),
    );
  });
}

/**
 * The domain of a function that fits into columns, or else "".
 * @param {Value} value
 * @param {Value | undefined} old
 */
function sharedDomain(value, old) {
  const domain = (/** @type {Value} */ value) => {
    const { kind, entries } = shapeOf(value);
    const isKeyed =
      (kind === "function" || kind === "record") && entries.every(([key]) => shapeOf(key).kind === "atom");
    const fits = entries.length <= MOST_COLUMNS && !entries.every(([, item]) => shapeOf(item).kind === "record");
    return isKeyed && fits ? textOf(entries.map(([key]) => key)) : "";
  };
  return old === undefined || domain(old) === domain(value) ? domain(value) : "";
}

/**
 * @param {Value} value
 * @param {Value | undefined} old
 * @param {number} depth How many tables are around it.
 * @returns {HTMLElement}
 */
function view(value, old, depth) {
  const [shape, text] = [shapeOf(value), textOf(value)];
  if (old !== undefined && textOf(old) !== text && !areComparable(shape, shapeOf(old))) {
    return html("span", "change", html("del", {}, textOf(old)), " ", html("mark", {}, view(value, undefined, depth)));
  }
  if (shape.kind === "atom") return atom(value);
  const all = entriesSince(value, old);
  const entries = all.filter((it, index) => index < MOST_ENTRIES || it.fate || !isUnchanged(it));
  // What has become empty is written as a sequence, whatever it was.
  const { kind } = shape.entries.length || old === undefined ? shape : shapeOf(old);
  const shown = collection(kind === "atom" ? shape.kind : kind, entries, depth, text.length <= LONGEST_INLINE);
  const rest = all.length - entries.length;
  return rest ? html("div", {}, shown, html("span", "faint", ` and ${rest} more`)) : shown;
}

/** @param {Entry} entry */
function isUnchanged({ value, old }) {
  return old === undefined || textOf(old) === textOf(value);
}

/**
 * @param {keyof typeof BRACKETS} kind
 * @param {Entry[]} entries
 * @param {number} depth
 * @param {boolean} isShort
 */
function collection(kind, entries, depth, isShort) {
  const allRecords = (/** @type {"key" | "value"} */ part) =>
    entries.length > 0 && entries.every((entry) => shapeOf(entry[part]).kind === "record");
  if (depth < 3 && allRecords("value")) return recordTables(kind, entries, "value", depth);
  if (depth < 3 && allRecords("key")) return recordTables(kind, entries, "key", depth);
  const hasKeys = kind === "record" || kind === "function";
  if (!hasKeys || depth >= 3 || (depth > 0 && isShort)) return inline(kind, entries, depth);
  if (depth > 0 && entries.length <= MOST_COLUMNS && entries.every((entry) => textOf(entry.value).length < 3)) {
    const cells = entries.map((entry) => html("td", entry.fate ?? "", view(entry.value, entry.old, depth + 1)));
    return html("table", "value", headRow(entries.map(({ key }) => plain(key))), html("tr", {}, cells));
  }
  const rows = entries.map(({ key, value, old, fate }) =>
    html("tr", fate ?? "", html("th", { scope: "row" }, plain(key)), html("td", {}, view(value, old, depth + 1))),
  );
  return html("table", "value", rows);
}

/**
 * @param {keyof typeof BRACKETS} kind
 * @param {Entry[]} entries
 * @param {number} depth
 */
function inline(kind, entries, depth) {
  const [open, separator, close] = BRACKETS[kind];
  const items = entries.flatMap(({ key, value, old, fate }, index) => [
    index > 0 && html("span", "faint", separator),
    html("span", fate ?? "", keyPrefix(kind, key), view(value, old, Math.max(depth, 3))),
  ]);
  return html("span", {}, html("span", "faint", open), items, html("span", "faint", close));
}

/**
 * A row for each record and a column for each field. Records with other fields get a table of their own.
 * @param {keyof typeof BRACKETS} kind
 * @param {Entry[]} entries
 * @param {"key" | "value"} part Which is the record: a bag has them as keys.
 * @param {number} depth
 */
function recordTables(kind, entries, part, depth) {
  const fieldsOf = (/** @type {Entry} */ entry) => shapeOf(entry[part]).entries.map(([name]) => plain(name));
  const hasKeyColumn = part === "value" && kind !== "set";
  const tables = [...Map.groupBy(entries, (entry) => fieldsOf(entry).join()).values()].map((alike) => {
    const rows = alike.map((entry) => {
      const fields = entriesSince(entry[part], part === "value" ? entry.old : undefined);
      return html(
        "tr",
        entry.fate ?? "",
        hasKeyColumn && html("th", { scope: "row" }, plain(entry.key)),
        fields.flatMap((it) =>
          it.fate === "removed" ? [] : html("td", it.fate ?? "", view(it.value, it.old, depth + 1)),
        ),
        part === "key" && html("td", {}, view(entry.value, entry.old, depth + 1)),
      );
    });
    const head = [...(hasKeyColumn ? [""] : []), ...fieldsOf(alike[0]), ...(part === "key" ? ["↦"] : [])];
    return html("table", "value", headRow(head), rows);
  });
  return html("div", "stack", tables);
}

/** @param {Child[]} names */
function headRow(names) {
  return html("thead", {}, html("tr", {}, ...names.map((name) => html("th", { scope: "col" }, name))));
}

/** A key as a heading. @param {Value} key */
function plain(key) {
  return typeof key === "string" && /^[A-Za-z_]\w*$/.test(key) ? key : textOf(key);
}
