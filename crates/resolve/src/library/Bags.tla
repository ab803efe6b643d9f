---- MODULE Bags ----
\* All built into the evaluator: these bodies only give each operator its level.
EXTENDS TLC
LOCAL INSTANCE Naturals
IsABag(B) == CHOOSE v : B
BagToSet(B) == CHOOSE v : B
SetToBag(S) == CHOOSE v : S
BagIn(e, B) == CHOOSE v : e = B
EmptyBag == CHOOSE v : TRUE
A (+) B == CHOOSE v : A = B
A (-) B == CHOOSE v : A = B
BagUnion(S) == CHOOSE v : S
A \sqsubseteq B == CHOOSE v : A = B
SubBag(B) == CHOOSE v : B
BagOfAll(F(_), B) == CHOOSE v : F(B)
BagCardinality(B) == CHOOSE v : B
CopiesIn(e, B) == CHOOSE v : e = B
====
