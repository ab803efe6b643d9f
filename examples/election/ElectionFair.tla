---------------------------- MODULE ElectionFair ----------------------------
(* The election, with weak fairness: a node that can campaign, vote or     *)
(* claim its win does not put that off for ever.                           *)
EXTENDS ElectionStalls

FairSpec ==
    /\ Spec
    /\ \A n \in Nodes : WF_vars(Campaign(n) \/ Vote(n)) /\ WF_vars(Win(n))

\* A majority in the last term cannot be overtaken, so it makes a leader.
MajorityLeads ==
    \A n \in Nodes :
        (term[n] = LastTerm /\ 2 * Cardinality(Supporters(n)) > Cardinality(Nodes))
            ~> role[n] = "leader"
=============================================================================
