// The steps that are possible, and the guards that block the other actions.

/** @import { Choices, Guard, Move } from "./protocol.js" */
/** @import { Workbench } from "./workbench.js" */

import { classes, counted, fill, html, onChange, prose } from "./dom.js";
import { pointingAt } from "./problems.js";
import { isSameStep, shortTitle, title } from "./routes.js";

const MOST_CHANGES = 4;

/** @param {Workbench} bench */
export function choicesPane(bench) {
  const [heading, body] = [html("h2"), html("div", "scroller")];
  const element = html("section", { class: "pane choices", "aria-label": "Steps" }, heading, body);
  /** @type {number | undefined} */
  let depth;
  const draw = onChange(
    () => [bench.choices, bench.trace, bench.problems],
    () => {
      const { choices } = bench;
      const count = choices && `${choices.moves.length + choices.omitted}${choices.isCut ? " or more" : ""}`;
      fill(heading, choices?.from.length === 0 ? "Initial states" : "Next steps", html("span", "aside", count));
      fill(body, choices ? content(bench, choices) : html("p", "empty", whyNone(bench)));
      if (choices?.from.length !== depth) body.scrollTop = 0;
      depth = choices?.from.length;
    },
  );
  return { element, draw };
}

/** @param {Workbench} bench */
function whyNone(bench) {
  if (bench.isRecording) return "The spec does not repeat this trace, so it can only be looked at.";
  return bench.problems.length ? "There are no steps until the errors are put right." : "";
}

/**
 * @param {Workbench} bench
 * @param {Choices & {from: unknown[]}} choices
 */
function content(bench, { moves, omitted, blocked, from }) {
  const more = () => bench.showMoreMoves();
  const next = bench.trace[from.length]?.key;
  const byAction = Map.groupBy(blocked.guards, (guard) => guard.actions.join(", "));
  return [
    !moves.length && html("p", "empty", from.length ? "No action can run here." : "The model has no initial state."),
    ...moves.map((move, index) => moveButton(bench, move, index, isSameStep(move.key, next))),
    omitted > 0 && html("button", { class: "link more", "data-focus": "more", click: more }, `Show more (${omitted})`),
    byAction.size > 0 && html("h3", {}, "Blocked"),
    ...[...byAction].map(([names, guards]) =>
      html("div", "blocked", html("p", "title", names), ...guards.map((guard) => guardLine(bench, guard))),
    ),
    blocked.unexamined > 0 && html("p", "empty", `${counted(blocked.unexamined, "more action")} cannot run either.`),
  ];
}

/**
 * @param {Workbench} bench
 * @param {Move} move
 * @param {number} index
 * @param {boolean} isTaken Whether the trace goes on with it.
 */
function moveButton(bench, move, index, isTaken) {
  const [shown, rest] = [move.changes.slice(0, MOST_CHANGES), move.changes.length - MOST_CHANGES];
  const [brackets, isLong] = [title(move).slice(move.name.length), shortTitle(move) !== title(move)];
  const lines = shown.length ? [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])] : ["changes nothing"];
  return html(
    "button",
    {
      class: classes("move", isTaken && "taken"),
      title: [title(move), ...move.changes].join("\n"),
      "data-focus": `move ${index}`,
      click: () => bench.take(move),
      ...pointingAt(bench, move.place),
    },
    html("span", "title", html("b", {}, move.name), html("span", classes(isLong && "long"), brackets)),
    index < 9 && html("kbd", { "aria-hidden": true }, index + 1),
    lines.map((line) => html("span", "effect", line)),
    !move.isAdmitted && html("span", "effect outside", "leaves the constraints"),
  );
}

/**
 * @param {Workbench} bench
 * @param {Guard} guard
 */
function guardLine(bench, { actions, reason, facts, place }) {
  const hint = [`For ${actions[0]}:`, ...facts].join("\n");
  return html(
    "div",
    { class: "guard", tabindex: 0, ...pointingAt(bench, place) },
    html("p", {}, prose(reason)),
    facts.length > 0 && html("p", { class: "effect", title: hint }, facts.join(", ")),
  );
}
