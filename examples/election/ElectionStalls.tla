--------------------------- MODULE ElectionStalls ---------------------------
(* Election.tla shows that nothing bad happens. Does anything good? Not    *)
(* yet: its Spec says which steps may be taken, and none that must be, so  *)
(* the nodes can do nothing for ever. The counterexample ends in           *)
(* "Stuttering". ElectionFair.tla repairs that.                            *)
EXTENDS Election

Elected == \E n \in Nodes : role[n] = "leader"

\* Votes can split in every term, so no fairness can promise a leader. It can
\* promise that the nodes keep trying for as long as there are terms.
GaveUp == \A n \in Nodes : term[n] = LastTerm

Decided == <>(Elected \/ GaveUp)
=============================================================================
