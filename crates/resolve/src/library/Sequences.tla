---- MODULE Sequences ----
\* All built into the evaluator: these bodies only give each operator its level.
LOCAL INSTANCE Naturals
Seq(S) == CHOOSE v : S
Len(s) == CHOOSE v : s
s \o t == CHOOSE v : s = t
Append(s, e) == CHOOSE v : s = e
Head(s) == CHOOSE v : s
Tail(s) == CHOOSE v : s
SubSeq(s, from, to) == CHOOSE v : s[from, to]
SelectSeq(s, Keep(_)) == CHOOSE v : Keep(s)
====
