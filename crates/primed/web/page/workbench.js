// All that the page shows, and all that can be done to it. The panes draw it, and hold no state that matters.
// Fields are replaced and never changed in place, so a pane can tell what is new by identity.

/** @import * as P from "./protocol.js" */

import { counted } from "./dom.js";
import { keysOf, routeTo, sharedLength, title } from "./routes.js";

/** @typedef {{expression: string, readings: P.Reading[], of: P.State[] | null}} Watch */
/** @typedef {{outcome: P.Outcome, revision: string, seconds: number | null}} Result */

/** Of each action, so many steps are listed until more are asked for. */
const FEW_MOVES = 24;
const NO_COUNTS = { generated: 0, distinct: 0, queued: 0, depth: 0 };

export class Workbench extends EventTarget {
  /** @type {P.Model | null} */
  model = null;
  /** @type {P.State[]} */
  trace = [];
  /** The present state's index in the trace, or -1 while an initial state is to be chosen. */
  cursor = -1;
  /** Traces that were left for another. @type {P.State[][]} */
  branches = [];
  /** The steps that can follow the states `from`. @type {(P.Choices & {from: P.State[]}) | null} */
  choices = null;
  /** What keeps the model from being stepped. @type {P.Problem[]} */
  problems = [];
  /** @type {Watch[]} */
  watches = [];
  /** @type {{counts: P.Counts, stop: AbortController} | null} */
  run = null;
  /** @type {Result | null} */
  result = null;
  /** @type {"source" | "graph"} */
  view = "source";
  /** @type {P.Graph | null} */
  graph = null;
  /** A state of the graph that is pointed at. @type {P.GraphNode | null} */
  preview = null;
  /** A place in the source that is pointed at. @type {P.Place | null} */
  spotlight = null;
  notice = "";
  /** Why the engine did not answer. */
  trouble = "";

  /** The path as the user last left it. An edit that cuts the trace short may yet be undone. @type {P.State[]} */
  #intended = [];
  /** The revision that the trace's states were worked out in. */
  #traceRevision = "";
  /** Only the latest move is completed. */
  #turn = 0;
  #readTurn = 0;

  /** @param {P.Backend | null} backend Without one, only what has been given can be looked at. */
  constructor(backend) {
    super();
    this.backend = backend;
  }

  /** @returns {P.State | undefined} */
  get state() {
    return this.trace[this.cursor];
  }

  /** It is not, while the model that has been read cannot be stepped. */
  get isTraceCurrent() {
    return this.#traceRevision === this.model?.revision;
  }

  get isResultCurrent() {
    return this.result?.revision === this.model?.revision;
  }

  /** Whether the trace is the result's counterexample. */
  get showsCounterexample() {
    return this.isResultCurrent && this.trace === this.result?.outcome.trace;
  }

  get lasso() {
    return this.showsCounterexample ? (this.result?.outcome.lasso ?? null) : null;
  }

  /** Whether the trace can only be looked at. */
  get isRecording() {
    return !this.backend || (this.showsCounterexample && !this.result?.outcome.isReplayable);
  }

  /** @param {Partial<Workbench>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.dispatchEvent(new Event("change"));
  }

  /** Starts on another model. */
  async open() {
    this.run?.stop.abort();
    this.#turn++;
    this.#intended = [];
    this.set({ model: null, trace: [], cursor: -1, branches: [], choices: null, problems: [], watches: [] });
    this.set({ run: null, result: null, graph: null, notice: "" });
    await this.reload();
  }

  /** If the model's files have changed, keeps as much of the trace as is still a behaviour. */
  async reload() {
    const readTurn = ++this.#readTurn;
    const model = await this.#ask("read", {});
    if (!model || readTurn !== this.#readTurn || model.revision === this.model?.revision) return;
    const [intended, cursor] = [this.#intended, this.cursor === this.trace.length - 1 ? Infinity : this.cursor];
    this.set({ model, graph: null, spotlight: null, preview: null, problems: [] });
    const trace = await this.#look([], keysOf(intended), true);
    if (!trace) return;
    this.#arrive({ trace, cursor: trace.length - 1, notice: whatWasKept(intended, trace) });
    if (cursor < this.cursor) await this.goTo(cursor);
  }

  /** @param {P.Step} step One of the choices. */
  async take(step) {
    if (this.choices) await this.#travel(this.choices.from, [step.key]);
  }

  /** @param {number} index */
  async goTo(index) {
    if (index < -1 || index >= this.trace.length || (index < 0 && this.isRecording)) return;
    this.set({ cursor: index, preview: null, spotlight: null });
    if (this.isRecording || !this.isTraceCurrent) return this.#arrive({ choices: null });
    if (await this.#look(this.trace.slice(0, index + 1), [])) this.#arrive({});
  }

  back() {
    return this.goTo(Math.max(this.cursor - 1, 0));
  }

  forward() {
    return this.goTo(this.cursor === this.trace.length - 1 && this.lasso ? this.lasso.to : this.cursor + 1);
  }

  /** Forgets the trace and its branches. */
  async restart() {
    const trace = await this.#look([], []);
    if (!trace) return;
    this.#intended = trace;
    this.#arrive({ trace, cursor: trace.length - 1, branches: [], notice: "" });
  }

  /** @param {P.State[]} branch */
  takeBranch(branch) {
    return this.#travel([], keysOf(branch), true);
  }

  /** @param {number} node Of the graph. */
  async visit(node) {
    const route = this.graph && routeTo(this.graph, keysOf(this.trace.slice(0, this.cursor + 1)), node);
    if (route) await this.#travel(this.trace.slice(0, route.kept), route.rest);
  }

  async showMoreMoves() {
    const { from, moves } = this.choices ?? { from: [], moves: [] };
    if (await this.#look(from, [], false, moves.length * 4)) this.set({});
  }

  /** @param {string} expression */
  watch(expression) {
    const others = this.watches.filter((watch) => watch.expression !== expression);
    this.#arrive({ watches: [...others, { expression, readings: [], of: null }] });
  }

  /** @param {string} expression */
  unwatch(expression) {
    this.set({ watches: this.watches.filter((watch) => watch.expression !== expression) });
  }

  /** @param {"source" | "graph"} view */
  show(view) {
    this.#arrive({ view, preview: null });
  }

  async check() {
    if (!this.backend || this.run) return;
    const stop = new AbortController();
    this.set({ run: { counts: NO_COUNTS, stop } });
    const isOwn = () => this.run?.stop === stop;
    await this.reload();
    const [revision, start] = [this.model?.revision ?? "", performance.now()];
    const outcome = await this.backend
      .check((counts) => isOwn() && this.set({ run: { counts, stop } }), stop.signal)
      .then((outcome) => outcome ?? unfinished(this.run?.counts, "it was stopped."))
      .catch((error) => unfinished(this.run?.counts, error.message));
    if (!isOwn()) return;
    this.set({ run: null, result: { outcome, revision, seconds: (performance.now() - start) / 1000 } });
    await this.openCounterexample();
  }

  async openCounterexample() {
    const trace = this.result?.outcome.trace;
    if (!trace?.length || !this.isResultCurrent) return;
    this.#turn++;
    this.#traceRevision = this.model?.revision ?? "";
    this.#adopt(trace);
    await this.goTo(trace.length - 1);
  }

  /**
   * @param {P.State[]} known
   * @param {P.StepKey[]} rest
   */
  async #travel(known, rest, edited = false) {
    const states = await this.#look(known, rest, edited);
    if (!states) return;
    const isOnTrace = !edited && sharedLength(states, this.trace) === states.length;
    if (!isOnTrace) this.#adopt(states);
    const isShort = states.length < known.length + rest.length;
    const notice = isShort ? "That step is not possible any more." : "";
    this.#arrive({ cursor: states.length - 1, preview: null, spotlight: null, notice });
  }

  /** @param {P.State[]} trace Takes the place of the present one, which is kept as a branch. */
  #adopt(trace) {
    const branches = [this.trace, ...this.branches].filter((branch) => sharedLength(branch, trace) < branch.length);
    Object.assign(this, { trace, branches, notice: "" });
    this.#intended = trace;
  }

  /**
   * Follows a path, and notes the choices at its end. Gives its states, unless it failed or a later move was made.
   * @param {P.State[]} start
   * @param {P.StepKey[]} rest
   * @returns {Promise<P.State[] | null>}
   */
  async #look(start, rest, edited = false, most = FEW_MOVES) {
    const [turn, revision] = [++this.#turn, this.model?.revision ?? ""];
    const known = this.isTraceCurrent ? start : [];
    const path = [...keysOf(start), ...rest];
    const reply = await this.#ask("look", { path, known: known.length, most, edited });
    if (!reply || turn !== this.#turn) return null;
    if (!reply.answer) {
      this.set({ choices: null, problems: reply.problems });
      return null;
    }
    const { reached, states, choices } = reply.answer;
    const from = [...known.slice(0, reached), ...states];
    const hasOneStart = !reached && (edited || !path.length) && choices?.moves.length === 1;
    if (choices && hasOneStart) return this.#look([], keysOf(choices.moves));
    this.#traceRevision = revision;
    Object.assign(this, { choices: choices && { ...choices, from }, problems: reply.problems });
    return from;
  }

  /** Shows a change, and then brings up to date what follows the trace. @param {Partial<Workbench>} changes */
  #arrive(changes) {
    this.set(changes);
    for (const watch of this.watches) {
      if (watch.of !== this.trace) this.#read(watch.expression);
    }
    if (this.view === "graph" && !this.graph?.isWhole) this.#draw();
  }

  /** @param {string} expression */
  async #read(expression) {
    const of = this.trace;
    const reply = await this.#ask("watch", { path: keysOf(of), expression });
    if (!reply || of !== this.trace) return;
    const failure = { error: reply.problems[0]?.message ?? "it cannot be evaluated" };
    const readings = reply.answer ?? Array(Math.max(of.length, 1)).fill(failure);
    this.set({ watches: this.watches.map((it) => (it.expression === expression ? { expression, readings, of } : it)) });
  }

  async #draw() {
    const { model, trace, cursor } = this;
    const reply = await this.#ask("graph", { path: keysOf(trace.slice(0, cursor + 1)), tryWhole: !this.graph });
    if (reply && model === this.model && trace === this.trace && cursor === this.cursor) {
      this.set({ graph: reply.answer });
    }
  }

  /**
   * @template {keyof P.Questions} K
   * @param {K} ask
   * @param {P.Questions[K]["request"]} request
   */
  async #ask(ask, request) {
    try {
      const answer = await this.backend?.ask(ask, request);
      if (this.trouble) this.set({ trouble: "" });
      return answer;
    } catch (error) {
      this.set({ trouble: error instanceof Error ? error.message : String(error) });
      return undefined;
    }
  }
}

/**
 * @param {P.State[]} before
 * @param {P.State[]} after
 */
function whatWasKept(before, after) {
  if (before.length < 2) return "";
  if (!after.length) return "Reloaded. The trace's first state is no longer an initial state.";
  if (after.length < before.length) {
    const kept = after.length;
    return `Reloaded. ${title(before[kept])} no longer follows state ${kept}, so the trace ends there.`;
  }
  const same = sharedLength(before, after);
  const values = same < before.length ? `, with other values from state ${same + 1} on` : "";
  return `Reloaded. The trace keeps its ${counted(after.length, "state")}${values}.`;
}

/**
 * @param {P.Counts | undefined} counts
 * @param {string} reason
 * @returns {P.Outcome}
 */
function unfinished(counts, reason) {
  const nothing = { failure: null, checked: null, findings: [], diagnostics: [], trace: [], lasso: null };
  return { ...nothing, verdict: "incomplete", caveats: [reason], counts: counts ?? NO_COUNTS, isReplayable: false };
}
