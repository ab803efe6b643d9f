---- MODULE RealTime ----
\* Bounds on when steps happen. No search can check these, so a model replaces them.
EXTENDS Reals
VARIABLE now
RTBound(Step, sub, earliest, latest) ==
    \EE waited :
        /\ waited = 0
        /\ [][waited' = IF (ENABLED <<Step>>_sub)' /\ ~<<Step>>_sub THEN waited + (now' - now) ELSE 0]_<<waited, sub, now>>
        /\ [](waited <= latest)
        /\ [][Step => earliest <= waited]_sub
RTnow(sub) ==
    LET Tick == now' \in {later \in Real : now < later} /\ UNCHANGED sub
    IN  now \in Real /\ [][Tick]_now /\ \A time \in Real : WF_now(Tick /\ time < now')
====
