---- MODULE WellFoundedInduction ----
EXTENDS NaturalsInduction
OpToRel(Before(_, _), S) == {<<a, b>> \in S \X S : Before(a, b)}
SetLessThan(b, R, S) == {a \in S : <<a, b>> \in R}
IsTransitivelyClosedOn(R, S) == \A a, b, c \in S : {<<a, b>>, <<b, c>>} \subseteq R => <<a, c>> \in R
IsWellFoundedOn(R, S) == \A chain \in [Nat -> S] : \E k \in Nat : <<chain[k + 1], chain[k]>> \notin R
WFDefOn(R, S, Step(_, _)) ==
    \A f, g : \A b \in S : Step(f, b) # Step(g, b) => \E a \in SetLessThan(b, R, S) : f[a] # g[a]
WFInductiveDefines(f, S, Step(_, _)) == f = [a \in S |-> Step(f, a)]
OpDefinesFcn(f, S, Step(_, _)) == f = CHOOSE g : WFInductiveDefines(g, S, Step)
WFInductiveUnique(S, Step(_, _)) == ~\E f, g : f # g /\ WFInductiveDefines(f, S, Step) /\ WFInductiveDefines(g, S, Step)
TransitiveClosureOn(R, S) ==
    LET closed == {T \in SUBSET (S \X S) : R \cap (S \X S) \subseteq T /\ IsTransitivelyClosedOn(T, S)}
    IN {pair \in S \X S : \A T \in closed : pair \in T}
PreImage(Image(_), S, R) == OpToRel(LAMBDA a, b : <<Image(a), Image(b)>> \in R, S)
LexPairOrdering(R, Q, S, T) ==
    OpToRel(LAMBDA a, b : <<a[1], b[1]>> \in R \/ (a[1] = b[1] /\ <<a[2], b[2]>> \in Q), S \X T)
LexProductOrdering(R, S, length) ==
    OpToRel(LAMBDA a, b : \E k \in 1..length : <<a[k], b[k]>> \in R /\ \A i \in 1..k - 1 : a[i] = b[i], [1..length -> S])
\* Only the names, so that proofs can cite them.
THEOREM EmptyIsWellFounded == TRUE
THEOREM IsWellFoundedOnSubset == TRUE
THEOREM IsWellFoundedOnSubrelation == TRUE
THEOREM WFMin == TRUE
THEOREM MinWF == TRUE
THEOREM WellFoundedIsIrreflexive == TRUE
THEOREM WellFoundedIsAsymmetric == TRUE
THEOREM WFSetLessThanIrreflexive == TRUE
THEOREM SetLessTransitive == TRUE
THEOREM WFInduction == TRUE
THEOREM WFDefOnUnique == TRUE
THEOREM WFInductiveDefLemma == TRUE
THEOREM TransitiveClosureThm == TRUE
THEOREM TransitiveClosureMinimal == TRUE
THEOREM TCTCTC == TRUE
THEOREM TCRTC == TRUE
THEOREM RTCTC == TRUE
THEOREM TransitiveClosureChopLast == TRUE
THEOREM TransitiveClosureWF == TRUE
THEOREM WFInductiveDef == TRUE
THEOREM WFInductiveDefType == TRUE
THEOREM NatLessThanWellFounded == TRUE
THEOREM PreImageWellFounded == TRUE
THEOREM WFLexPairOrdering == TRUE
THEOREM WFLexProductOrdering == TRUE
====
