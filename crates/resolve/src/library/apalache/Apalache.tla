---- MODULE Apalache ----
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
\* Built into the evaluator: these bodies only give each operator its level.
ApaFoldSet(op(_, _), base, S) == op(base, S)
ApaFoldSeqLeft(op(_, _), base, s) == op(base, s)

\* Hints to a symbolic checker.
variable := value == variable = value
Skolem(formula) == formula
Expand(S) == S
ConstCardinality(formula) == formula
Gen(bound) == {}
Guess(S) == CHOOSE element \in S : TRUE

SetAsFun(pairs) == [key \in {pair[1] : pair \in pairs} |-> (CHOOSE pair \in pairs : pair[1] = key)[2]]
MkSeq(length, Item(_)) == [i \in 1..length |-> Item(i)]
FunAsSeq(f, length, capacity) == SubSeq([i \in 1..capacity |-> f[i]], 1, length)
Repeat(op(_, _), times, base) == ApaFoldSet(op, base, 1..times)
====
