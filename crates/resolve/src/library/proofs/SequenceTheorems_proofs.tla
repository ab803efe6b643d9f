---- MODULE SequenceTheorems_proofs ----
EXTENDS Sequences, Functions, SequenceTheorems
LOCAL INSTANCE NaturalsInduction
LOCAL INSTANCE TLAPS
====
