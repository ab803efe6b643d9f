// The model's files, with marks for the last step and for what is wrong. In the playground it is also the editor.

/** @import { Line } from "./highlight.js" */
/** @import { Editor, Place, Problem, SourceFile } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { classes, fill, html, iconButton, onChange } from "./dom.js";
import { highlightedLines } from "./highlight.js";
import { currentProblems, problemCard } from "./problems.js";

/** @typedef {Place & {kind: "step" | "spot" | "error" | "warning", label?: string}} Mark */

/**
 * @param {Workbench} bench
 * @param {Editor} [editor]
 */
export function sourcePane(bench, editor) {
  const [tabs, problems, listing] = [html("nav", "tabs"), html("div", "problems"), new Listing()];
  const input = editor && textInput((text) => editor.change(active, text));
  const scroller = html(
    "div",
    { class: "scroller", tabindex: input ? -1 : 0 },
    html("div", "code", listing.element, input),
  );
  const element = html("section", { class: "pane source", "aria-label": "Source" }, tabs, scroller, problems);
  const files = () => editor?.files ?? bench.model?.files ?? [];
  let active = 0;

  /** @param {number} index */
  function select(index) {
    active = index;
    drawText();
  }

  function drawText() {
    if (active >= files().length) active = 0;
    const file = files()[active] ?? { name: "", text: "" };
    const buttons = files().map(({ name }, index) =>
      html("button", { "aria-pressed": index === active, "data-focus": name, click: () => select(index) }, name),
    );
    const add = () => {
      editor?.addModule();
      select(files().length - 1);
    };
    fill(tabs, buttons, editor && iconButton("plus", "Add a module", { click: add }));
    if (input && input.value !== file.text) input.value = file.text;
    // Places are in the text that was last read.
    const isRead = bench.model?.files.some(({ name, text }) => name === file.name && text === file.text);
    listing.show(file, isRead ? marks(bench).filter((mark) => mark.file === file.name) : []);
  }

  /** @param {Place | null | undefined} place */
  function reveal(place) {
    const index = files().findIndex((file) => file.name === place?.file);
    if (!place || index < 0 || document.activeElement === input) return;
    select(index);
    listing.reveal(place, scroller);
  }

  const parts = [
    onChange(() => [files(), bench.model, bench.problems, bench.state, bench.spotlight, bench.result], drawText),
    onChange(
      () => [bench.model, bench.problems],
      () => fill(problems, ...currentProblems(bench).map((problem) => problemCard(bench, problem))),
    ),
    onChange(
      () => [bench.state?.key.state, bench.result, bench.view],
      () => reveal(failures(bench).find((it) => it.place)?.place ?? (bench.cursor > 0 ? bench.state?.place : null)),
    ),
    onChange(
      () => [bench.spotlight],
      () => reveal(bench.spotlight),
    ),
  ];
  return { element, draw: () => parts.map((draw) => draw()) };
}

/** @param {(text: string) => void} onInput */
function textInput(onInput) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", wrap: "off" };
  const input = html("textarea", { ...plain, "aria-label": "Text of the file" });
  input.addEventListener("input", () => {
    onInput(input.value);
    // It lies over the listing, which has now grown to fit.
    input.scrollTo(0, 0);
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.isComposing) return;
    const before = input.value.slice(0, input.selectionStart);
    const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/);
    // Unlike setting the value, this can be undone.
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  });
  return input;
}

/**
 * What is false in the present state, or else what the result has to say about it.
 * @param {Workbench} bench
 * @returns {Problem[]}
 */
function failures(bench) {
  const broken = (bench.isTraceCurrent && bench.state?.invariants.flatMap((it) => it.failure ?? [])) || [];
  const outcome = bench.isResultCurrent ? bench.result?.outcome : undefined;
  const isAtEnd = !outcome?.trace.length || (bench.showsCounterexample && bench.cursor === bench.trace.length - 1);
  return broken.length || !outcome || !isAtEnd ? broken : [...outcome.diagnostics, ...outcome.findings];
}

/**
 * @param {Workbench} bench
 * @returns {Mark[]}
 */
function marks(bench) {
  /** @type {(place: Place | null | undefined, kind: Mark["kind"], label?: string) => Mark[]} */
  const mark = (place, kind, label) => (place ? [{ ...place, kind, label: label?.replaceAll("`", "") }] : []);
  const ofProblems = [...currentProblems(bench), ...failures(bench)].flatMap(
    ({ place, severity, message, related }) => [
      ...related.flatMap((other) => mark(other.place, severity, other.message)),
      ...mark(place, severity, message),
    ],
  );
  return [
    ...mark(bench.isTraceCurrent ? bench.state?.place : null, "step"),
    ...mark(bench.spotlight, "spot"),
    ...ofProblems,
  ];
}

/** Numbered lines. Only those that differ are drawn again, so typing and stepping stay quick in a long file. */
class Listing {
  element = html("div", "listing");
  #file = { name: "", text: "" };
  /** @type {{line: Line, look: string}[]} */
  #lines = [];
  /** What each element shows. @type {string[]} */
  #drawn = [];

  /**
   * @param {SourceFile} file
   * @param {Mark[]} marks
   */
  show(file, marks) {
    if (file.name !== this.#file.name || file.text !== this.#file.text) {
      const lines = highlightedLines(file.name, file.text);
      this.#lines = lines.map((line) => ({ line, look: JSON.stringify([line.text, line.tokens]) }));
      this.#file = file;
    }
    const elements = [...this.element.children];
    this.#drawn = this.#lines.map(({ line, look }, index) => {
      const own = marks
        .filter(
          (mark) => mark.start <= line.start + line.text.length && Math.max(mark.end, mark.start + 1) > line.start,
        )
        .map((mark) => ({ ...mark, start: mark.start - line.start, end: mark.end - line.start }));
      const drawn = own.length ? look + JSON.stringify(own) : look;
      if (!elements[index]) this.element.append(lineElement(line, own));
      else if (drawn !== this.#drawn[index]) elements[index].replaceWith(lineElement(line, own));
      return drawn;
    });
    for (const surplus of elements.slice(this.#lines.length)) surplus.remove();
  }

  /**
   * @param {Place} place
   * @param {HTMLElement} scroller
   */
  reveal(place, scroller) {
    const [first, last] = [place.start, place.end].map((offset) =>
      this.element.children[this.#lines.findLastIndex(({ line }) => line.start <= offset)]?.getBoundingClientRect(),
    );
    const view = scroller.getBoundingClientRect();
    if (!first || !last || (first.top >= view.top + first.height && last.bottom <= view.bottom)) return;
    scroller.scrollTop += first.top - view.top - Math.max((view.height - (last.bottom - first.top)) / 2, first.height);
  }
}

/**
 * @param {Line} line
 * @param {Mark[]} marks
 */
function lineElement({ text, tokens }, marks) {
  const indent = text.length - text.trimStart().length;
  const inline = marks
    .filter((mark) => mark.kind !== "step")
    .map((it) => ({ ...it, start: Math.max(it.start, indent) }));
  const stretches = [...tokens, ...inline];
  const edges = new Set([0, text.length, ...stretches.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].filter((cut) => cut >= 0 && cut <= text.length).sort((left, right) => left - right);
  const pieces = cuts.slice(1).map((end, index) => {
    const kinds = stretches.filter((it) => it.start <= cuts[index] && end <= it.end).map((it) => it.kind);
    const piece = text.slice(cuts[index], end);
    return kinds.length ? html("span", kinds.join(" "), piece) : piece;
  });
  const labelled = marks.find((mark) => mark.label && mark.start >= 0);
  const note = labelled && html("span", `note ${labelled.kind}`, labelled.label);
  return html("div", classes("line", ...marks.map((mark) => `has-${mark.kind}`)), pieces, note);
}
