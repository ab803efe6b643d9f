---- MODULE _Possible ----
\* How often each predicate under _POSSIBLE held, for a postcondition to look at.
LOCAL INSTANCE TLC
LOCAL INSTANCE TLCExt
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
_Counts == TLCGet("all:named")["s:_possible"][1]
_Track(holds, name) ==
    LET counts == TLCGetOrDefault("s:_possible", <<>>) @@ (name :> 0)
    IN  TLCSet("s:_possible", IF holds THEN [counts EXCEPT ![name] = @ + 1] ELSE counts)
_PrintCounts == PrintT(_Counts)
_CheckName(name) == (_Counts @@ (name :> 0))[name] > 0 \/ ~_PrintCounts
====
