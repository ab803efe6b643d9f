---- MODULE TLCExt ----
\* An operator whose body is a CHOOSE without a set is built into the evaluator.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
AssertEq(left, right) == left = right \/ (PrintT("Assertion failed") /\ PrintT(left) /\ PrintT(right) /\ FALSE)
AssertError(message, failing) == CHOOSE v : message = failing
TLCGetOrDefault(key, default) == CHOOSE v : TRUE
TLCGetAndSet(key, Combine(_, _), operand, default) ==
    CHOOSE old \in {TLCGetOrDefault(key, default)} : TLCSet(key, Combine(old, operand))
Trace == CHOOSE v : TRUE
CounterExample == CHOOSE v : TRUE
ToTrace(graph) == CHOOSE v : TRUE
TLCModelValue(name) == CHOOSE v : name
TLCDefer(later) == CHOOSE v : TRUE
TLCNoOp(value) == value
PickSuccessor(condition) == CHOOSE v : condition
TLCCache(value, key) == value
TLCFP(value) == CHOOSE v : TRUE
TLCEvalDefinition(name) == CHOOSE v : TRUE
====
