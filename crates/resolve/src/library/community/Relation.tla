---- MODULE Relation ----
\* A relation R on S is a function from S \X S to BOOLEAN.
EXTENDS Naturals, FiniteSets
\* Built into the evaluator: this body only gives the operator its level.
TransitiveClosure(R, S) == R[S]

LOCAL Tabulated(op(_, _), S) == [a, b \in S |-> op(a, b)]
IsReflexive(R, S) == \A a \in S : R[a, a]
IsIrreflexive(R, S) == ~\E a \in S : R[a, a]
IsSymmetric(R, S) == \A a, b \in S : R[a, b] => R[b, a]
IsAntiSymmetric(R, S) == ~\E a, b \in S : R[a, b] /\ R[b, a] /\ a # b
IsAsymmetric(R, S) == ~\E a, b \in S : R[a, b] /\ R[b, a]
IsTransitive(R, S) == \A a, b \in S : R[a, b] => \A c \in S : R[b, c] => R[a, c]
IsStrictlyPartiallyOrdered(R, S) == IsAsymmetric(R, S) /\ IsTransitive(R, S)
IsPartiallyOrdered(R, S) == IsReflexive(R, S) /\ IsAntiSymmetric(R, S) /\ IsTransitive(R, S)
LOCAL RelatesAll(R, S) == ~\E a, b \in S : a # b /\ ~R[a, b] /\ ~R[b, a]
IsStrictlyTotallyOrdered(R, S) == IsStrictlyPartiallyOrdered(R, S) /\ RelatesAll(R, S)
IsTotallyOrdered(R, S) == IsPartiallyOrdered(R, S) /\ RelatesAll(R, S)
ReflexiveTransitiveClosure(R, S) == LET closure == TransitiveClosure(R, S) IN [a, b \in S |-> a = b \/ closure[a, b]]
IsConnected(R, S) == LET closure == TransitiveClosure(R, S) IN ~\E a, b \in S : a # b /\ ~closure[a, b]

IsReflexiveUnder(op(_, _), S) == IsReflexive(Tabulated(op, S), S)
IsIrreflexiveUnder(op(_, _), S) == IsIrreflexive(Tabulated(op, S), S)
IsSymmetricUnder(op(_, _), S) == IsSymmetric(Tabulated(op, S), S)
IsAntiSymmetricUnder(op(_, _), S) == IsAntiSymmetric(Tabulated(op, S), S)
IsAsymmetricUnder(op(_, _), S) == IsAsymmetric(Tabulated(op, S), S)
IsTransitiveUnder(op(_, _), S) == IsTransitive(Tabulated(op, S), S)
IsStrictlyPartiallyOrderedUnder(op(_, _), S) == IsStrictlyPartiallyOrdered(Tabulated(op, S), S)
IsPartiallyOrderedUnder(op(_, _), S) == IsPartiallyOrdered(Tabulated(op, S), S)
IsStrictlyTotallyOrderedUnder(op(_, _), S) == IsStrictlyTotallyOrdered(Tabulated(op, S), S)
IsTotallyOrderedUnder(op(_, _), S) == IsTotallyOrdered(Tabulated(op, S), S)
====
