------------------------------- MODULE Bridge -------------------------------
(* Four hikers reach a rope bridge at night. It bears two at a time, and   *)
(* nobody can cross without their one torch. They need 1, 2, 5 and 10      *)
(* minutes to cross, and a pair goes at the slower one's pace. The torch   *)
(* will burn for 17 minutes. Can they all get over?                        *)
(*                                                                         *)
(* To solve a puzzle, claim that it has no solution. The counterexample is *)
(* a solution with the fewest moves.                                       *)
EXTENDS Naturals

CONSTANTS
    Hikers,    \* Each is known by the minutes that they need.
    TorchLife

VARIABLES
    across,   \* The hikers on the far side.
    torch,    \* The side that the torch is on.
    minutes

vars == <<across, torch, minutes>>

Init == across = {} /\ torch = "near" /\ minutes = 0

Parties == {{a, b} : a, b \in Hikers}

Slowest(party) == CHOOSE h \in party : \A other \in party : h >= other

Walk(party, side) ==
    /\ torch # side
    /\ torch' = side
    /\ minutes' = minutes + Slowest(party)
    /\ minutes' <= TorchLife

Cross(party) ==
    /\ party \cap across = {}
    /\ across' = across \cup party
    /\ Walk(party, "far")

Return(party) ==
    /\ party \subseteq across
    /\ across' = across \ party
    /\ Walk(party, "near")

Next == \E party \in Parties : Cross(party) \/ Return(party)

Spec == Init /\ [][Next]_vars

SomeoneIsLeftBehind == across # Hikers
=============================================================================
