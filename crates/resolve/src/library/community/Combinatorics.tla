---- MODULE Combinatorics ----
EXTENDS Naturals
\* Built into the evaluator: this body only gives the operator its level.
choose(n, k) == n + k

factorial[n \in Nat] == IF n > 1 THEN factorial[n - 1] * n ELSE 1
====
