//! Tests of name resolution and level checking, on modules held in strings.

mod loading;
mod orders;
mod shapes;
mod verdicts;

use primed_resolve::{DefId, Loader, Resolved, Spec, Symbol};
use primed_syntax::{Diagnostic, Sources};

/// The names and bodies of the modules that have a file.
struct Files<'a>(&'a [(&'a str, &'a str)]);

impl Loader for Files<'_> {
    fn load(&mut self, name: &str) -> Result<Option<(String, String)>, String> {
        if name == "Unreadable" {
            return Err("permission denied".into());
        }
        Ok(self.0.iter().find(|file| file.0 == name).map(|file| (format!("{name}.tla"), module(name, file.1))))
    }
}

fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====\n")
}

fn resolve_text(text: &str, files: &[(&str, &str)]) -> Result<Resolved, Vec<Diagnostic>> {
    let mut sources = Sources::default();
    let root = sources.add("Root.tla", text);
    primed_resolve::resolve(&mut sources, root, "Root", &mut Files(files))
}

fn resolve(body: &str, files: &[(&str, &str)]) -> Result<Resolved, Vec<Diagnostic>> {
    resolve_text(&module("Root", body), files)
}

fn spec(body: &str, files: &[(&str, &str)]) -> Spec {
    resolve(body, files).unwrap().spec
}

fn def(spec: &Spec, name: &str) -> DefId {
    let Symbol::Def(def) = spec[spec.root].scope[name] else { panic!("{name} is not a definition") };
    def
}

fn codes(result: &Result<Resolved, Vec<Diagnostic>>) -> Vec<&'static str> {
    result.as_ref().map_or_else(|errors| errors, |resolved| &resolved.warnings).iter().map(|it| it.code).collect()
}
