// What the playground can start from: the lessons, the examples, and a blank spec.

/** @import { SourceFile } from "../page/protocol.js" */
/** @import { Lesson } from "./lessons.js" */

/** @param {string} path */
async function download(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} cannot be loaded.`);
  return response.text();
}

/** By the name of the file. @type {Map<string, string>} */
const examples = new Map(Object.entries(JSON.parse(await download("examples.json"))));

export const EXAMPLES = [...examples.keys()].filter((name) => name.endsWith(".cfg")).map((name) => name.slice(0, -4));

/** @type {SourceFile[]} */
export const BLANK = [
  {
    name: "Clock.tla",
    text: `---- MODULE Clock ----
EXTENDS Naturals
VARIABLE hour

Init == hour = 12
Next == hour' = (hour % 12) + 1

TypeOK == hour \\in 1..12
====
`,
  },
  { name: "Clock.cfg", text: "INIT Init\nNEXT Next\nINVARIANT TypeOK\n" },
];

/**
 * With the other examples that it builds on.
 * @param {string} name
 * @returns {SourceFile[]}
 */
export function exampleFiles(name) {
  const names = new Set([`${name}.tla`, `${name}.cfg`]);
  for (const file of names) {
    const imports = examples.get(file)?.match(/\b(?:EXTENDS|INSTANCE)\b.*/g) ?? [];
    for (const word of imports.join(" ").split(/\W+/)) {
      if (examples.has(`${word}.tla`)) names.add(`${word}.tla`);
    }
  }
  return [...names].map((name) => ({ name, text: examples.get(name) ?? "" }));
}

/**
 * @param {Lesson} lesson
 * @returns {Promise<SourceFile[]>}
 */
export async function lessonFiles({ files, edit }) {
  const texts = await Promise.all(files.map((name) => download(`lessons/${name}`)));
  if (edit) texts[0] = texts[0].replace(...edit);
  return files.map((name, index) => ({ name, text: texts[index] }));
}
