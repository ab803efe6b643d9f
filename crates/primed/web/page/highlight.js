// Colours TLA+, PlusCal and configurations. It only guesses at tokens: the engine's parser is the judge of a text.

/** @typedef {{start: number, end: number, kind: string}} Stretch */
/** @typedef {{start: number, text: string, tokens: Stretch[]}} Line A token's offsets count from its line's start. */

/** @param {string} list */
const words = (list) => new Set(list.split(/\s+/));

const TLA = words(`MODULE EXTENDS CONSTANT CONSTANTS VARIABLE VARIABLES ASSUME ASSUMPTION AXIOM THEOREM LEMMA INSTANCE
  WITH LOCAL RECURSIVE LET IN IF THEN ELSE CASE OTHER CHOOSE LAMBDA EXCEPT UNCHANGED ENABLED DOMAIN SUBSET UNION
  PROOF BY DEF OBVIOUS OMITTED QED PROVE NEW WF_ SF_`);
const PLUSCAL = words(`algorithm fair variable variables define macro procedure process begin end do while if then else
  elsif either or with await when print assert skip call return goto`);
const CONFIGURATION = words(`CONSTANT CONSTANTS INIT NEXT SPECIFICATION INVARIANT INVARIANTS PROPERTY PROPERTIES
  CONSTRAINT CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW ALIAS CHECK_DEADLOCK POSTCONDITION`);
const LITERALS = words("TRUE FALSE BOOLEAN STRING");

const TOKEN = /\(\*|\*\)|\\\*.*|"(?:[^"\\\r\n]|\\.)*"?|-{4,}|={4,}|\/\\|\\\/|\\[a-zA-Z]+|[WS]F_|\w+|\[\]|<>|[^\w\s]/g;
const OPERATOR = /^[/\\=#<>~|+\-*'@:%^∧∨¬∈∀∃≜□◇]|^\[\]/;
const DEFINED = /(?:\([^()\n]*\)|\[[^[\]\n]*\])?[ \t]*(?:==(?!=)|≜)/y;
const ALGORITHM = /--(?:fair\s+)?algorithm\b/;

/**
 * @param {string} name
 * @param {string} text
 * @returns {Line[]}
 */
export function highlightedLines(name, text) {
  const tokens = tokenise(text, name.endsWith(".cfg") ? [CONFIGURATION] : [TLA]);
  let next = 0;
  return [...text.matchAll(/(?<=^|\n|\r(?!\n))[^\r\n]*/g)].map(({ 0: line, index: start }) => {
    while (tokens[next]?.end <= start) next++;
    let last = next;
    while (tokens[last]?.start < start + line.length) last++;
    const own = tokens.slice(next, last).map((it) => ({ ...it, start: it.start - start, end: it.end - start }));
    return { start, text: line, tokens: own };
  });
}

/**
 * @param {string} text
 * @param {Set<string>[]} keywords
 * @returns {Stretch[]}
 */
function tokenise(text, keywords, from = 0, to = text.length) {
  const [tokens, pattern] = [/** @type {Stretch[]} */ ([]), new RegExp(TOKEN)];
  pattern.lastIndex = from;
  for (let match = pattern.exec(text); match && match.index < to; match = pattern.exec(text)) {
    const start = match.index;
    if (match[0] === "(*") {
      pattern.lastIndex = commentEnd(text, start);
      tokens.push(...comment(text, start, pattern.lastIndex, keywords));
    } else {
      DEFINED.lastIndex = pattern.lastIndex;
      const kind = kindOf(match[0], keywords) ?? (/^\w/.test(match[0]) && DEFINED.test(text) && "definition");
      if (kind) tokens.push({ start, end: pattern.lastIndex, kind });
    }
  }
  return tokens;
}

/**
 * A comment may hold an algorithm.
 * @param {string} text
 * @param {number} start
 * @param {number} end
 * @param {Set<string>[]} keywords
 */
function comment(text, start, end, keywords) {
  const offset = keywords.includes(PLUSCAL) ? -1 : text.slice(start, end).search(ALGORITHM);
  if (offset < 0) return [{ start, end, kind: "comment" }];
  const close = text.startsWith("*)", end - 2) ? end - 2 : end;
  return [
    { start, end: start + offset, kind: "comment" },
    ...tokenise(text, [TLA, PLUSCAL], start + offset, close),
    { start: close, end, kind: "comment" },
  ];
}

/**
 * @param {string} text
 * @param {number} start
 */
function commentEnd(text, start) {
  const brackets = /\(\*|\*\)/g;
  brackets.lastIndex = start;
  let depth = 0;
  for (let match = brackets.exec(text); match; match = brackets.exec(text)) {
    depth += match[0] === "(*" ? 1 : -1;
    if (depth === 0) return brackets.lastIndex;
  }
  return text.length;
}

/**
 * @param {string} token
 * @param {Set<string>[]} keywords
 */
function kindOf(token, keywords) {
  if (/^(\\\*|----|====)/.test(token)) return "comment";
  if (token.startsWith('"')) return "string";
  if (/^\d+$/.test(token) || LITERALS.has(token)) return "literal";
  if (keywords.some((set) => set.has(token))) return "keyword";
  return OPERATOR.test(token) ? "operator" : null;
}
