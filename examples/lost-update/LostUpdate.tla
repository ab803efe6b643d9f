----------------------------- MODULE LostUpdate -----------------------------
(* A shopping list is open in two browser tabs. Each tab loads the list,   *)
(* adds an item to its own copy, and saves the whole copy back.            *)
(*                                                                         *)
(* If both load before either saves, the second save erases the first.     *)
(* LostUpdateFixed.tla repairs that.                                       *)

CONSTANT Tabs  \* Each tab adds one item, which is named after the tab.

VARIABLES
    stored,  \* The list on the server.
    copy,    \* Each tab's copy of it.
    phase    \* How far each tab has come.

vars == <<stored, copy, phase>>

Init ==
    /\ stored = {}
    /\ copy = [t \in Tabs |-> {}]
    /\ phase = [t \in Tabs |-> "blank"]

Load(t) ==
    /\ phase[t] = "blank"
    /\ copy' = [copy EXCEPT ![t] = stored]
    /\ phase' = [phase EXCEPT ![t] = "editing"]
    /\ UNCHANGED stored

Save(t) ==
    /\ phase[t] = "editing"
    /\ stored' = copy[t] \cup {t}
    /\ phase' = [phase EXCEPT ![t] = "saved"]
    /\ UNCHANGED copy

\* Without this step, the end of the story would be reported as a deadlock.
AllSaved ==
    /\ \A t \in Tabs : phase[t] = "saved"
    /\ UNCHANGED vars

Next == (\E t \in Tabs : Load(t) \/ Save(t)) \/ AllSaved

Spec == Init /\ [][Next]_vars

\* Once a tab has said "saved", its item is on the server.
NothingLost == \A t \in Tabs : phase[t] = "saved" => t \in stored
=============================================================================
