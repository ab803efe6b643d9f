// Five lessons on one election. A task is done once the workbench has been in a state that its `isDone` accepts.

/** @import { Workbench } from "../page/workbench.js" */

import { textOf } from "../page/values.js";

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} idea
 * @property {string[]} files The spec, its configuration, and any other modules.
 * @property {[from: string, to: string]} [edit] Made to the spec before it is shown.
 * @property {{text: string, isDone: (bench: Workbench) => unknown}[]} tasks
 * @property {string} moral
 */

const ELECTION = ["Election.tla", "Election.cfg"];

/** @type {Lesson[]} */
export const LESSONS = [
  {
    title: "Step by hand",
    idea: "A spec is a start, `Init`, and the steps that may follow, `Next`.",
    files: ELECTION,
    tasks: [
      {
        text: "Under Next steps, click `Stand(a)`. The state shows what changed.",
        isDone: (bench) => countIn(bench.state, "candidate") > 0,
      },
      {
        text: "`Win` is blocked, and says why. Cast votes until a candidate can win, and let it.",
        isDone: (bench) => countIn(bench.state, "leader") > 0,
      },
      {
        text: "Click an earlier state in the trace below, and take a different step from there.",
        isDone: (bench) =>
          bench.branches.length > 0 && [bench.trace, ...bench.branches].some((it) => countIn(it.at(-1), "leader") > 0),
      },
    ],
    moral: "Each trace is one behaviour of the spec. There are far more than anyone could try by hand.",
  },
  {
    title: "Check safety",
    idea: "An invariant must hold in every state that can be reached. `OneLeader` is one.",
    files: ELECTION,
    tasks: [
      {
        text: "Press Check, which tries every step from every state.",
        isDone: (bench) => outcome(bench)?.checked?.invariants.includes("OneLeader"),
      },
      {
        text: "Switch to Graph to see all those states. Click any of them to go there.",
        isDone: (bench) => isFullPass(bench) && bench.view === "graph" && bench.graph,
      },
    ],
    moral: "No order of steps gives two leaders: any two majorities share a node, and that node has one vote.",
  },
  {
    title: "Vote twice",
    idea: "A good way to learn why a rule is there is to take it away.",
    files: ELECTION,
    tasks: [
      {
        text: "In `Vote`, delete the line `/\\ ~HasVoted(v)`, and press Check.",
        isDone: (bench) => bench.showsCounterexample && countIn(bench.state, "leader") > 1,
      },
      {
        text: "Two leaders! Go back along the trace, to before anyone led. Who votes twice?",
        isDone: (bench) => bench.showsCounterexample && countIn(bench.state, "leader") === 0,
      },
    ],
    moral: "A counterexample is a shortest trace that breaks the invariant, so every step in it matters.",
  },
  {
    title: "A pass that means nothing",
    idea: "This copy of the election has a typo. See whether the check notices.",
    files: ELECTION,
    edit: ['role[n] = "follower"', 'role[n] = "folower"'],
    tasks: [
      {
        text: "Press Check. It passes, but with how many states?",
        isDone: (bench) => outcome(bench)?.verdict === "pass" && outcome(bench)?.findings.length,
      },
      {
        text: "The guard that blocks `Stand` shows the typo. Put it right, and check again.",
        isDone: (bench) => isFullPass(bench),
      },
    ],
    moral: "Where nothing happens, nothing bad happens. After a pass, look at what it covered.",
  },
  {
    title: "Liveness and fairness",
    idea: "`Elected` says that something good happens in the end: `<>` is “eventually”.",
    files: ["Progress.tla", "Progress.cfg", "Election.tla"],
    tasks: [
      {
        text: "Press Check. `Spec` says what may happen, so the nodes may also do nothing for ever.",
        isDone: (bench) => outcome(bench)?.lasso?.action === null,
      },
      {
        text: "Make them go on: add the line `/\\ WF_vars(Step)` to `Spec`, and check. Now they can loop.",
        isDone: (bench) => outcome(bench)?.lasso?.action,
      },
      {
        text: "Votes may split every time. Assume that they do not: also add `/\\ SF_vars(Agree)`, and check.",
        isDone: (bench) => isFullPass(bench) && outcome(bench)?.checked?.properties.includes("Elected"),
      },
    ],
    moral:
      "Weak fairness forces a step that stays possible; strong fairness, one that keeps coming back. Both are " +
      "assumptions that a real system must earn, as Raft does with random timeouts.",
  },
];

/** @param {Workbench} bench */
function outcome(bench) {
  return bench.isResultCurrent ? bench.result?.outcome : undefined;
}

/** @param {Workbench} bench */
function isFullPass(bench) {
  return outcome(bench)?.verdict === "pass" && !outcome(bench)?.findings.length;
}

/**
 * How many nodes have a role.
 * @param {Workbench["state"]} state
 * @param {string} role
 */
function countIn(state, role) {
  const roles = state?.variables.find(([name]) => name === "role");
  return roles ? textOf(roles[1]).split(textOf(role)).length - 1 : 0;
}
