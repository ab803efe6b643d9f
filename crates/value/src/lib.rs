//! Immutable, hash-consed TLA+ values.
