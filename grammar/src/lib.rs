//! The pest grammar of TLA+ text, which TLC's configuration files share.
//!
//! It says where modules, comments and tokens begin and end. How tokens nest depends on their columns and on ranges of
//! precedence, which a PEG cannot express, so `primed-syntax` builds the tree. Nothing here knows which words
//! are keywords, or what a token means.

#[derive(pest_derive::Parser)]
#[grammar = "tla.pest"]
pub struct Grammar;

/// The text of a PlusCal algorithm, whose tree `primed-pluscal` builds.
pub mod pluscal {
    #[derive(pest_derive::Parser)]
    #[grammar = "pluscal.pest"]
    pub struct Grammar;
}
