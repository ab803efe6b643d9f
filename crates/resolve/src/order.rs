//! The two orders that show in TLC's output: that of variables in a state, and that of strings.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::DeclId;

/// The spellings that TLC ranks before it reads any module.
const RANKED_SYMBOLS: &str = r"STRING FALSE TRUE BOOLEAN = /= . ' \lnot \neg \land \lor \equiv => SUBSET UNION
    DOMAIN \subseteq \in \notin \ \intersect \union \times ~> [] <> ENABLED UNCHANGED
    \cdot -+-> [ ^ / * - -. + ^+ ^* ^# < \leq > \geq ... .. | || && & $$ $ ?? %% % ##
    ++ -- ** // ^^ @@ !! |- |= -| =| <: :> := ::= \oplus \ominus \odot \oslash \otimes
    \uplus \sqcap \sqcup \div \wr \star \o \bigcirc \bullet \prec \succ \preceq
    \succeq \sim \simeq \ll \gg \asymp \subset \supset \supseteq \approx \cong
    \sqsubset \sqsubseteq \sqsupset \sqsupseteq \doteq \propto ~ ¬ □ ◇ /\ ∧ \/ ∨ <=> ≡
    ⇔ # ≠ <= =< ≤ >= ≥ \X × \cap ∩ \cup ∪ \circ ∘ (+) ⊕ (-) ⊖ (.) ⊙ (/) ⊘ (\X) ⊗ ≈ ≔ ≍
    ◯ ⩴ ● ⋅ ≅ ÷ ≐ ‥ … ‼ ≫ ⇒ ∈ ⫤ ↝ ≪ ⊣ ∉ ⇸ ≺ ⪯ ∝ ⁇ ⊨ ⊢ ∼ ≃ ⊓ ⊔ ⊏ ⊑ ⊐ ⊒ ⋆ ⊂ ⊆ ≻ ⪰ ⊃ ⊇ ⊎
    ‖ ≀ ⁺ @";

/// How many names TLC's symbol table holds before a module adds its own.
const PREDEFINED_NAMES: usize = 72;

/// Texts, ranked by when they were first seen.
pub(crate) struct StringOrder(IndexSet<String, FxBuildHasher>);

impl StringOrder {
    pub fn new() -> Self {
        let mut order = Self(IndexSet::with_capacity_and_hasher(512, FxBuildHasher));
        order.see_words(RANKED_SYMBOLS);
        order
    }

    pub fn see(&mut self, text: &str) {
        if !self.0.contains(text) {
            self.0.insert(text.to_owned());
        }
    }

    pub fn see_words(&mut self, words: &str) {
        words.split_ascii_whitespace().for_each(|word| self.see(word));
    }

    /// Ranks what TLC sees between reading the last module and resolving the first.
    pub fn finish_reading(&mut self) {
        self.see_words("LAMBDA >> <<");
    }

    pub fn into_texts(self) -> Vec<String> {
        self.0.into_iter().collect()
    }
}

/// Orders the variables as they lie in a Java `Hashtable` of all the root module's names.
///
/// `names` has every name in order of insertion. Those that are not variables matter only by making the table grow.
pub(crate) fn variable_order<'a>(names: impl Iterator<Item = (&'a str, Option<DeclId>)>) -> Vec<DeclId> {
    let mut buckets = 191;
    // Within one bucket, this runs from the back of the chain to its front.
    let mut variables: Vec<(usize, DeclId)> = Vec::new();
    for (size, (name, variable)) in (PREDEFINED_NAMES..).zip(names) {
        if size >= buckets * 3 / 4 {
            variables.sort_by_key(|(hash, _)| hash % buckets);
            variables.reverse();
            buckets = 2 * buckets + 1;
        }
        variables.extend(variable.map(|variable| (java_hash(name), variable)));
    }
    variables.sort_by_key(|(hash, _)| hash % buckets);
    variables.into_iter().map(|(_, variable)| variable).collect()
}

fn java_hash(text: &str) -> usize {
    let hash = text.encode_utf16().fold(0u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    (hash & 0x7fff_ffff) as usize
}
