---- MODULE Randomization ----
\* The first two are built into the evaluator.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
RandomSubset(size, S) == CHOOSE v : size = S
RandomSetOfSubsets(draws, meanSize, S) == CHOOSE v : <<draws, meanSize, S>>
TestRandomSetOfSubsets(draws, meanSize, S) == [try \in 1..5 |-> Cardinality(RandomSetOfSubsets(draws, meanSize, S))]
====
