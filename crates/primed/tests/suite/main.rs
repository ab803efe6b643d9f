//! The checker as a whole, tested in TLA+. Expected values, counts and traces are TLC's unless a case says otherwise.

mod cli;
mod comparison;
mod diagnostics;
mod effects;
mod examples;
mod explanations;
mod expressions;
mod flags;
mod harness;
mod java;
mod lassos;
mod library;
mod mistakes;
mod models;
mod modes;
mod mutation;
mod pluscal;
mod questions;
mod random;
mod recursion;
mod reductions;
mod repl;
mod testing;
mod trace_files;
mod tutorial;
mod vacuity;
