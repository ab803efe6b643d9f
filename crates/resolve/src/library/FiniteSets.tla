---- MODULE FiniteSets ----
\* All built into the evaluator: these bodies only give each operator its level.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
IsFiniteSet(S) == CHOOSE v : S
Cardinality(S) == CHOOSE v : S
====
