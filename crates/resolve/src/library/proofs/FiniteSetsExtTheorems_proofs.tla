---- MODULE FiniteSetsExtTheorems_proofs ----
EXTENDS FiniteSetsExt, Integers, FiniteSets, FiniteSetTheorems, FoldsTheorems, TLAPS, FiniteSetsExtTheorems
====
