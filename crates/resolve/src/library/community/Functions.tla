---- MODULE Functions ----
EXTENDS Integers, Folds
\* Built into the evaluator: these bodies only give each operator its level.
Range(f) == CHOOSE v : f
IsInjective(f) == CHOOSE v : f
AntiFunction(f) == CHOOSE v : f
FoldFunctionOnSet(op(_, _), base, f, keys) == op(f[keys], base)
FoldFunction(op(_, _), base, f) == op(f, base)
SumFunctionOnSet(f, keys) == CHOOSE v : f[keys]
SumFunction(f) == CHOOSE v : f

Restrict(f, keys) == [key \in keys |-> f[key]]
RestrictDomain(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(key)})
RestrictValues(f, Keep(_)) == Restrict(f, {key \in DOMAIN f : Keep(f[key])})
IsRestriction(part, whole) == DOMAIN part \subseteq DOMAIN whole /\ \A key \in DOMAIN part : part[key] = whole[key]
Pointwise(f, g, op(_, _)) == [key \in DOMAIN f |-> op(f[key], g[key])]
Inverse(f, keys, images) == [image \in images |-> CHOOSE key \in keys : image \notin Range(f) \/ f[key] = image]
Injection(S, T) == {f \in [S -> T] : IsInjective(f)}
Surjection(S, T) == {f \in [S -> T] : T \subseteq Range(f)}
Bijection(S, T) == {f \in Injection(S, T) : T \subseteq Range(f)}
ExistsInjection(S, T) == {} # Injection(S, T)
ExistsSurjection(S, T) == {} # Surjection(S, T)
ExistsBijection(S, T) == {} # Bijection(S, T)
====
