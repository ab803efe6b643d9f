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
