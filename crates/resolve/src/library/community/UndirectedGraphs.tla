---- MODULE UndirectedGraphs ----
\* A graph is a record of a set `node` and a set `edge` of sets of one or two nodes.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE Folds
LOCAL INSTANCE Functions
\* Built into the evaluator: these bodies only give each operator its level.
SimplePath(G) == G
AreConnectedIn(from, to, G) == G[from, to]
ConnectedComponents(G) == G

LOCAL Links(nodes) == {{a, b} : a, b \in nodes}
UndirectedGraphs(nodes) == [node : {nodes}, edge : SUBSET Links(nodes)]
IsUndirectedGraph(G) == [node |-> G.node, edge |-> G.edge] = G /\ G.edge \subseteq Links(G.node)
IsLoopFreeUndirectedGraph(G) == IsUndirectedGraph(G) /\ \A link \in G.edge : Cardinality(link) = 2
UndirectedSubgraph(G) == UNION {[node : {nodes}, edge : SUBSET (G.edge \cap Links(nodes))] : nodes \in SUBSET G.node}
Path(G) == {walk \in Seq(G.node) : Len(walk) > 0 /\ \A i \in 2..Len(walk) : {walk[i - 1], walk[i]} \in G.edge}
IsStronglyConnected(G) == Cardinality(ConnectedComponents(G)) = 1
====
