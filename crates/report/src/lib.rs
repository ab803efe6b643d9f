//! What a model checking run says, in TLC's words.
