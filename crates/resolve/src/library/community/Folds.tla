---- MODULE Folds ----
MapThenFoldSet(op(_, _), base, f(_), choose(_), S) ==
    LET RECURSIVE Over(_)
        Over(rest) == IF rest = {} THEN base
                      ELSE LET next == choose(rest) IN op(f(next), Over(rest \ {next}))
    IN Over(S)
====
