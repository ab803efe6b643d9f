--------------------- MODULE Progress ---------------------
\* The election again, which now starts over when the votes
\* are split. Does it ever produce a leader?
EXTENDS Election
vars == <<role, votes>>

Retry == /\ \A n \in Nodes : HasVoted(n) /\ ~HasMajority(n)
         /\ role' = [n \in Nodes |-> "follower"]
         /\ votes' = [n \in Nodes |-> {}]

Step == Next \/ Retry

\* A node backs a candidate that already has a vote.
Agree == \E v, n \in Nodes : votes[n] # {} /\ Vote(v, n)

Spec == /\ Init
        /\ [][Step]_vars

Elected == <>(Leaders # {})
===========================================================
