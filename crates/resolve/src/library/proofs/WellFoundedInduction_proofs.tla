---- MODULE WellFoundedInduction_proofs ----
EXTENDS NaturalsInduction, TLAPS, WellFoundedInduction
====
