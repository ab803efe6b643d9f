-------------------------------- MODULE Pool --------------------------------
(* Clients borrow connections from a pool. A client may crash and restart, *)
(* and then forgets a connection that it held. No invariant fails, and     *)
(* nothing deadlocks, but the pool can run dry for good.                   *)
(* docs/questions.md asks this spec three questions.                       *)
EXTENDS Naturals, FiniteSets

CONSTANTS Clients, Size

VARIABLES
    free,    \* How many connections are in the pool.
    holders  \* The clients that have one.

Init == free = Size /\ holders = {}

Borrow(c) ==
    /\ c \notin holders
    /\ free > 0
    /\ free' = free - 1
    /\ holders' = holders \cup {c}

Return(c) ==
    /\ c \in holders
    /\ free' = free + 1
    /\ holders' = holders \ {c}

Crash(c) ==
    /\ holders' = holders \ {c}
    /\ UNCHANGED free

Next == \E c \in Clients : Borrow(c) \/ Return(c) \/ Crash(c)

TypeOK == free \in 0..Size /\ holders \in SUBSET Clients

\* TypeOK is true, but not inductive. This is both.
Accounted == TypeOK /\ free + Cardinality(holders) <= Size
=============================================================================
