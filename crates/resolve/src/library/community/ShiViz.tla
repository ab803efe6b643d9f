---- MODULE ShiViz ----
\* Vector clocks for the trace of a PlusCal algorithm, from the changes of `pc`.
LOCAL INSTANCE Integers
LOCAL INSTANCE Json
LOCAL INSTANCE TLC
INSTANCE Toolbox
\* The process whose `pc` changed last, up to each state.
LOCAL mover[i \in DOMAIN _TETrace] ==
    LET moved == {process \in DOMAIN _TETrace[i].pc : _TETrace[i].pc[process] # _TETrace[i - 1].pc[process]}
    IN CASE i = 1 -> "--" [] moved = {} -> mover[i - 1] [] OTHER -> CHOOSE process \in moved : TRUE
Host == mover[_TEPosition]
Clock ==
    LET steps[i \in DOMAIN _TETrace, process \in DOMAIN _TETrace[1].pc] ==
            IF i = 1 THEN 0 ELSE steps[i - 1, process] + (IF mover[i] = process THEN 1 ELSE 0)
    IN ToJsonObject([process \in DOMAIN _TETrace[1].pc |-> steps[_TEPosition, process]])
====
