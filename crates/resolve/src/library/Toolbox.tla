---- MODULE Toolbox ----
\* A trace explorer replaces _TETrace with the trace that it shows.
LOCAL INSTANCE Naturals
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC
_TETrace == CHOOSE trace : TRUE
_TEPosition ==
    LET last == Cardinality(DOMAIN _TETrace)
        level == TLCGet("level")
    IN  CASE level >= last -> last [] level = 0 -> 1 [] OTHER -> level
====
