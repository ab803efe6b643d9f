---- MODULE Bags ----
\* All but SubBag are built into the evaluator: their bodies only give each operator its level.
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
SubBag(B) ==
    LET over[elements \in SUBSET DOMAIN B] ==
            IF elements = {} THEN {<<>>}
            ELSE LET first == CHOOSE e \in elements : TRUE
                     others == over[elements \ {first}]
                 IN others \cup {(first :> copies) @@ bag : copies \in 1..B[first], bag \in others}
    IN over[DOMAIN B]
BagOfAll(F(_), B) == CHOOSE v : F(B)
BagCardinality(B) == CHOOSE v : B
CopiesIn(e, B) == CHOOSE v : e = B
====
