//! The checker as a whole, tested in TLA+. Expected values, counts and traces are TLC's unless a case says otherwise.

mod cli;
mod diagnostics;
mod effects;
mod examples;
mod expressions;
mod flags;
mod harness;
mod java;
mod lassos;
mod library;
mod mistakes;
mod models;
mod modes;
mod random;
mod recursion;
mod trace_files;
mod tutorial;
