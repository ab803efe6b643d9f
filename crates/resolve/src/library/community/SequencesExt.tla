---- MODULE SequencesExt ----
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC
\* Built into the evaluator: these bodies only give each operator its level.
ToSet(s) == s
SetToSeq(S) == S
SetToSeqs(S) == S
Contains(s, e) == s = e
Reverse(s) == s
SelectInSeq(s, Test(_)) == Test(s)
SelectInSubSeq(s, from, to, Test(_)) == Test(s[from, to])
SelectLastInSeq(s, Test(_)) == Test(s)
SelectLastInSubSeq(s, from, to, Test(_)) == Test(s[from, to])
RemoveFirst(s, e) == s[e]
RemoveFirstMatch(s, Test(_)) == Test(s)
IsPrefix(s, t) == s = t
LongestCommonPrefix(S) == S
Suffixes(s) == s
AllSubSeqs(s) == s
FoldSeq(op(_, _), base, s) == op(s, base)
FoldLeft(op(_, _), base, s) == op(base, s)
FoldRight(op(_, _), s, base) == op(s, base)
FoldLeftDomain(op(_, _), base, s) == op(base, s)
FoldRightDomain(op(_, _), s, base) == op(s, base)
FlattenSeq(s) == s
ReplaceFirstSubSeq(new, old, s) == s[old, new]
ReplaceAllSubSeqs(new, old, s) == s[old, new]

ToBag(s) == [e \in ToSet(s) |-> Cardinality({i \in DOMAIN s : s[i] = e})]
SetToSortSeq(S, Before(_, _)) == SortSeq(SetToSeq(S), Before)
SetToAllKPermutations(S) == UNION {SetToSeqs(part) : part \in SUBSET S}
TupleOf(S, length) == [1..length -> S]
SeqOf(S, most) == UNION {TupleOf(S, length) : length \in 0..most}
BoundedSeq(S, most) == SeqOf(S, most)
IsSorted(s, Before(_, _)) == \A j \in 2..Len(s) : \A i \in 1..j - 1 : Before(s[i], s[j])
Remove(s, e) == SelectSeq(s, LAMBDA item : item # e)
ReplaceAll(s, old, new) == [i \in 1..Len(s) |-> IF s[i] # old THEN s[i] ELSE new]
ReplaceSubSeqAt(i, new, old, s) == SubSeq(s, 1, i - 1) \o new \o SubSeq(s, i + Len(old), Len(s))
InsertAt(s, i, e) == Append(SubSeq(s, 1, i - 1), e) \o SubSeq(s, i, Len(s))
ReplaceAt(s, i, e) == [s EXCEPT ![i] = e]
RemoveAt(s, i) == SubSeq(s, 1, i - 1) \o SubSeq(s, i + 1, Len(s))
Cons(e, s) == <<e>> \o s
Snoc(e, s) == Append(s, e)
Front(s) == SubSeq(s, 1, Len(s) - 1)
Last(s) == s[Len(s)]
IsStrictPrefix(s, t) == IsPrefix(s, t) /\ Len(s) < Len(t)
IsSuffix(s, t) == IsPrefix(Reverse(s), Reverse(t))
IsStrictSuffix(s, t) == IsSuffix(s, t) /\ Len(s) < Len(t)
Prefixes(s) == {SubSeq(s, 1, length) : length \in 0..Len(s)}
CommonPrefixes(S) == {start \in UNION {Prefixes(s) : s \in S} : \A s \in S : IsPrefix(start, s)}
SeqMod(i, length) == IF i % length > 0 THEN i % length ELSE length
Zip(s, t) == [i \in 1..IF Len(t) < Len(s) THEN Len(t) ELSE Len(s) |-> <<s[i], t[i]>>]
Interleave(s, t) ==
    CASE Len(s) = Len(t) ->
        IF Len(s) = 0 THEN <<<<>>, <<>>>>
        ELSE [i \in 1..2 * Len(s) |-> IF i % 2 = 1 THEN <<s[(i + 1) \div 2]>> ELSE <<t[i \div 2]>>]
SubSeqs(s) == {SubSeq(s, skipped + 1, to) : skipped, to \in 0..Len(s)}
IndexFirstSubSeq(part, s) == CHOOSE i \in 1..Len(s) - Len(part) + 1 : SubSeq(s, i, i + Len(part) - 1) = part
====
