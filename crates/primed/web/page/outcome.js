// A check's progress, and then its result: why it failed, or what its pass covered.

/** @import { Checked, Counts, Outcome } from "./protocol.js" */
/** @import { Result, Workbench } from "./workbench.js" */

import { classes, counted, fill, html, icon, iconButton, onChange, prose, sentence } from "./dom.js";
import { placeLink, problemCard } from "./problems.js";

/** In characters. */
const LONGEST_HEADING = 56;

/** @param {Workbench} bench */
export function outcomePane(bench) {
  const element = html("section", { "aria-label": "Result", "aria-live": "polite" });
  const draw = onChange(
    () => [bench.run, bench.result, bench.isResultCurrent, bench.showsCounterexample],
    () => {
      const { run, result } = bench;
      element.hidden = !run && !result;
      element.ariaBusy = String(Boolean(run));
      if (run) {
        element.className = "pane outcome running";
        fill(element, html("div", "verdict", html("h2", {}, "Checking…"), figures(run.counts, null, true)));
      } else if (result) {
        element.className = classes("pane outcome", tone(result.outcome), !bench.isResultCurrent && "outdated");
        fill(element, content(bench, result));
      }
    },
  );
  return { element, draw };
}

/** @param {Outcome} outcome */
function tone({ verdict, findings, diagnostics }) {
  if (verdict === "violation" || verdict === "error") return "bad";
  return verdict === "pass" && !findings.length && !diagnostics.length ? "good" : "doubtful";
}

/**
 * @param {Workbench} bench
 * @param {Result} result
 */
function content(bench, { outcome, seconds }) {
  const cause = outcome.diagnostics.find((problem) => problem.severity === "error");
  const others = [...outcome.findings, ...outcome.diagnostics.filter((problem) => problem !== cause)];
  const isElsewhere = bench.isResultCurrent && outcome.trace.length > 0 && !bench.showsCounterexample;
  const [heading, ...story] = parts(cause?.message ?? headline(outcome));
  const reopen = () => bench.openCounterexample();
  const badge = /** @type {const} */ ({ good: "tick", bad: "close", doubtful: "warning" })[tone(outcome)];
  return [
    html(
      "div",
      "verdict",
      html("span", "badge", icon(badge)),
      html("h2", {}, prose(heading)),
      outcome.counts.generated > 0 && figures(outcome.counts, seconds, outcome.verdict === "incomplete"),
      bench.backend && iconButton("close", "Close the result", { click: () => bench.set({ result: null }) }),
    ),
    html(
      "div",
      { class: "scroller", tabindex: 0 },
      !bench.isResultCurrent && html("p", "stale", "The model has changed since this check."),
      story.map((text) => html("p", "help story", prose(text))),
      cause && html("p", "help", prose(cause.help ?? ""), " ", bench.isResultCurrent && placeLink(bench, cause.place)),
      !cause && html("p", "help", outcome.failure?.message.split("\n").slice(1).join("\n")),
      outcome.caveats.map((caveat) => html("p", "help", sentence(caveat))),
      isElsewhere && html("button", { class: "link", click: reopen }, "Open the counterexample"),
      others.map((problem) => problemCard(bench, problem)),
      outcome.checked && html("div", "covered", checkedList(outcome.checked), coverageTable(outcome)),
      Boolean(outcome.printed?.length) && html("pre", "printed", outcome.printed?.join("\n")),
    ),
  ];
}

/** A long message is a heading up to its colon. @param {string} message */
function parts(message) {
  const match = message.length > LONGEST_HEADING && message.match(/^((?:[^`:]|`[^`]*`)+): (.*)$/s);
  return match ? [match[1], sentence(match[2])] : [message];
}

/** @param {Outcome} outcome */
function headline({ verdict, failure, findings }) {
  if (failure) return failure.message.split("\n")[0];
  if (verdict === "incomplete") return "Not finished, so not a pass";
  return findings.length ? `Passed, with ${counted(findings.length, "finding")}` : "Passed";
}

/**
 * @param {Counts} counts
 * @param {number | null} seconds
 * @param {boolean} showsQueue
 */
function figures({ distinct, generated, queued, depth }, seconds, showsQueue) {
  const parts = [
    counted(distinct, "state"),
    `${generated.toLocaleString("en")} generated`,
    showsQueue && `${queued.toLocaleString("en")} queued`,
    `depth ${depth}`,
    seconds !== null && (seconds < 1 ? `${Math.ceil(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`),
  ];
  return html("p", "figures", parts.filter(Boolean).join(" · "));
}

/** @param {Checked} checked */
function checkedList({ invariants, properties, postconditions, deadlock, assumptions }) {
  const extras = [deadlock && "no deadlock", assumptions > 0 && counted(assumptions, "assumption")];
  const names = [...invariants, ...properties, ...postconditions, ...extras].filter(Boolean);
  const lights = names.map((name) => html("li", "light good", icon("tick"), name));
  const nothing = html("p", "help", "Only that evaluation meets no error.");
  return html("div", {}, html("h3", {}, "Checked"), names.length ? html("ul", "lights", lights) : nothing);
}

/** @param {Outcome} outcome */
function coverageTable({ coverage = [] }) {
  const most = Math.max(1, ...coverage.map((action) => action.steps));
  const rows = coverage.map(({ name, steps, states }) =>
    html(
      "tr",
      { class: classes(!steps && "idle"), title: `${counted(steps, "step")}, to ${counted(states, "new state")}` },
      html("th", { scope: "row" }, name),
      html("td", "bar", html("span", { "--share": steps / most })),
      html("td", {}, steps ? steps.toLocaleString("en") : "never"),
    ),
  );
  return rows.length > 0 && html("div", {}, html("h3", {}, "Steps taken"), html("table", "coverage", rows));
}
