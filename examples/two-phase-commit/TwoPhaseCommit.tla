--------------------------- MODULE TwoPhaseCommit ---------------------------
(* A transaction spans several shards of a database, and must take effect  *)
(* on all of them or on none. First each shard votes; a yes is a promise   *)
(* to wait for the decision. Then a coordinator decides, and may choose to *)
(* commit only if it has heard a yes from every shard.                     *)

CONSTANT Shards

VARIABLES
    shard,     \* How far each shard has come.
    promised,  \* The shards that have sent a yes.
    heard,     \* Those whose yes has reached the coordinator.
    decision   \* The coordinator's; each shard learns it in its own time.

vars == <<shard, promised, heard, decision>>

Outcomes == {"committed", "aborted"}

TypeOK ==
    /\ shard \in [Shards -> {"writing", "waiting"} \cup Outcomes]
    /\ promised \subseteq Shards
    /\ heard \subseteq promised
    /\ decision \in {"open"} \cup Outcomes

Init ==
    /\ shard = [s \in Shards |-> "writing"]
    /\ promised = {}
    /\ heard = {}
    /\ decision = "open"

Promise(s) ==
    /\ shard[s] = "writing"
    /\ shard' = [shard EXCEPT ![s] = "waiting"]
    /\ promised' = promised \cup {s}
    /\ UNCHANGED <<heard, decision>>

\* Until it has promised, a shard may abort without asking anyone.
GiveUp(s) ==
    /\ shard[s] = "writing"
    /\ shard' = [shard EXCEPT ![s] = "aborted"]
    /\ UNCHANGED <<promised, heard, decision>>

Hear(s) ==
    /\ decision = "open"
    /\ s \in promised \ heard
    /\ heard' = heard \cup {s}
    /\ UNCHANGED <<shard, promised, decision>>

\* The coordinator may abort at any time, which stands for a timeout.
Decide(outcome) ==
    /\ decision = "open"
    /\ outcome = "committed" => heard = Shards
    /\ decision' = outcome
    /\ UNCHANGED <<shard, promised, heard>>

Learn(s) ==
    /\ shard[s] = "waiting"
    /\ decision \in Outcomes
    /\ shard' = [shard EXCEPT ![s] = decision]
    /\ UNCHANGED <<promised, heard, decision>>

\* Stopping anywhere else is reported as a deadlock.
Over ==
    /\ \A s \in Shards : shard[s] = decision
    /\ UNCHANGED vars

Next ==
    \/ \E s \in Shards : Promise(s) \/ GiveUp(s) \/ Hear(s) \/ Learn(s)
    \/ \E outcome \in Outcomes : Decide(outcome)
    \/ Over

Spec == Init /\ [][Next]_vars

AllOrNothing == ~(Outcomes \subseteq {shard[s] : s \in Shards})

OutcomesAreFinal ==
    [][\A s \in Shards : shard[s] \in Outcomes => shard'[s] = shard[s]]_vars
=============================================================================
