---- MODULE Halving ----
EXTENDS Naturals, Sequences
(* PlusCal options (termination, labelRoot Step) *)
(* --algorithm halving
variables n \in 1..9, rounds = [odd |-> 0, even |-> 0];
procedure Count(by = 1) begin
  rounds.odd := rounds.odd + by || rounds.even := 0;
  return;
end procedure;
begin
  while n > 1 do \* A comment, and (* another *)
    if n % 2 = 0 then n := n \div 2; n := n + 0;
    elsif n = 3 then call Count(2);
    else n := n - 1
    end if;
  end while;
end algorithm *)
\* BEGIN TRANSLATION (chksum(pcal) = "4ca347f" /\ chksum(tla) = "5fa86da0")
VARIABLES pc, n, rounds, stack, by

vars == << pc, n, rounds, stack, by >>

Init == (* Global variables *)
        /\ n \in 1..9
        /\ rounds = [odd |-> 0, even |-> 0]
        (* Procedure Count *)
        /\ by = 1
        /\ stack = << >>
        /\ pc = "Step2"

Step1 == /\ pc = "Step1"
         /\ rounds' = [rounds EXCEPT !.odd = rounds.odd + by,
                                     !.even = 0]
         /\ pc' = Head(stack).pc
         /\ by' = Head(stack).by
         /\ stack' = Tail(stack)
         /\ n' = n

Count == Step1

Step2 == /\ pc = "Step2"
         /\ IF n > 1
               THEN /\ IF n % 2 = 0
                          THEN /\ n' = (n \div 2)
                               /\ pc' = "Step3"
                               /\ UNCHANGED << stack, by >>
                          ELSE /\ IF n = 3
                                     THEN /\ /\ by' = 2
                                             /\ stack' = << [ procedure |->  "Count",
                                                              pc        |->  "Step2",
                                                              by        |->  by ] >>
                                                          \o stack
                                          /\ pc' = "Step1"
                                          /\ n' = n
                                     ELSE /\ n' = n - 1
                                          /\ pc' = "Step2"
                                          /\ UNCHANGED << stack, by >>
               ELSE /\ pc' = "Done"
                    /\ UNCHANGED << n, stack, by >>
         /\ UNCHANGED rounds

Step3 == /\ pc = "Step3"
         /\ n' = n + 0
         /\ pc' = "Step2"
         /\ UNCHANGED << rounds, stack, by >>

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == pc = "Done" /\ UNCHANGED vars

Next == Count \/ Step2 \/ Step3
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ WF_vars(Next)

Termination == <>(pc = "Done")

\* END TRANSLATION 
====
