//! TLA+ modules and configuration files, from text to syntax trees.

pub mod config;
mod diagnostic;
mod source;

pub use diagnostic::{Diagnostic, Severity};
pub use source::{FileId, Position, SourceFile, Sources, Span};
