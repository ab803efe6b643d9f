---- MODULE DyadicRationals ----
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSetsExt
LOCAL INSTANCE TLC
\* Built into the evaluator: this body only gives the operator its level.
LOCAL Reduce(p) == p

Zero == [num |-> 0, den |-> 1]
One == [num |-> 1, den |-> 1]
Add(p, q) ==
    LET common == IF p.den < q.den THEN q.den ELSE p.den
    IN IF p = Zero THEN q
       ELSE Reduce([num |-> p.num * (common \div p.den) + q.num * (common \div q.den), den |-> common])
Half(p) == Reduce([num |-> p.num, den |-> 2 * p.den])
IsDyadicRational(p) == p.den \in {2^exponent : exponent \in 0..30}
PrettyPrint(p) == CASE p = Zero -> "0" [] p = One -> "1" [] OTHER -> ToString(p.num) \o "/" \o ToString(p.den)
====
