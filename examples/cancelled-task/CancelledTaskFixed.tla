------------------------- MODULE CancelledTaskFixed -------------------------
(* CancelledTask.tla, repaired: the check is made part of the write, which *)
(* the database does in one step. All the rest is reused.                  *)
EXTENDS CancelledTask

\* UPDATE tasks SET status = 'completed' WHERE status = 'running'
CompleteIfRunning ==
    /\ worker = "working"
    /\ status' = IF status = "running" THEN "completed" ELSE status
    /\ worker' = "idle"

FixedNext == Start \/ Cancel \/ CompleteIfRunning

FixedSpec == Init /\ [][FixedNext]_vars
=============================================================================
