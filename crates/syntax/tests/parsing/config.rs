//! Configuration files.

use primed_syntax::config::Literal::{Bool, Int, ModelValue, Set};
use primed_syntax::config::{Config, Literal, Name, Replacement};
use primed_syntax::{Diagnostic, FileId, parse_config, parse_embedded_config};

fn parse(text: &str) -> Result<Config, Diagnostic> {
    parse_config(FileId(0), text)
}

fn texts<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<&'a str> {
    names.into_iter().map(|name| &*name.text).collect()
}

#[test]
fn sections_fill_their_fields_however_the_file_is_saved() {
    let clean = "INIT I NEXT N \\* 注\nINVARIANT A\n\tB (* C *) PROPERTIES\nINVARIANTS D\nCHECK_DEADLOCK FALSE \\* end";
    for text in [clean.to_owned(), clean.replace('\n', "\r\n"), format!("\u{FEFF}{clean}")] {
        let config = parse(&text).unwrap();
        assert_eq!(texts(config.init.iter().chain(&config.next)), ["I", "N"]);
        assert_eq!(texts(&config.invariants), ["A", "B", "D"]);
        assert_eq!((config.properties.len(), config.check_deadlock), (0, Some(false)));
    }
}

#[test]
fn values() {
    let config = parse(r#"CONSTANT F(1, TRUE) = {-2147483648, "a\n", m, {}}"#).unwrap();
    let value = Set(vec![Int(i32::MIN), Literal::String(r"a\n".into()), ModelValue("m".into()), Set(vec![])]);
    assert_eq!(config.overrides[0].replacement, Replacement::Value { arguments: vec![Int(1), Bool(true)], value });
}

#[test]
fn overrides_may_name_instances_symbols_and_modules() {
    let overrides = parse(r"CONSTANTS I!Op <- D  \prec <- [M] Less  N = [K] 1").unwrap().overrides;
    assert_eq!(texts(overrides.iter().map(|entry| &entry.name)), ["I!Op", r"\prec", "N"]);
    assert_eq!(texts(overrides.iter().flat_map(|entry| &entry.module)), ["M", "K"]);
    assert!(matches!(&overrides[1].replacement, Replacement::Definition(name) if name.text == "Less"));
}

#[test]
fn a_stray_character_never_hides_a_check() {
    for text in ["INIT I; INVARIANT A", "INVARIANT A; B", "INIT I (* INVARIANT A", "INIT I \"\nPROPERTY P"] {
        assert!(parse(text).unwrap_err().help.unwrap().contains("TLC would ignore"), "{text}");
    }
    assert_eq!(texts(&parse("INVARIANT A;").unwrap().invariants), ["A"]);
    assert_eq!(texts(&parse("INIT I ; the end").unwrap().init), ["I"]);
}

#[test]
fn mistakes_are_explained() {
    for (text, words) in [
        ("INIT A INIT B", "given twice"),
        ("NEXT", "the end of the file"),
        ("invariant A", "did you mean `INVARIANT`?"),
        ("INVARIANTS A, B", "not commas"),
        ("CHECK_DEADLOCK no", "TRUE or FALSE"),
        ("CONSTANT N = 2147483648", "32 bits"),
        ("CONSTANT N = <<1 + 1>>", "`Constant <- Definition`"),
        ("CONSTANT N = 1..M", "ends of an interval"),
        ("CONSTANT N = [a |-> 1, b]", "`Constant <- Definition`"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(format!("{error:?}").contains(words), "{text}: {error:?}");
    }
}

#[test]
fn a_block_in_a_module_file_is_found_by_name() {
    let clean = "---- MODULE M ----\n====\n---- CONFIG MM ----\nINIT A\n====\n---- CONFIG M ----\nINIT B\n====\nINIT C";
    for text in [clean.to_owned(), clean.replace('\n', "\r\n")] {
        let init = parse_embedded_config(FileId(0), &text, "M").unwrap().unwrap().init.unwrap();
        assert_eq!(&text[init.span.start as usize..init.span.end as usize], "B");
        assert_eq!(parse_embedded_config(FileId(0), &text, "Other"), Ok(None));
    }
}
