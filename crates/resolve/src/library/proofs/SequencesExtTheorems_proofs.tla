---- MODULE SequencesExtTheorems_proofs ----
EXTENDS Sequences, SequencesExt, FiniteSetsExt, Functions, Integers, SequenceTheorems, NaturalsInduction,
    WellFoundedInduction, FiniteSetTheorems, FiniteSetsExtTheorems, FoldsTheorems, TLAPS, SequencesExtTheorems
====
