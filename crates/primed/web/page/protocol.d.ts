// What the page asks of the engine, and what it is told. The other side is src/run/explorer.

export type Value =
  | boolean
  | number
  | string
  | Value[]
  | { "#model": string }
  | { "#unserializable": string }
  | { "#set": Value[] }
  | { "#map": [Value, Value][] }
  | { [field: string]: Value };

export type Variables = [name: string, value: Value][];

/** Offsets are in UTF-16 units. */
export type Place = { file: string; start: number; end: number };

export type Problem = {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  place: Place | null;
  related: { message: string; place: Place | null }[];
};

export type SourceFile = { name: string; text: string };

/** The spec is the first file. The revision changes whenever anything else does. */
export type Model = { name: string; files: SourceFile[]; problems: Problem[]; revision: string };

/** Names a step by its content, so that it can be found again after an edit. */
export type StepKey = { action: string; state: string };

/** A step that is not admitted leaves the model's constraints. */
export type Step = { key: StepKey; name: string; arguments: string[]; place: Place | null; isAdmitted: boolean };

export type Invariant = { name: string; failure: Problem | null };
export type State = Step & { variables: Variables; alias?: Variables; invariants: Invariant[] };
export type Move = Step & { changes: string[] };
export type Guard = { actions: string[]; reason: string; facts: string[]; place: Place | null };

export type Choices = {
  moves: Move[];
  omitted: number;
  /** Whether there are more steps than the engine counts. */
  isCut: boolean;
  blocked: { guards: Guard[]; unexamined: number };
};

/** `states` leaves out those that were known. There are no choices if the steps cannot be evaluated. */
export type Look = { reached: number; states: State[]; choices: Choices | null };

export type Reading = { value: Value } | { error: string };

export type GraphNode = {
  state: string;
  variables: Variables;
  isInitial: boolean;
  isComplete: boolean;
  isViolation: boolean;
};
export type GraphEdge = { from: number; to: number; step: Step };
export type Graph = { isWhole: boolean; nodes: GraphNode[]; edges: GraphEdge[] };

export type Counts = { generated: number; distinct: number; queued: number; depth: number };

/** Without an action, the last state stutters. */
export type Lasso = { to: number; action: string | null };

export type Checked = {
  invariants: string[];
  properties: string[];
  postconditions: string[];
  deadlock: boolean;
  assumptions: number;
};

export type Outcome = {
  verdict: "pass" | "findings" | "violation" | "error" | "incomplete";
  failure: { message: string; violated: string[] } | null;
  caveats: string[];
  checked: Checked | null;
  counts: Counts;
  findings: Problem[];
  diagnostics: Problem[];
  trace: State[];
  isReplayable: boolean;
  lasso: Lasso | null;
  coverage?: { name: string; steps: number; states: number }[];
  printed?: string[];
};

export type Reply<T> = { answer: T | null; problems: Problem[] };

export type Questions = {
  read: { request: Record<string, never>; answer: Model };
  look: { request: { path: StepKey[]; known: number; most: number; edited: boolean }; answer: Reply<Look> };
  watch: { request: { path: StepKey[]; expression: string }; answer: Reply<Reading[]> };
  graph: { request: { path: StepKey[]; tryWhole: boolean }; answer: Reply<Graph> };
};

/** The engine, wherever it runs. */
export type Backend = {
  ask<K extends keyof Questions>(ask: K, request: Questions[K]["request"]): Promise<Questions[K]["answer"]>;
  /** Gives null if it was stopped before it could report. */
  check(onProgress: (counts: Counts) => void, stop: AbortSignal): Promise<Outcome | null>;
};

/** The texts of a model that is edited in the page. They may be ahead of the model that was last read. */
export type Editor = { files: SourceFile[]; change(index: number, text: string): void; addModule(): void };
