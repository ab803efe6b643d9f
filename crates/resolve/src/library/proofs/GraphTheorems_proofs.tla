---- MODULE GraphTheorems_proofs ----
EXTENDS Graphs, Integers, FunctionTheorems, FiniteSetTheorems, SequencesExtTheorems, FiniteSetsExt,
    FiniteSetsExtTheorems, TLAPS, GraphTheorems
====
