---- MODULE BagsExt ----
LOCAL INSTANCE Bags
LOCAL INSTANCE Integers
LOCAL INSTANCE Folds
\* Built into the evaluator: this body only gives the operator its level.
FoldBag(op(_, _), base, B) == op(base, B)

BagAdd(B, e) == IF e \in DOMAIN B THEN [B EXCEPT ![e] = @ + 1] ELSE B (+) SetToBag({e})
BagRemoveAll(B, e) == [other \in DOMAIN B \ {e} |-> B[other]]
BagRemove(B, e) == CASE e \notin DOMAIN B -> B [] B[e] = 1 -> BagRemoveAll(B, e) [] OTHER -> [B EXCEPT ![e] = @ - 1]
\* As in TLC, each element's copies are folded from `base` on their own, and `choose` is not used.
MapThenFoldBag(op(_, _), base, f(_), choose(_), B) ==
    LET RECURSIVE Repeated(_, _)
        Repeated(e, copies) == op(CASE copies = 1 -> base [] copies > 1 -> Repeated(e, copies - 1), f(e))
    IN MapThenFoldSet(op, base, LAMBDA e : Repeated(e, B[e]), LAMBDA rest : CHOOSE e \in rest : TRUE, DOMAIN B)
SumBag(B) == FoldBag(+, 0, B)
ProductBag(B) == FoldBag(LAMBDA product, factor : product * factor, 1, B)
====
