---- MODULE Counter ----
\* Two workers each add one to a shared counter: they read it, then write it back.
\* Each label is one atomic step, so both can read before either writes.
EXTENDS Naturals

Workers == {"a", "b"}

(* --algorithm counter
variable count = 0;

process worker \in Workers
variable seen = 0;
begin
  Read:  seen := count;
  Write: count := seen + 1;
end process;
end algorithm *)

AllDone == \A w \in Workers : pc[w] = "Done"
NoneLost == AllDone => count = 2
====
