---- MODULE NaturalsInduction ----
EXTENDS Integers
NatInductiveDefConclusion(f, first, Step(_, _)) == f = [k \in Nat |-> IF k = 0 THEN first ELSE Step(f[k - 1], k)]
NatInductiveDefHypothesis(f, first, Step(_, _)) == f = CHOOSE h : NatInductiveDefConclusion(h, first, Step)
FiniteNatInductiveDefConclusion(f, first, Step(_, _), low, high) ==
    f = [k \in low..high |-> IF k = low THEN first ELSE Step(f[k - 1], k)]
FiniteNatInductiveDefHypothesis(f, first, Step(_, _), low, high) ==
    f = CHOOSE h : FiniteNatInductiveDefConclusion(h, first, Step, low, high)
\* Only the names, so that proofs can cite them.
THEOREM NatInduction == TRUE
THEOREM DownwardNatInduction == TRUE
THEOREM GeneralNatInduction == TRUE
THEOREM SmallestNatural == TRUE
THEOREM RecursiveFcnOfNat == TRUE
THEOREM NatInductiveDef == TRUE
THEOREM RecursiveFcnOfNatType == TRUE
THEOREM NatInductiveDefType == TRUE
THEOREM RecursiveFcnOfNatUnique == TRUE
THEOREM NatInductiveUnique == TRUE
THEOREM FiniteNatInductiveDef == TRUE
THEOREM FiniteNatInductiveDefType == TRUE
THEOREM FiniteNatInductiveUnique == TRUE
====
