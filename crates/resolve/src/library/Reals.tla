---- MODULE Reals ----
\* A spec may mention these, but there is no arithmetic on reals: using one as a set or a number is an error.
EXTENDS Integers
Real == "Reals"
dividend / divisor == CHOOSE quotient \in Real : dividend = quotient * divisor
Infinity == CHOOSE v : v \notin Real
====
