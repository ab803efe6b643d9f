---- MODULE NaturalsInduction_proofs ----
EXTENDS Integers, TLAPS, NaturalsInduction
====
