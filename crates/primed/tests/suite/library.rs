//! The built-in modules as wholes. Their operators are tested in `expressions/`.

use std::path::Path;

use crate::expressions::evaluate;

#[test]
fn every_module_loads() {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("../resolve/src/library");
    for folder in ["community", "proofs", "apalache"] {
        for entry in library.join(folder).read_dir().unwrap() {
            let file = entry.unwrap().file_name().into_string().unwrap();
            if let Some(name) = file.strip_suffix(".tla") {
                assert_eq!(evaluate(&format!("EXTENDS {name}, TLC"), "1"), "1", "{name}");
            }
        }
    }
}

#[test]
fn the_states_of_a_trace_share_what_they_have_in_common() {
    let body = "VARIABLE log  Init == log = <<>>  Next == log' = Append(log, {Len(log)})  Short == Len(log) < 2";
    let states = crate::harness::model(body, "INIT Init NEXT Next INVARIANT Short").run().behaviour.states;
    let first_entry = |index: usize| match &states[index].variables[0].1 {
        primed::Value::Sequence(log) if let primed::Value::Set(entry) = &log[0] => entry.clone(),
        other => panic!("{other}"),
    };
    assert!(std::sync::Arc::ptr_eq(&first_entry(1), &first_entry(2)));
}
