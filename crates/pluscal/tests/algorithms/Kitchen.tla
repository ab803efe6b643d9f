---- MODULE Kitchen ----
EXTENDS Naturals, Sequences, TLC
(* --algorithm kitchen {
  variables orders = <<>>, shelf = [pans |-> 2, pots |-> 1], served \in {0, 1}, note;
  define { Busy == /\ Len(orders) > 0
                   /\ shelf.pans < 2 }
  macro Take(slot, amount) { await slot >= amount; slot := slot - amount; assert slot >= 0 }
  procedure Wash(item) variable rinses = 0; {
    work: while (rinses < 2) { rinses := rinses + 1 };
    dry:+ if (item = "pot") { call Stow(item); return } else return
  }
  procedure Stow(item) { put: shelf.pans := shelf.pans + 1 || note := item; return }
  fair process (cook \in 1..2) variables dish = 0, heat \in {self, 3}; {
    work:- either { Take(shelf.pans, 2 - 1); fry: dish := dish + 1 }
           or { with (next \in 1..3, twice = next * 2) orders := Append(orders, twice) }
           or { rest: goto Done };
    clean: dish := 1; served := IF \/ dish > 0
                                   \/ heat = 3 THEN dish ELSE 0;
           call Wash("pot");
  }
  fair+ process (waiter = 0) { serve: while (TRUE) { await Busy; orders := Tail(orders); print orders } }
} *)
\* BEGIN TRANSLATION (chksum(pcal) = "e483cdfb" /\ chksum(tla) = "7f8ffe14")
\* Label work of procedure Wash at line 9 col 11 changed to work_
\* Parameter item of procedure Wash at line 8 col 18 changed to item_
CONSTANT defaultInitValue
VARIABLES pc, orders, shelf, served, note, stack

(* define statement *)
Busy == /\ Len(orders) > 0
        /\ shelf.pans < 2

VARIABLES item_, rinses, item, dish, heat

vars == << pc, orders, shelf, served, note, stack, item_, rinses, item, dish, 
           heat >>

ProcSet == (1..2) \cup {0}

Init == (* Global variables *)
        /\ orders = <<>>
        /\ shelf = [pans |-> 2, pots |-> 1]
        /\ served \in {0, 1}
        /\ note = defaultInitValue
        (* Procedure Wash *)
        /\ item_ = [ self \in ProcSet |-> defaultInitValue]
        /\ rinses = [ self \in ProcSet |-> 0]
        (* Procedure Stow *)
        /\ item = [ self \in ProcSet |-> defaultInitValue]
        (* Process cook *)
        /\ dish = [self \in 1..2 |-> 0]
        /\ heat \in [1..2 -> {self, 3}]
        /\ stack = [self \in ProcSet |-> << >>]
        /\ pc = [self \in ProcSet |-> CASE self \in 1..2 -> "work"
                                        [] self = 0 -> "serve"]

work_(self) == /\ pc[self] = "work_"
               /\ IF rinses[self] < 2
                     THEN /\ rinses' = [rinses EXCEPT ![self] = rinses[self] + 1]
                          /\ pc' = [pc EXCEPT ![self] = "work_"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "dry"]
                          /\ UNCHANGED rinses
               /\ UNCHANGED << orders, shelf, served, note, stack, item_, item, 
                               dish, heat >>

dry(self) == /\ pc[self] = "dry"
             /\ IF item_[self] = "pot"
                   THEN /\ /\ item' = [item EXCEPT ![self] = item_[self]]
                           /\ rinses' = [rinses EXCEPT ![self] = Head(stack[self]).rinses]
                           /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Stow",
                                                                    pc        |->  Head(stack[self]).pc,
                                                                    item      |->  item[self] ] >>
                                                                \o Tail(stack[self])]
                        /\ pc' = [pc EXCEPT ![self] = "put"]
                        /\ item_' = item_
                   ELSE /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
                        /\ rinses' = [rinses EXCEPT ![self] = Head(stack[self]).rinses]
                        /\ item_' = [item_ EXCEPT ![self] = Head(stack[self]).item_]
                        /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
                        /\ item' = item
             /\ UNCHANGED << orders, shelf, served, note, dish, heat >>

Wash(self) == work_(self) \/ dry(self)

put(self) == /\ pc[self] = "put"
             /\ /\ note' = item[self]
                /\ shelf' = [shelf EXCEPT !.pans = shelf.pans + 1]
             /\ pc' = [pc EXCEPT ![self] = Head(stack[self]).pc]
             /\ item' = [item EXCEPT ![self] = Head(stack[self]).item]
             /\ stack' = [stack EXCEPT ![self] = Tail(stack[self])]
             /\ UNCHANGED << orders, served, item_, rinses, dish, heat >>

Stow(self) == put(self)

work(self) == /\ pc[self] = "work"
              /\ \/ /\ (shelf.pans) >= (2 - 1)
                    /\ shelf' = [shelf EXCEPT !.pans = (shelf.pans) - (2 - 1)]
                    /\ Assert((shelf'.pans) >= 0, 
                              "Failure of assertion at line 7, column 75 of macro called at line 14, column 21.")
                    /\ pc' = [pc EXCEPT ![self] = "fry"]
                    /\ UNCHANGED orders
                 \/ /\ \E next \in 1..3:
                         LET twice == next * 2 IN
                           orders' = Append(orders, twice)
                    /\ pc' = [pc EXCEPT ![self] = "clean"]
                    /\ shelf' = shelf
                 \/ /\ pc' = [pc EXCEPT ![self] = "rest"]
                    /\ UNCHANGED <<orders, shelf>>
              /\ UNCHANGED << served, note, stack, item_, rinses, item, dish, 
                              heat >>

fry(self) == /\ pc[self] = "fry"
             /\ dish' = [dish EXCEPT ![self] = dish[self] + 1]
             /\ pc' = [pc EXCEPT ![self] = "clean"]
             /\ UNCHANGED << orders, shelf, served, note, stack, item_, rinses, 
                             item, heat >>

rest(self) == /\ pc[self] = "rest"
              /\ pc' = [pc EXCEPT ![self] = "Done"]
              /\ UNCHANGED << orders, shelf, served, note, stack, item_, 
                              rinses, item, dish, heat >>

clean(self) == /\ pc[self] = "clean"
               /\ dish' = [dish EXCEPT ![self] = 1]
               /\ served' = (IF \/ dish'[self] > 0
                                \/ heat[self] = 3 THEN dish'[self] ELSE 0)
               /\ /\ item_' = [item_ EXCEPT ![self] = "pot"]
                  /\ stack' = [stack EXCEPT ![self] = << [ procedure |->  "Wash",
                                                           pc        |->  "Done",
                                                           rinses    |->  rinses[self],
                                                           item_     |->  item_[self] ] >>
                                                       \o stack[self]]
               /\ rinses' = [rinses EXCEPT ![self] = 0]
               /\ pc' = [pc EXCEPT ![self] = "work_"]
               /\ UNCHANGED << orders, shelf, note, item, heat >>

cook(self) == work(self) \/ fry(self) \/ rest(self) \/ clean(self)

serve == /\ pc[0] = "serve"
         /\ Busy
         /\ orders' = Tail(orders)
         /\ PrintT(orders')
         /\ pc' = [pc EXCEPT ![0] = "serve"]
         /\ UNCHANGED << shelf, served, note, stack, item_, rinses, item, dish, 
                         heat >>

waiter == serve

(* Allow infinite stuttering to prevent deadlock on termination. *)
Terminating == /\ \A self \in ProcSet: pc[self] = "Done"
               /\ UNCHANGED vars

Next == waiter
           \/ (\E self \in ProcSet: Wash(self) \/ Stow(self))
           \/ (\E self \in 1..2: cook(self))
           \/ Terminating

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in 1..2 : /\ WF_vars((pc[self] # "work") /\ cook(self))
                              /\ WF_vars(Wash(self)) /\ SF_vars(dry(self))
                              /\ WF_vars(Stow(self))
        /\ SF_vars(waiter)

Termination == <>(\A self \in ProcSet: pc[self] = "Done")

\* END TRANSLATION 
====
