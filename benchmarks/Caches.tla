------------------------------- MODULE Caches -------------------------------
(* Caches kept coherent by a directory, over ordered channels.              *)
(* Costs: little for each state, so the search itself shows; a VIEW.        *)
EXTENDS Integers, Sequences

CONSTANTS Cores, Data, Nothing

VARIABLES cache, up, down, sharers, owner, memory, latest, lastWriter
vars == <<cache, up, down, sharers, owner, memory, latest, lastWriter>>

Init ==
    /\ cache = [core \in Cores |-> [mode |-> "invalid", data |-> Nothing]]
    /\ up = [core \in Cores |-> <<>>] /\ down = [core \in Cores |-> <<>>]
    /\ sharers = {} /\ owner = Nothing /\ lastWriter = Nothing
    /\ memory \in Data /\ latest = memory

Ask(core, want) ==
    /\ cache[core].mode = "invalid"
    /\ cache' = [cache EXCEPT ![core].mode = "waiting"]
    /\ up' = [up EXCEPT ![core] = Append(@, [op |-> want])]
    /\ UNCHANGED <<down, sharers, owner, memory, latest, lastWriter>>

Write(core, data) ==
    /\ cache[core].mode = "own"
    /\ cache' = [cache EXCEPT ![core].data = data]
    /\ latest' = data /\ lastWriter' = core
    /\ UNCHANGED <<up, down, sharers, owner, memory>>

Evict(core) ==
    /\ cache[core].mode \in {"share", "own"}
    /\ up' = [up EXCEPT ![core] = Append(@, [op |-> "return", data |-> cache[core].data])]
    /\ cache' = [cache EXCEPT ![core] = [mode |-> "invalid", data |-> Nothing]]
    /\ UNCHANGED <<down, sharers, owner, memory, latest, lastWriter>>

Fill(core) ==
    /\ down[core] # <<>>
    /\ cache' = [cache EXCEPT ![core] = Head(down[core])]
    /\ down' = [down EXCEPT ![core] = Tail(@)]
    /\ UNCHANGED <<up, sharers, owner, memory, latest, lastWriter>>

Serve(core) ==
    /\ up[core] # <<>>
    /\ LET request == Head(up[core]) IN
          IF request.op = "return"
          THEN /\ sharers' = sharers \ {core}
               /\ IF owner = core THEN owner' = Nothing /\ memory' = request.data ELSE UNCHANGED <<owner, memory>>
               /\ UNCHANGED down
          ELSE /\ owner = Nothing /\ (request.op = "own" => sharers = {})
               /\ sharers' = sharers \cup {core}
               /\ owner' = IF request.op = "own" THEN core ELSE Nothing
               /\ down' = [down EXCEPT ![core] = Append(@, [mode |-> request.op, data |-> memory])]
               /\ UNCHANGED memory
    /\ up' = [up EXCEPT ![core] = Tail(@)]
    /\ UNCHANGED <<cache, latest, lastWriter>>

Next == \E core \in Cores :
    \/ Evict(core) \/ Fill(core) \/ Serve(core)
    \/ \E want \in {"share", "own"} : Ask(core, want)
    \/ \E data \in Data : Write(core, data)

Spec == Init /\ [][Next]_vars

WithoutHistory == <<cache, up, down, sharers, owner, memory, latest>>
Coherent == \A core \in Cores : cache[core].mode \in {"share", "own"} => cache[core].data = latest
=============================================================================
