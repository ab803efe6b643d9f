---- MODULE Quorum ----
QuorumSystem(members) ==
    {quorums \in SUBSET SUBSET members :
        /\ quorums # {}
        /\ \A quorum \in quorums :
            /\ \A other \in quorums : quorum \cap other # {}
            /\ \A member \in members : quorum \cup {member} \in quorums}
====
