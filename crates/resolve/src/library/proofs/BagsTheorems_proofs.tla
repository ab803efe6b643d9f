---- MODULE BagsTheorems_proofs ----
EXTENDS TLC, Bags, FiniteSetTheorems, SequenceTheorems, BagsTheorems
LOCAL INSTANCE Naturals
\* Only the names, so that proofs can cite them.
THEOREM BagEquality == TRUE
====
