---- MODULE FiniteSetsExt ----
EXTENDS Integers, FiniteSets, Folds, Functions
\* Built into the evaluator: these bodies only give each operator its level.
FoldSet(op(_, _), base, S) == op(S, base)
SumSet(S) == CHOOSE v : S
MapThenSumSet(op(_), S) == op(S)
Quantify(S, Test(_)) == Test(S)
kSubset(k, S) == CHOOSE v : k = S
Max(S) == CHOOSE v : S
Min(S) == CHOOSE v : S

ProductSet(S) == FoldSet(LAMBDA factor, product : factor * product, 1, S)
ReduceSet(op(_, _), S, base) == FoldSet(op, base, S)
FlattenSet(sets) == UNION sets
SymDiff(S, T) == (S \ T) \cup (T \ S)
Choices(sets) ==
    FoldSet(LAMBDA S, partial : {chosen \cup {element} : chosen \in partial, element \in S}, {{}}, sets)
ChooseUnique(S, Test(_)) == LET passing == {element \in S : Test(element)} IN CHOOSE only \in passing : passing = {only}
====
