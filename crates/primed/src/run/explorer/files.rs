//! The files that the page shows, and places in them.

use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexMap;
use primed_syntax::{Diagnostic, Severity, Sources, Span};
use serde_json::{Value as Json, json};

use crate::Check;
use crate::check::module_name;

/// The user's files as they were written, by their names without folders.
pub struct Files<'s> {
    sources: &'s Sources,
    pub texts: IndexMap<&'s str, &'s str>,
}

impl<'s> Files<'s> {
    pub fn of(sources: &'s Sources) -> Self {
        // Of two with one name, the first is a translation and the second what was written.
        let named = sources.files().iter().map(|file| (file_name(&file.name), &*file.text));
        let is_users = |&(name, text): &(&str, &str)| {
            (name.ends_with(".tla") || name.ends_with(".cfg")) && !primed_resolve::is_built_in(module_name(name), text)
        };
        Self { sources, texts: named.filter(is_users).collect() }
    }

    pub fn model(&self, check: &Check, diagnostics: &[Diagnostic]) -> Json {
        let own = [&check.spec].into_iter().chain(&check.config).map(|file| (file_name(&file.name), &*file.text));
        let texts: IndexMap<_, _> = own.chain(self.texts.clone()).collect();
        let files: Json = texts.iter().map(|(name, text)| json!({"name": name, "text": text})).collect();
        let (problems, mut hasher) = (self.problems(diagnostics), DefaultHasher::new());
        (texts.as_slice(), problems.to_string()).hash(&mut hasher);
        let revision = format!("{:x}", hasher.finish());
        json!({"name": check.spec.module_name(), "files": files, "problems": problems, "revision": revision})
    }

    /// In UTF-16 units, as the page counts. Null for a place that is in none of these files.
    pub fn place(&self, span: Span) -> Json {
        let span = self.sources.origin(span);
        let file = self.sources.file(span.file);
        let offset = |bytes: u32| file.text[..file.text.floor_char_boundary(bytes as usize)].encode_utf16().count();
        match self.texts.get_key_value(file_name(&file.name)) {
            Some((name, &text)) if text == &*file.text => {
                json!({"file": name, "start": offset(span.start), "end": offset(span.end)})
            }
            _ => Json::Null,
        }
    }

    pub fn problems(&self, diagnostics: &[Diagnostic]) -> Json {
        // The page shows an algorithm as it is written, so it has no use for a translation in the file.
        diagnostics.iter().filter(|it| it.code != "untranslated").map(|it| self.problem(it)).collect()
    }

    pub fn problem(&self, diagnostic: &Diagnostic) -> Json {
        let related = diagnostic.related.iter().map(|(span, why)| json!({"message": why, "place": self.place(*span)}));
        json!({
            "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
            "code": diagnostic.code,
            "message": diagnostic.message,
            "help": diagnostic.help,
            "place": diagnostic.span.map(|span| self.place(span)),
            "related": related.collect::<Json>(),
        })
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(std::path::is_separator).next().unwrap_or_default()
}
