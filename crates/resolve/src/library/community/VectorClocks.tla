---- MODULE VectorClocks ----
EXTENDS Naturals, Sequences, Functions
\* Built into the evaluator: this body only gives the operator its level.
CausalOrder(log, Clock(_), Node(_), Nodes(_)) == <<Clock(log), Node(log), Nodes(log)>>

\* Each entry has seen more of some node than each entry before it.
IsCausalOrder(log, Clock(_)) ==
    LET Time(i, node) == IF node \in DOMAIN Clock(log[i]) THEN Clock(log[i])[node] ELSE 0
    IN \A later \in 2..Len(log) : \A earlier \in 1..later - 1 :
        \E node \in DOMAIN Clock(log[later]) : Time(earlier, node) < Time(later, node)
====
