---- MODULE TLAPS ----
\* These name provers and tactics, and mean nothing to a model checker.
SimpleArithmetic == TRUE
SMT == TRUE
SMTT(option) == TRUE
CVC3 == TRUE
CVC3T(option) == TRUE
CVC4 == TRUE
CVC4T(option) == TRUE
Yices == TRUE
YicesT(option) == TRUE
veriT == TRUE
veriTT(option) == TRUE
Zipper == TRUE
ZipperT(option) == TRUE
Z3 == TRUE
Z3T(option) == TRUE
Spass == TRUE
SpassT(option) == TRUE
LS4 == TRUE
LS4T(option) == TRUE
PTL == TRUE
Zenon == TRUE
ZenonT(option) == TRUE
Isa == TRUE
IsaT(option) == TRUE
IsaM(option) == TRUE
IsaMT(method, seconds) == TRUE
IsaWithSetExtensionality == TRUE
SlowZenon == TRUE
SlowerZenon == TRUE
VerySlowZenon == TRUE
SlowestZenon == TRUE
Auto == TRUE
SlowAuto == TRUE
SlowerAuto == TRUE
SlowestAuto == TRUE
Force == TRUE
SlowForce == TRUE
SlowerForce == TRUE
SlowestForce == TRUE
SimplifyAndSolve == TRUE
SlowSimplifyAndSolve == TRUE
SlowerSimplifyAndSolve == TRUE
SlowestSimplifyAndSolve == TRUE
Simplification == TRUE
SlowSimplification == TRUE
SlowerSimplification == TRUE
SlowestSimplification == TRUE
Blast == TRUE
SlowBlast == TRUE
SlowerBlast == TRUE
SlowestBlast == TRUE
AutoBlast == TRUE
AllProvers == TRUE
AllProversT(option) == TRUE
AllSMT == TRUE
AllSMTT(option) == TRUE
AllIsa == TRUE
AllIsaT(option) == TRUE
ExpandENABLED == TRUE
ExpandCdot == TRUE
AutoUSE == TRUE
Lambdify == TRUE
ENABLEDaxioms == TRUE
LevelComparison == TRUE
EnabledWrapper(Wrapped(_)) == FALSE
CdotWrapper(Wrapped(_)) == FALSE
Trivial == TRUE
\* Only the names, so that proofs can cite them.
THEOREM SetExtensionality == TRUE
THEOREM NoSetContainsEverything == TRUE
====
