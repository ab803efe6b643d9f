// The band that leads through a lesson, and ticks off its tasks.

/** @import { Workbench } from "../page/workbench.js" */

import { classes, fill, html, icon, onChange, prose } from "../page/dom.js";
import { LESSONS } from "./lessons.js";

/**
 * @param {Workbench} bench
 * @param {(index: number) => void} open Goes to a lesson.
 */
export function lessonBand(bench, open) {
  const element = html("section", { class: "pane lesson", "aria-label": "Lesson", "aria-live": "polite" });
  let [index, done] = [-1, 0];

  const paint = onChange(
    () => [index, done],
    () => {
      element.hidden = index < 0;
      if (index >= 0) fill(element, content(index, done, open));
    },
  );
  return {
    element,
    draw() {
      // Whoever skips a task is not sent back to it.
      done = Math.max(done, (LESSONS[index]?.tasks.findLastIndex((task) => task.isDone(bench)) ?? -1) + 1);
      paint();
    },
    /** @param {number} lesson -1 for none. */
    start(lesson) {
      [index, done] = [lesson, 0];
    },
  };
}

/**
 * @param {number} index
 * @param {number} done
 * @param {(index: number) => void} open
 */
function content(index, done, open) {
  const { title, idea, tasks, moral } = LESSONS[index];
  const isFinished = done === tasks.length;
  const items = tasks.map(({ text }, number) =>
    html(
      "li",
      { class: classes(number < done && "done"), "aria-current": number === done ? "step" : null },
      html("span", "badge", number < done ? icon("tick") : number + 1),
      html("p", {}, prose(text)),
    ),
  );
  const next = html("button", { class: "primary", click: () => open(index + 1) }, "Next lesson");
  const ending = html(
    "div",
    "moral",
    html("span", "badge", icon("tick")),
    html("p", {}, html("b", {}, "Done. "), moral),
    index + 1 < LESSONS.length && next,
  );
  const heading = html("h2", {}, html("span", "faint", `Lesson ${index + 1} of ${LESSONS.length} · `), title);
  return [html("div", {}, heading, html("p", {}, prose(idea))), isFinished ? ending : html("ol", {}, items)];
}
