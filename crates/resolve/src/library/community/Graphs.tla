---- MODULE Graphs ----
\* A graph is a record of a set `node` and a set `edge` of pairs.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation
\* Built into the evaluator: these bodies only give each operator its level.
SimplePath(G) == G
AreConnectedIn(from, to, G) == G[from, to]
IsStronglyConnected(G) == G

EmptyGraph == [node |-> {}, edge |-> {}]
Graphs(nodes) == [node : {nodes}, edge : SUBSET (nodes \X nodes)]
GraphUnion(G, H) == [node |-> G.node \cup H.node, edge |-> G.edge \cup H.edge]
Transpose(G) == [edge |-> {<<arc[2], arc[1]>> : arc \in G.edge}, node |-> G.node]
IsDirectedGraph(G) == [node |-> G.node, edge |-> G.edge] = G /\ G.edge \subseteq G.node \X G.node
IsUndirectedGraph(G) == IsDirectedGraph(G) /\ Transpose(G).edge \subseteq G.edge
DirectedSubgraph(G) ==
    UNION {[node : {nodes}, edge : SUBSET {arc \in nodes \X nodes : arc \in G.edge}] : nodes \in SUBSET G.node}
UndirectedSubgraph(G) == {part \in DirectedSubgraph(G) : IsUndirectedGraph(part)}
Path(G) == {walk \in Seq(G.node) : Len(walk) > 0 /\ \A i \in 2..Len(walk) : <<walk[i - 1], walk[i]>> \in G.edge}

Successors(G, from) == {to \in G.node : <<from, to>> \in G.edge}
Predecessors(G, to) == {from \in G.node : <<from, to>> \in G.edge}
AllSuccessors(G, nodes) == UNION {Successors(G, from) : from \in nodes}
AllPredecessors(G, nodes) == UNION {Predecessors(G, to) : to \in nodes}
InDegree(G, to) == Cardinality(Predecessors(G, to))
OutDegree(G, from) == Cardinality(Successors(G, from))
Roots(G) == {to \in G.node : InDegree(G, to) = 0}
Leaves(G) == {from \in G.node : OutDegree(G, from) = 0}

LOCAL Reaches(G) == TransitiveClosure([from, to \in G.node |-> <<from, to>> \in G.edge], G.node)
Ancestors(G, to) == LET reaches == Reaches(G) IN {from \in G.node : reaches[from, to]}
Descendants(G, from) == LET reaches == Reaches(G) IN {to \in G.node : reaches[from, to]}
ConnectionsIn(G) == LET reaches == Reaches(G) IN [from, to \in G.node |-> from = to \/ reaches[from, to]]
HasCycle(G) == LET reaches == Reaches(G) IN \E start \in G.node : reaches[start, start]
IsDag(G) == IsDirectedGraph(G) /\ ~HasCycle(G)
\* Edges lead towards the root.
IsTreeWithRoot(G, root) ==
    /\ IsDirectedGraph(G)
    /\ root \in G.node
    /\ \A from \in G.node : OutDegree(G, from) = (IF from = root THEN 0 ELSE 1) /\ AreConnectedIn(from, root, G)
IsBipartiteWithPartitions(G, left, right) ==
    /\ left \cap right = {}
    /\ G.node \subseteq left \cup right
    /\ ~\E arc \in G.edge : arc \notin left \X right /\ arc \notin right \X left
====
