//! The modules that need no file.

mod extensions;
mod tooling;

/// A built-in module. The evaluator supplies most operators natively, by module and operator name.
pub(crate) struct LibraryModule {
    pub name: &'static str,
    pub text: &'static str,
    /// The words of TLC's module of this name, in order of first use. They decide how TLC ranks equal strings.
    pub ranked_words: &'static str,
}

const STANDARD: &[LibraryModule] = &[
    LibraryModule {
        name: "Naturals",
        text: include_str!("Naturals.tla"),
        ranked_words: r"Nat == { } a b , CHOOSE n :",
    },
    LibraryModule {
        name: "Integers",
        text: include_str!("Integers.tla"),
        ranked_words: r"EXTENDS Naturals Int == { } a 0",
    },
    LibraryModule {
        name: "Reals",
        text: include_str!("Reals.tla"),
        ranked_words: r"EXTENDS Integers Real == a b CHOOSE m : Infinity i ( ) \A r",
    },
    LibraryModule {
        name: "Sequences",
        text: include_str!("Sequences.tla"),
        ranked_words: r"LOCAL INSTANCE Naturals Seq ( S ) == { 1 n -> ] : Nat } Len s CHOOSE t i |-> IF THEN
            ELSE Append , e << >> Head Tail CASE SubSeq m SelectSeq Test _ LET F 0 IN",
    },
    LibraryModule {
        name: "FiniteSets",
        text: include_str!("FiniteSets.tla"),
        ranked_words: r"LOCAL INSTANCE Naturals Sequences IsFiniteSet ( S ) == \E seq Seq : \A s n 1 Len ]
            Cardinality LET CS T IF { } THEN 0 ELSE CHOOSE x IN",
    },
    LibraryModule {
        name: "Bags",
        text: include_str!("Bags.tla"),
        ranked_words: r"EXTENDS TLC LOCAL INSTANCE Naturals IsABag ( B ) == -> { n Nat : 0 } ] BagToSet SetToBag
            S e |-> 1 BagIn , EmptyBag B1 B2 IF THEN ELSE LET IN d Sum f DSum elt CHOOSE BagUnion \A
            SubBag RemoveFromDom x y Combine BagSet i Biggest Range r s RSB BB << >> BagOfAll F _
            BagCardinality CopiesIn",
    },
    LibraryModule {
        name: "TLC",
        text: include_str!("TLC.tla"),
        ranked_words: r"LOCAL INSTANCE Naturals Sequences FiniteSets Print ( out , val ) == PrintT Assert IF
            THEN ELSE CHOOSE v : JavaTime n Nat TLCGet i TLCSet d e x { } |-> ] f g Permutations S
            -> \A w \E SortSeq s Op _ LET Perm p 1 Len j IN RandomElement Any ToString a b TLCEval",
    },
];

pub(crate) fn all() -> impl Iterator<Item = &'static LibraryModule> {
    [STANDARD, tooling::TOOLING, extensions::COMMUNITY, extensions::PROOFS, extensions::APALACHE].into_iter().flatten()
}

pub(crate) fn find(name: &str) -> Option<&'static LibraryModule> {
    all().find(|module| module.name == name)
}
