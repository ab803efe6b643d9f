---- MODULE Naturals ----
\* All built into the evaluator: these bodies only give each operator its level.
Nat == CHOOSE v : TRUE
a + b == CHOOSE v : a = b
a - b == CHOOSE v : a = b
a * b == CHOOSE v : TRUE
a ^ b == CHOOSE v : a = b
a < b == CHOOSE v : a = b
a > b == CHOOSE v : a = b
a <= b == CHOOSE v : a = b
a >= b == CHOOSE v : a = b
a % b == CHOOSE v : a = b
a \div b == CHOOSE v : a = b
a .. b == CHOOSE v : a = b
====
