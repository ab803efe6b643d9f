-------------------------- MODULE LostUpdateFixed --------------------------
(* LostUpdate.tla, repaired the way HTTP's ETag and If-Match do it: the    *)
(* list has a version, and the server refuses a save that is based on an   *)
(* old one. The refused tab loads the list again.                          *)
EXTENDS Naturals

CONSTANT Tabs  \* Each tab adds one item, which is named after the tab.

VARIABLES
    stored,  \* The list on the server, with its version.
    copy,    \* Each tab's copy of it.
    phase    \* How far each tab has come.

vars == <<stored, copy, phase>>

Init ==
    /\ stored = [items |-> {}, version |-> 0]
    /\ copy = [t \in Tabs |-> stored]
    /\ phase = [t \in Tabs |-> "blank"]

Load(t) ==
    /\ phase[t] = "blank"
    /\ copy' = [copy EXCEPT ![t] = stored]
    /\ phase' = [phase EXCEPT ![t] = "editing"]
    /\ UNCHANGED stored

IsCurrent(t) == copy[t].version = stored.version

\* The server compares and writes in one step. As two, the bug would be back.
Save(t) ==
    /\ phase[t] = "editing"
    /\ IsCurrent(t)
    /\ stored' = [items |-> copy[t].items \cup {t}, version |-> stored.version + 1]
    /\ phase' = [phase EXCEPT ![t] = "saved"]
    /\ UNCHANGED copy

Refuse(t) ==
    /\ phase[t] = "editing"
    /\ ~IsCurrent(t)
    /\ phase' = [phase EXCEPT ![t] = "blank"]
    /\ UNCHANGED <<stored, copy>>

\* Without this step, the end of the story would be reported as a deadlock.
AllSaved ==
    /\ \A t \in Tabs : phase[t] = "saved"
    /\ UNCHANGED vars

Next == (\E t \in Tabs : Load(t) \/ Save(t) \/ Refuse(t)) \/ AllSaved

Spec == Init /\ [][Next]_vars

\* Once a tab has said "saved", its item is on the server.
NothingLost == \A t \in Tabs : phase[t] = "saved" => t \in stored.items
=============================================================================
