---- MODULE GraphViz ----
\* Built into the evaluator: this body only gives the operator its level.
DotDiGraph(G, NodeLabel(_), EdgeLabel(_)) == TRUE
====
