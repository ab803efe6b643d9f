---------------------------- MODULE CancelledTask ----------------------------
(* A worker runs a task whose status is a row in a database, and the user  *)
(* may cancel it at any time. The worker is careful: before it records     *)
(* completion, it checks that the task was not cancelled.                  *)
(*                                                                         *)
(* But a cancellation can land between the check and the write, and the    *)
(* task then completes after the user was told that it was cancelled.      *)
(* CancelledTaskFixed.tla repairs that.                                    *)

VARIABLES
    status,  \* The row in the database.
    worker   \* Where the worker is in its code.

vars == <<status, worker>>

Init == status = "queued" /\ worker = "idle"

Start ==
    /\ status = "queued"
    /\ status' = "running"
    /\ worker' = "working"

Cancel ==
    /\ status \in {"queued", "running"}
    /\ status' = "cancelled"
    /\ UNCHANGED worker

\* SELECT status FROM tasks
Check ==
    /\ worker = "working"
    /\ worker' = IF status = "cancelled" THEN "idle" ELSE "checked"
    /\ UNCHANGED status

\* UPDATE tasks SET status = 'completed'
Complete ==
    /\ worker = "checked"
    /\ status' = "completed"
    /\ worker' = "idle"

Next == Start \/ Cancel \/ Check \/ Complete

Spec == Init /\ [][Next]_vars

\* No single state is wrong here, so this is a property of steps: none leads
\* out of "cancelled".
CancelledIsFinal == [][status = "cancelled" => status' = "cancelled"]_vars
=============================================================================
