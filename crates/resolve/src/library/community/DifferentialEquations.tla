---- MODULE DifferentialEquations ----
LOCAL INSTANCE Reals
LOCAL INSTANCE Sequences
\* A solution over the reals cannot be computed: the name exists, and evaluating it fails, as in TLC.
Integrate(equation, from, to, initial) == CHOOSE solution : equation[from, to, initial, solution] = 0
====
