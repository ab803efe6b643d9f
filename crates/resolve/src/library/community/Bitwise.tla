---- MODULE Bitwise ----
LOCAL INSTANCE Integers
\* Built into the evaluator: these bodies only give each operator its level.
\* The unused parameters are those that a user's copy of this module has.
LOCAL And(a, b, unused, ignored) == a + b
LOCAL Or(a, b, unused, ignored) == a + b
LOCAL Xor(a, b, unused, ignored) == a + b
Not(a) == a
shiftR(a, places) == a + places

a & b == And(a, b, 0, 0)
a | b == Or(a, b, 0, 0)
a ^^ b == Xor(a, b, 0, 0)
====
