---- MODULE Statistics ----
EXTENDS Naturals
\* Built into the evaluator: this body only gives the operator its level.
ChiSquare(expected, observed, significance) == TRUE
====
