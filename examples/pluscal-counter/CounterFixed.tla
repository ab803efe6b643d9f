---- MODULE CounterFixed ----
\* The same counter, with a lock held from the read to the write.
EXTENDS Naturals

Workers == {"a", "b"}

(* --algorithm counter
variables count = 0, locked = FALSE;

fair process worker \in Workers
variable seen = 0;
begin
  Lock:   await ~locked;
          locked := TRUE;
  Read:   seen := count;
  Write:  count := seen + 1;
  Unlock: locked := FALSE;
end process;
end algorithm *)

AllDone == \A w \in Workers : pc[w] = "Done"
NoneLost == AllDone => count = 2
====
