---- MODULE QuorumTheorems_proofs ----
EXTENDS Quorum, Integers, FiniteSetTheorems, FiniteSetsExtTheorems, QuorumTheorems
====
