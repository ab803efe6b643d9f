//! A TLA+ model checker that gives TLC's answers, without a JVM.
