//! The pest grammars of TLA+ and of TLC's configuration files.
