---- MODULE QuorumTheorems ----
EXTENDS Quorum, Integers, FiniteSets
\* Only the names, so that proofs can cite them.
THEOREM QuorumsIntersect == TRUE
THEOREM QuorumSuperset == TRUE
THEOREM MajoritiesQuorumSystem == TRUE
====
