---- MODULE FunctionTheorems_proofs ----
EXTENDS Functions, Integers, NaturalsInduction, WellFoundedInduction, FiniteSetTheorems, FoldsTheorems, TLAPS,
    FunctionTheorems
\* Only the names, so that proofs can cite them.
THEOREM IntegersAC == TRUE
====
