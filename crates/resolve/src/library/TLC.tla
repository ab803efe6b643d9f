---- MODULE TLC ----
\* All built into the evaluator: these bodies only give each operator its level.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
Print(text, result) == result
PrintT(text) == CHOOSE v : TRUE
Assert(holds, text) == CHOOSE v : holds
JavaTime == CHOOSE v : TRUE
TLCGet(key) == CHOOSE v : TRUE
TLCSet(key, value) == CHOOSE v : TRUE
key :> value == [k \in {key} |-> value]
f @@ g == CHOOSE v : f = g
Permutations(S) == CHOOSE v : S
SortSeq(s, Before(_, _)) == CHOOSE v : Before(s, s)
RandomElement(S) == CHOOSE v : S
Any == CHOOSE v : TRUE
ToString(value) == CHOOSE v : value
TLCEval(value) == value
====
