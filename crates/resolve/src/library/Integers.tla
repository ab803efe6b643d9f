---- MODULE Integers ----
\* All built into the evaluator: these bodies only give each operator its level.
EXTENDS Naturals
Int == CHOOSE v : TRUE
-. a == CHOOSE v : a
====
