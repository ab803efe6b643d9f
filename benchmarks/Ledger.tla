------------------------------- MODULE Ledger -------------------------------
(* Transfers in two steps, which refine transfers in one.                   *)
(* Costs: refinement through INSTANCE, recursive sums, many initial states. *)
EXTENDS Integers

CONSTANTS Accounts, Tellers, Total

VARIABLES balance, carrying
vars == <<balance, carrying>>

RECURSIVE Sum(_, _)
Sum(amounts, keys) ==
    IF keys = {} THEN 0 ELSE LET key == CHOOSE any \in keys : TRUE IN amounts[key] + Sum(amounts, keys \ {key})

Idle == [amount |-> 0]

Init ==
    /\ balance \in {start \in [Accounts -> 0..Total] : Sum(start, Accounts) = Total}
    /\ carrying = [teller \in Tellers |-> Idle]

Withdraw(teller, from, amount) ==
    /\ carrying[teller] = Idle /\ balance[from] >= amount
    /\ balance' = [balance EXCEPT ![from] = @ - amount]
    /\ carrying' = [carrying EXCEPT ![teller] = [from |-> from, amount |-> amount]]

Deposit(teller, to) ==
    /\ carrying[teller] # Idle
    /\ balance' = [balance EXCEPT ![to] = @ + carrying[teller].amount]
    /\ carrying' = [carrying EXCEPT ![teller] = Idle]

Next == \E teller \in Tellers, account \in Accounts : Deposit(teller, account) \/ \E amount \in 1..2 : Withdraw(teller, account, amount)

Spec == Init /\ [][Next]_vars

Owed(account) ==
    Sum([teller \in Tellers |-> carrying[teller].amount],
        {teller \in Tellers : carrying[teller] # Idle /\ carrying[teller].from = account})

    ---- MODULE Atomic ----
    VARIABLE books
    Transfer == \E from, to \in Accounts, amount \in 1..2 :
        books[from] >= amount /\ books' = [books EXCEPT ![from] = @ - amount, ![to] = @ + amount]
    Behaviour == Sum(books, Accounts) = Total /\ [][Transfer]_books
    ====

Abstract == INSTANCE Atomic WITH books <- [account \in Accounts |-> balance[account] + Owed(account)]
Refines == Abstract!Behaviour
=============================================================================
