//! Lines and columns.

use primed_syntax::{Sources, parse_modules};

use crate::{first_body, in_module};

/// Where the body of the first definition of the last module starts and ends.
fn place(text: &str) -> [u32; 4] {
    let mut sources = Sources::default();
    let file = parse_modules(sources.add("M.tla", text), text).unwrap();
    let (first, last) = sources.range(first_body(&file.modules.last().unwrap().module).span);
    [first.line, first.column, last.line, last.column]
}

#[test]
fn an_expression_runs_from_its_first_token_to_its_last() {
    assert_eq!(place(&in_module("A == (a) + (b) \\* note")), [2, 6, 2, 14]);
    assert_eq!(place(&in_module("A == /\\ a\n     /\\ LET b == 1\n        IN  b\n\nB == 1")), [2, 6, 4, 13]);
}

#[test]
fn every_line_ending_counts_once() {
    for ending in ["\n", "\r\n", "\r"] {
        assert_eq!(place(&in_module("\nA ==\n  1").replace('\n', ending)), [4, 3, 4, 3]);
    }
}

#[test]
fn columns_are_utf16_units_with_tab_stops() {
    assert_eq!(place(&in_module("A ==\tx\t+ 1")), [2, 9, 2, 19]);
    assert_eq!(place(&in_module("A ≜ (*é😀*) ⟨⟩")), [2, 13, 2, 14]);
    assert_eq!(place("\u{FEFF}---- MODULE M ---- A == 1 ===="), [1, 26, 1, 26]);
}

#[test]
fn a_later_module_counts_lines_from_its_header() {
    assert_eq!(place(&(in_module("A == 1") + &in_module("\nB == 2"))), [3, 6, 3, 6]);
}
