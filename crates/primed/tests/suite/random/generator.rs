//! Writes a random, well-typed spec. Now and then it applies a function outside its domain, or the like.
//!
//! Each type has a list of templates, in which `<I>` stands for an integer expression, `<B>` for a Boolean one and so
//! on. `{x:I}` binds a fresh name of a type, which `{x}` repeats, and which holes after it may use.

use fastrand::Rng;

/// Integer, Boolean, Process, Set of processes, Function from processes to integers, Nested function, Record,
/// Queue of integers, Message, set of messages (T), baG of messages.
const TYPES: &str = "IBPSFNRQMTG";

/// Each variable's name, type and possible initial predicates.
const VARIABLES: [(&str, char, &[&str]); 11] = [
    ("n", 'I', &["n = 0", r"n \in 0..1"]),
    ("k", 'I', &["k = 1"]),
    ("b", 'B', &["b = FALSE", r"b \in BOOLEAN"]),
    ("s", 'S', &["s = {}", r"s \in SUBSET P", "s = P"]),
    ("f", 'F', &[r"f = [p \in P |-> 0]", r"f \in [P -> 0..1]"]),
    ("h", 'F', &[r"h = [p \in P |-> 1]"]),
    ("g", 'N', &[r"g = [p \in P |-> [o \in P |-> 0]]"]),
    ("r", 'R', &["r = [count |-> 0, who |-> {}]"]),
    ("q", 'Q', &["q = <<>>", "q = <<1>>"]),
    ("msgs", 'T', &["msgs = {}"]),
    ("bag", 'G', &["bag = <<>>"]),
];

const DEFINITIONS: &str = r#"CONSTANTS P
RECURSIVE Sum(_, _)
Sum(fn, set) == IF set = {} THEN 0 ELSE LET one == CHOOSE e \in set : TRUE IN fn[one] + Sum(fn, set \ {one})
Triangle[i \in Nat] == IF i = 0 THEN 0 ELSE i + Triangle[i - 1]
Pick(c, yes, no) == IF c THEN yes ELSE no
Twice(Op(_), x) == Op(Op(x))
Either(one, two) == one \/ two
Set(var, x) == var' = x
Put(fn, x) == IF x \in DOMAIN fn THEN [fn EXCEPT ![x] = (@ + 1) % 3] ELSE fn @@ (x :> 1)
Perms == Permutations(P)
"#;

fn leaves(kind: char) -> &'static [&'static str] {
    match kind {
        'I' => &["0", "1", "2"],
        'B' => &["TRUE", "TRUE", "FALSE"],
        'P' => &[r"(CHOOSE any \in P : TRUE)"],
        'S' => &["P", "{}", "P"],
        'F' => &[r"[any \in P |-> 1]"],
        'N' => &[r"[any \in P |-> [other \in P |-> 0]]"],
        'R' => &["[count |-> 1, who |-> P]"],
        'Q' => &["<<>>", "<<2, 0>>"],
        'M' => &[r#"[type |-> "ask", from |-> <P>, v |-> 0]"#, r#"[type |-> "stop", from |-> <P>]"#],
        'T' => &["{}"],
        _ => &["<<>>"],
    }
}

fn templates(kind: char) -> &'static [&'static str] {
    match kind {
        'I' => &[
            "((<I> + 1) % 3)",
            "((<I> + <I>) % 3)",
            "((<I> * <I>) % 3)",
            "<F>[<P>]",
            "<F>[<P>]",
            "<N>[<P>][<P>]",
            "<R>.count",
            "(Cardinality(<S>) % 3)",
            "Len(<Q>)",
            "(Sum(<F>, <S>) % 3)",
            "(Triangle[<I>] % 3)",
            "(Cardinality(<T>) % 3)",
            r"(CHOOSE {x:I} \in 0..2 : {x} = 2 \/ <B>)",
            "(CASE <B> -> <I> [] <B> -> <I> [] OTHER -> <I>)",
            "Twice(LAMBDA {x:I} : <I>, 1)",
            r"[{x:I} \in Nat |-> <I>][1]",
        ],
        'B' => &[
            "(<I> = <I>)",
            "(<I> < <I>)",
            "(<I> # <I>)",
            "(<F>[<P>] = <I>)",
            r"(<P> \in <S>)",
            r"(<P> \notin <S>)",
            "(<P> # <P>)",
            r"(<S> \subseteq <S>)",
            "(<Q> # <<>>)",
            "(<F> = <F>)",
            r"(<M> \in <T>)",
            r"(<M> \notin DOMAIN <G>)",
            r"(<B> \/ <B>)",
            r"(<B> \/ <B>)",
            r"(<B> /\ <B>)",
            "(<B> => <B>)",
            "(~<B>)",
            "Either(<B>, <B>)",
            r"(\E {x:P} \in <S> : <B>)",
            r"(\A {x:P} \in <S> : <B>)",
            r"(\E {x:P} \in P, {y:I} \in 0..1 : <B>)",
            r#"(\E {x:M} \in <T> : {x}.type = "ask" /\ <B>)"#,
            r#"(\A {x:M} \in <T> : {x}.type = "stop" => <B>)"#,
            r"(<F> \in [P -> 0..1])",
            r"(<I> \in {{x:I} \in Nat : <B>})",
            r"(<R> \in [count : 1..2, who : SUBSET P])",
        ],
        'P' => &["<M>.from", r"(CHOOSE {x:P} \in P : {x} \in <S> \/ TRUE)"],
        'S' => &[
            r"(<S> \cup {<P>})",
            r"(<S> \ {<P>})",
            r"(<S> \cap <S>)",
            r"(P \ <S>)",
            "<R>.who",
            "{<P>, <P>}",
            r"{{x:P} \in <S> : <B>}",
            r"{one.from : one \in <T>}",
            "(UNION {<S>, <S>})",
        ],
        'F' => &[
            "[<F> EXCEPT ![<P>] = <I>]",
            "[<F> EXCEPT ![<P>] = (@ + 1) % 3, ![<P>] = <I>]",
            r"[{x:P} \in P |-> <I>]",
            "<N>[<P>]",
        ],
        'N' => &[
            "[<N> EXCEPT ![<P>][<P>] = <I>]",
            "[<N> EXCEPT ![<P>] = <F>]",
            "[<N> EXCEPT ![<P>][<P>] = 1, ![<P>][<P>] = (@ + 1) % 2]",
        ],
        'R' => &[
            "[<R> EXCEPT !.count = <I>]",
            r"[<R> EXCEPT !.who = @ \cup {<P>}, !.count = 0]",
            "[who |-> <S>, count |-> <I>]",
        ],
        'Q' => &[
            "SubSeq(Append(<Q>, <I>), 1, 1)",
            "<<<I>, <I>>>",
            "SelectSeq(<Q>, LAMBDA {x:I} : <B>)",
            r"Tail(<<0>> \o <Q>)",
        ],
        'M' => &[r#"[type |-> "ask", from |-> <P>, v |-> <I>]"#, r#"[type |-> "stop", from |-> <P>]"#],
        'T' => &[
            r"(<T> \cup {<M>})",
            r"(<T> \cup {<M>})",
            r"(<T> \ {<M>})",
            r#"{{x:M} \in <T> : {x}.type = "ask" /\ <B>}"#,
        ],
        _ => &["Put(<G>, <M>)"],
    }
}

/// These fail in some states.
fn hazards(kind: char) -> &'static [&'static str] {
    match kind {
        'I' => &["Head(<Q>)", "<Q>[2]", r"(2 \div <I>)", "<M>.v", "<G>[<M>]"],
        'P' => &[r"(CHOOSE {x:P} \in <S> : TRUE)"],
        'B' => &["(<P> = <I>)", r#"(Pick(<B>, 1, "one") = 1)"#],
        _ => templates(kind),
    }
}

struct Generator {
    random: Rng,
    /// Variables, and bound names in scope.
    names: Vec<(String, char)>,
    variables: Vec<(&'static str, char)>,
    fresh: u32,
    /// One in this many expressions may fail.
    hazard_odds: u32,
}

impl Generator {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    fn expression(&mut self, kind: char, depth: u32) -> String {
        let named: Vec<_> = self.names.iter().filter(|name| name.1 == kind).map(|name| name.0.clone()).collect();
        let is_leaf = depth == 0 || self.one_in(if kind == 'B' { 12 } else { 2 });
        let choices = match () {
            () if is_leaf && !named.is_empty() && !self.one_in(if kind == 'I' { 2 } else { 12 }) => {
                return self.random.choice(named).unwrap();
            }
            () if is_leaf => leaves(kind),
            () if self.one_in(self.hazard_odds) => hazards(kind),
            () if self.one_in(8) => {
                &["(IF <B> THEN <*> ELSE <*>)", "Pick(<B>, <*>, <*>)", "(LET {x=I} IN <*>)", "(LET {x=S} IN <*>)"]
            }
            () => templates(kind),
        };
        let template = self.random.choice(choices).unwrap().replace("<*>", &format!("<{kind}>"));
        self.fill(&template, depth.saturating_sub(1), &mut |_| unreachable!())
    }

    /// `<A>` is filled by `action`.
    fn fill(&mut self, template: &str, depth: u32, action: &mut dyn FnMut(&mut Self) -> String) -> String {
        let (scope, mut text, mut rest) = (self.names.len(), String::new(), template);
        // A bound name comes into scope after the next " : " or the like, so that its own set cannot use it.
        let (mut bound, mut pending) = (std::collections::HashMap::new(), Vec::new());
        while !rest.is_empty() {
            let (piece, length) = match *rest.as_bytes() {
                [b'<', b'A', b'>', ..] => (action(self), 3),
                [b'<', kind, b'>', ..] if TYPES.contains(kind as char) => (self.expression(kind as char, depth), 3),
                [b'{', letter @ (b'x' | b'y'), b'}', ..] => (String::clone(&bound[&letter]), 3),
                [b'{', letter @ (b'x' | b'y'), how @ (b':' | b'='), kind, b'}', ..] => {
                    self.fresh += 1;
                    let name = format!("x{}", self.fresh);
                    bound.insert(letter, name.clone());
                    pending.push((name.clone(), kind as char));
                    (if how == b':' { name } else { format!("{name} == {}", self.expression(kind as char, depth)) }, 5)
                }
                _ => {
                    if [" : ", " |-> ", " IN "].iter().any(|start| rest.starts_with(start)) {
                        self.names.append(&mut pending);
                    }
                    (rest[..1].to_owned(), 1)
                }
            };
            text += &piece;
            rest = &rest[length..];
        }
        self.names.truncate(scope);
        text
    }

    /// Gives each of these variables a value.
    fn action(&mut self, open: &[(&'static str, char)], depth: u32) -> String {
        let templates: &[&str] = &[
            r"(<B> /\ <A>)",
            r"(<B> /\ <A>)",
            r"(<B> /\ <B> /\ <A>)",
            r"(<A> \/ <A>)",
            r"(<A> /\ <B>)",
            "(IF <B> THEN <A> ELSE <A>)",
            r"(\E {x:P} \in P : <A>)",
            r"(\E {x:P} \in <S> : <A>)",
            r"(\E {x:I} \in 0..1 : <A>)",
            "(LET {x=B} IN <A>)",
            "(LET {x=F} IN <A>)",
            r#"(\E {x:M} \in <T> : {x}.type = "ask" /\ <A>)"#,
            r"(\E {x:M} \in <T> : <B> /\ <A>)",
            "Either(<A>, <A>)",
            r"(\A {x:P} \in <S> \cup {self} : <A>)",
        ];
        if depth > 0 {
            let has_bag = self.variables.iter().any(|variable| variable.0 == "bag") && self.one_in(5);
            let template = if has_bag {
                r#"(\E {x:M} \in DOMAIN bag : bag[{x}] > 0 /\ {x}.type = "stop" /\ <A>)"#
            } else {
                self.random.choice(templates).unwrap()
            };
            return self.fill(template, 2, &mut |this| this.action(open, depth - 1));
        }
        let (changed, kept): (Vec<_>, Vec<_>) = open.iter().partition(|_| self.random.u32(..5) < 2);
        let scope = self.names.len();
        let mut conjuncts = Vec::new();
        for &(name, kind) in changed {
            let template = self
                .random
                .choice([r"@' = <*>", r"@' = <*>", r"@' = <*>", r"@' \in {<*>, <*>}", "Set(@, <*>)"])
                .unwrap();
            conjuncts.push(self.fill(
                &template.replace('@', name).replace("<*>", &format!("<{kind}>")),
                2,
                &mut |_| unreachable!(),
            ));
            if self.one_in(4) {
                self.names.push((format!("{name}'"), kind));
            }
        }
        let unchanged =
            format!("UNCHANGED <<{}>>", kept.iter().map(|variable| variable.0).collect::<Vec<_>>().join(", "));
        conjuncts.insert(self.random.usize(..=conjuncts.len()), unchanged);
        if self.one_in(6) {
            conjuncts.push(self.expression('B', 2));
        }
        self.names.truncate(scope);
        format!("({})", conjuncts.join(r" /\ "))
    }
}

/// A module's body and its configuration.
pub fn spec(seed: u64) -> (String, String) {
    let mut random = Rng::with_seed(seed);
    let count = random.usize(2..=5);
    let chosen = random.choose_multiple(VARIABLES, count);
    let variables: Vec<_> = chosen.iter().map(|&(name, kind, _)| (name, kind)).collect();
    let initial: Vec<_> = chosen.iter().map(|variable| *random.choice(variable.2).unwrap()).collect();
    let names = variables.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect();
    let hazard_odds = random.choice([25, 200, u32::MAX, u32::MAX]).unwrap();
    let mut it = Generator { random, names, variables: variables.clone(), fresh: 0, hazard_odds };

    let listed = variables.iter().map(|variable| variable.0).collect::<Vec<_>>().join(", ");
    let mut body = format!(
        "{DEFINITIONS}VARIABLES {listed}, age\nvars == <<{listed}, age>>\nInit == {} /\\ age = 0\n",
        initial.join(r" /\ ")
    );
    let mut disjuncts = Vec::new();
    for number in 0..it.random.usize(2..=4) {
        it.names.push(("self".into(), 'P'));
        let depth = it.random.u32(0..=3);
        let action = it.action(&variables, depth);
        it.names.pop();
        body += &format!("Step{number}(self) == {action} /\\ age' = age + 1\n");
        disjuncts.push(format!(r"(\E self \in P : Step{number}(self))"));
    }
    let [invariant, other, constraint] = [3, 3, 2].map(|depth| it.expression('B', depth));
    let view = variables[1..].iter().map(|variable| variable.0).collect::<Vec<_>>().join(", ");
    body += &format!(
        "Next == {}\nYoung == age <= 3\nInv == age >= 0 /\\ ({invariant} \\/ {other} \\/ age < 2)\nBound == age < 1 \\/ {constraint}\n\
         Shown == <<{view}, age>>\nSteady == [][age < 2 \\/ {other} \\/ ({invariant})']_vars\nLive == Init /\\ [][Next]_vars\n\
         Ready == age < 2 \\/ \\E self \\in P : ENABLED Step0(self)",
        disjuncts.join(r" \/ ")
    );
    let mut config = format!(
        "CONSTANT P = {}\nSPECIFICATION Live\nCONSTRAINT Young\n",
        if it.one_in(2) { "{p1, p2}" } else { "{p1, p2, p3}" }
    );
    let extras = [
        (2, "INVARIANT Inv"),
        (5, "CONSTRAINT Bound"),
        (3, "SYMMETRY Perms"),
        (5, "VIEW Shown"),
        (4, "PROPERTY Steady"),
        (6, "INVARIANT Ready"),
    ];
    config.extend(extras.into_iter().filter(|extra| it.one_in(extra.0)).map(|extra| format!("{}\n", extra.1)));
    config += if it.one_in(8) { "" } else { "CHECK_DEADLOCK FALSE\n" };
    (body, config)
}
