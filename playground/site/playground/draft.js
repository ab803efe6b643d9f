// The files that are being edited: a spec, its configuration, and any other modules.

/** @import { SourceFile } from "../page/protocol.js" */

export class Draft {
  /** @type {SourceFile[]} */
  files = [];

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.onEdit = onEdit;
  }

  /** @param {SourceFile[]} files */
  replace(files) {
    // A text area holds no carriage returns.
    this.files = named(files.map(({ name, text }) => ({ name, text: text.replace(/\r\n?/g, "\n") })));
  }

  /**
   * @param {number} index
   * @param {string} text
   */
  change(index, text) {
    this.replace(this.files.with(index, { ...this.files[index], text }));
    this.onEdit();
  }

  addModule() {
    let number = this.files.length;
    while (this.files.some((file) => file.name === `Module${number}.tla`)) number++;
    this.change(this.files.push({ name: "", text: "" }) - 1, `---- MODULE Module${number} ----\n\n====\n`);
  }
}

/**
 * A file is named after the module that it holds, so that any spec can be pasted in.
 * @param {SourceFile[]} files
 */
function named(files) {
  const stem = (/** @type {SourceFile} */ { name, text }) =>
    text.match(/-{4}\s*MODULE\s+(\w+)/)?.[1] ?? name.replace(/\.\w*$/, "");
  return files.map((file, index) => ({ ...file, name: index === 1 ? `${stem(files[0])}.cfg` : `${stem(file)}.tla` }));
}
