-------------------------------- MODULE Raft --------------------------------
(* Leader election and log replication, over a network that is a bag of     *)
(* messages. Costs: large, ever-new values; nested updates; symmetry.       *)
EXTENDS Integers, Sequences, FiniteSets, TLC

CONSTANTS Servers, Commands, Nobody, MaxTerm, MaxInFlight

VARIABLES term, role, vote, log, committed, supporters, matched, network
vars == <<term, role, vote, log, committed, supporters, matched, network>>

IsMajority(some) == 2 * Cardinality(some) > Cardinality(Servers)
TermAt(entries, index) == IF index = 0 THEN 0 ELSE entries[index].term
Least(a, b) == IF a < b THEN a ELSE b

With(bag, m) == IF m \in DOMAIN bag THEN [bag EXCEPT ![m] = @ + 1] ELSE bag @@ (m :> 1)
Without(bag, m) == IF bag[m] > 1 THEN [bag EXCEPT ![m] = @ - 1] ELSE [o \in DOMAIN bag \ {m} |-> bag[o]]
Post(m) == m \notin DOMAIN network /\ network' = With(network, m)
Consume(m) == network' = Without(network, m)
Answer(m, reply) == network' = With(Without(network, m), reply)

Init ==
    /\ term = [s \in Servers |-> 0]
    /\ role = [s \in Servers |-> "follower"]
    /\ vote = [s \in Servers |-> Nobody]
    /\ log = [s \in Servers |-> <<>>]
    /\ committed = [s \in Servers |-> 0]
    /\ supporters = [s \in Servers |-> {}]
    /\ matched = [s \in Servers |-> [peer \in Servers |-> 0]]
    /\ network = <<>>

Stand(s) ==
    /\ role[s] # "leader" /\ term[s] < MaxTerm
    /\ term' = [term EXCEPT ![s] = @ + 1]
    /\ role' = [role EXCEPT ![s] = "candidate"]
    /\ vote' = [vote EXCEPT ![s] = s]
    /\ supporters' = [supporters EXCEPT ![s] = {s}]
    /\ UNCHANGED <<log, committed, matched, network>>

Canvass(s, peer) ==
    /\ role[s] = "candidate" /\ peer \notin supporters[s]
    /\ Post([kind |-> "canvass", from |-> s, to |-> peer, term |-> term[s],
             length |-> Len(log[s]), lastTerm |-> TermAt(log[s], Len(log[s]))])
    /\ UNCHANGED <<term, role, vote, log, committed, supporters, matched>>

Win(s) ==
    /\ role[s] = "candidate" /\ IsMajority(supporters[s])
    /\ role' = [role EXCEPT ![s] = "leader"]
    /\ supporters' = [supporters EXCEPT ![s] = {}]
    /\ matched' = [matched EXCEPT ![s] = [peer \in Servers |-> 0]]
    /\ UNCHANGED <<term, vote, log, committed, network>>

Propose(s, command) ==
    /\ role[s] = "leader"
    /\ \A index \in DOMAIN log[s] : log[s][index].command # command
    /\ log' = [log EXCEPT ![s] = Append(@, [term |-> term[s], command |-> command])]
    /\ UNCHANGED <<term, role, vote, committed, supporters, matched, network>>

Replicate(s, peer) ==
    /\ role[s] = "leader" /\ peer # s /\ matched[s][peer] < Len(log[s])
    /\ LET before == matched[s][peer]
       IN Post([kind |-> "append", from |-> s, to |-> peer, term |-> term[s], before |-> before,
                entry |-> log[s][before + 1], committed |-> committed[s]])
    /\ UNCHANGED <<term, role, vote, log, committed, supporters, matched>>

Commit(s) ==
    /\ role[s] = "leader"
    /\ \E index \in committed[s] + 1 .. Len(log[s]) :
          /\ log[s][index].term = term[s]
          /\ IsMajority({s} \cup {peer \in Servers : matched[s][peer] >= index})
          /\ committed' = [committed EXCEPT ![s] = index]
    /\ UNCHANGED <<term, role, vote, log, supporters, matched, network>>

CatchUp(m) ==
    /\ m.term > term[m.to]
    /\ term' = [term EXCEPT ![m.to] = m.term]
    /\ role' = [role EXCEPT ![m.to] = "follower"]
    /\ vote' = [vote EXCEPT ![m.to] = Nobody]
    /\ supporters' = [supporters EXCEPT ![m.to] = {}]
    /\ UNCHANGED <<log, committed, matched, network>>

Grant(m) ==
    /\ m.kind = "canvass" /\ m.term = term[m.to] /\ vote[m.to] \in {Nobody, m.from}
    /\ LET own == log[m.to]
           ownTerm == TermAt(own, Len(own))
       IN m.lastTerm > ownTerm \/ (m.lastTerm = ownTerm /\ m.length >= Len(own))
    /\ vote' = [vote EXCEPT ![m.to] = m.from]
    /\ Answer(m, [kind |-> "vote", from |-> m.to, to |-> m.from, term |-> m.term])
    /\ UNCHANGED <<term, role, log, committed, supporters, matched>>

Count(m) ==
    /\ m.kind = "vote" /\ m.term = term[m.to] /\ role[m.to] = "candidate"
    /\ supporters' = [supporters EXCEPT ![m.to] = @ \cup {m.from}]
    /\ Consume(m)
    /\ UNCHANGED <<term, role, vote, log, committed, matched>>

Accept(m) ==
    /\ m.kind = "append" /\ m.term = term[m.to]
    /\ LET own == log[m.to]
           hasEntry == Len(own) > m.before /\ own[m.before + 1] = m.entry
       IN log' = [log EXCEPT ![m.to] = IF hasEntry THEN @ ELSE Append(SubSeq(@, 1, m.before), m.entry)]
    /\ role' = [role EXCEPT ![m.to] = "follower"]
    /\ committed' = [committed EXCEPT ![m.to] = IF m.committed > @ THEN Least(m.committed, m.before + 1) ELSE @]
    /\ Answer(m, [kind |-> "appended", from |-> m.to, to |-> m.from, term |-> m.term, length |-> m.before + 1])
    /\ UNCHANGED <<term, vote, supporters, matched>>

Note(m) ==
    /\ m.kind = "appended" /\ m.term = term[m.to] /\ role[m.to] = "leader"
    /\ matched' = [matched EXCEPT ![m.to][m.from] = IF m.length > @ THEN m.length ELSE @]
    /\ Consume(m)
    /\ UNCHANGED <<term, role, vote, log, committed, supporters>>

Lose(m) == Consume(m) /\ UNCHANGED <<term, role, vote, log, committed, supporters, matched>>

Next ==
    \/ \E s \in Servers : Stand(s) \/ Win(s) \/ Commit(s)
    \/ \E s, peer \in Servers : Canvass(s, peer) \/ Replicate(s, peer)
    \/ \E s \in Servers, command \in Commands : Propose(s, command)
    \/ \E m \in DOMAIN network : CatchUp(m) \/ Grant(m) \/ Count(m) \/ Accept(m) \/ Note(m) \/ Lose(m)

Spec == Init /\ [][Next]_vars

Quiet == Cardinality(DOMAIN network) <= MaxInFlight /\ \A m \in DOMAIN network : network[m] = 1
Interchangeable == Permutations(Servers) \cup Permutations(Commands)

OneLeaderPerTerm == \A a, b \in Servers : role[a] = "leader" /\ role[b] = "leader" /\ term[a] = term[b] => a = b
CommittedAgree == \A a, b \in Servers : \A index \in 1..Least(committed[a], committed[b]) : log[a][index] = log[b][index]
=============================================================================
