---- MODULE FoldsTheorems_proofs ----
EXTENDS Folds, FiniteSets, TLAPS, FoldsTheorems
LOCAL INSTANCE FiniteSetTheorems
LOCAL INSTANCE FunctionTheorems
LOCAL INSTANCE WellFoundedInduction
====
