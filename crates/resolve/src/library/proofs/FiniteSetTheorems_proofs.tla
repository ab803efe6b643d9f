---- MODULE FiniteSetTheorems_proofs ----
EXTENDS FiniteSets, Sequences, FunctionTheorems, WellFoundedInduction, TLAPS, FiniteSetTheorems
\* Only the names, so that proofs can cite them.
THEOREM TwoExpLemma == TRUE
====
