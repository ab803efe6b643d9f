---- MODULE Blink ----
(* --fair algorithm blink { variable lit = FALSE; { while (TRUE) lit := ~lit \/ FALSE } } *)
\* BEGIN TRANSLATION (chksum(pcal) = "7c28162a" /\ chksum(tla) = "191903b")
VARIABLE lit

vars == << lit >>

Init == (* Global variables *)
        /\ lit = FALSE

Next == lit' = (~lit \/ FALSE)

Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)

\* END TRANSLATION 
====
