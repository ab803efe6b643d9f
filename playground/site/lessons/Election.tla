--------------------- MODULE Election ---------------------
\* Three nodes elect a leader. Any node may stand, each has
\* one vote, and a candidate with a majority wins.
EXTENDS Naturals, FiniteSets
CONSTANT Nodes
VARIABLES role, votes  \* votes[n]: who has voted for n.

Init == /\ role = [n \in Nodes |-> "follower"]
        /\ votes = [n \in Nodes |-> {}]

HasVoted(v) == \E n \in Nodes : v \in votes[n]
HasMajority(n) == 2 * Cardinality(votes[n]) > Cardinality(Nodes)

Stand(n) == /\ role[n] = "follower"
            /\ role' = [role EXCEPT ![n] = "candidate"]
            /\ UNCHANGED votes

Vote(v, n) == /\ role[n] = "candidate"
              /\ ~HasVoted(v)
              /\ votes' = [votes EXCEPT ![n] = @ \cup {v}]
              /\ UNCHANGED role

Win(n) == /\ role[n] = "candidate"
          /\ HasMajority(n)
          /\ role' = [role EXCEPT ![n] = "leader"]
          /\ UNCHANGED votes

Next == \E n \in Nodes :
            Stand(n) \/ Win(n) \/ \E v \in Nodes : Vote(v, n)

Leaders == {n \in Nodes : role[n] = "leader"}
OneLeader == Cardinality(Leaders) <= 1
===========================================================
