----------------------------- MODULE TicketLock -----------------------------
(* A mutex that works like the queue at a deli counter. A thread draws a   *)
(* numbered ticket with one atomic increment, and spins until its number   *)
(* is served. Both counters wrap around, as machine integers do.           *)
(*                                                                         *)
(* Set Modulus below the number of threads to see two of them get in.      *)
EXTENDS Naturals, FiniteSets

CONSTANTS Threads, Modulus

VARIABLES
    dispenser,  \* The number on the next ticket.
    serving,    \* The number whose turn it is.
    ticket,     \* The number that each thread drew last.
    phase

vars == <<dispenser, serving, ticket, phase>>

Init ==
    /\ dispenser = 0
    /\ serving = 0
    /\ ticket = [t \in Threads |-> 0]
    /\ phase = [t \in Threads |-> "outside"]

Move(t, from, to) == phase[t] = from /\ phase' = [phase EXCEPT ![t] = to]

Draw(t) ==
    /\ Move(t, "outside", "spinning")
    /\ ticket' = [ticket EXCEPT ![t] = dispenser]
    /\ dispenser' = (dispenser + 1) % Modulus
    /\ UNCHANGED serving

Acquire(t) ==
    /\ ticket[t] = serving
    /\ Move(t, "spinning", "inside")
    /\ UNCHANGED <<dispenser, serving, ticket>>

Release(t) ==
    /\ Move(t, "inside", "outside")
    /\ serving' = (serving + 1) % Modulus
    /\ UNCHANGED <<dispenser, ticket>>

Next == \E t \in Threads : Draw(t) \/ Acquire(t) \/ Release(t)

Spec == Init /\ [][Next]_vars

MutualExclusion == Cardinality({t \in Threads : phase[t] = "inside"}) <= 1
=============================================================================
