//! Additions to a spec and its configuration that are not in their files.

use primed_syntax::config::{Config, Name};
use primed_syntax::{Diagnostic, FileId, Sources, Span, parse_config, parse_modules};

use crate::Source;
use crate::question::{Question, SUBJECT};

/// What messages call the source of an amendment.
pub(crate) const COMMAND_LINE: &str = "the command line";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amendments {
    /// Each as it would stand under CONSTANTS, such as `N = 5`. It replaces the configuration's entry.
    pub constants: Vec<String>,
    /// Expressions in the scope of the root module.
    pub invariants: Vec<String>,
    /// A state this many steps deep, counting the first, is a violation.
    pub level_limit: Option<u32>,
    /// Each `Module!Operator`.
    pub postconditions: Vec<String>,
    /// Asked in place of the configuration's checks.
    pub question: Option<Question>,
}

impl Amendments {
    /// Names and bodies.
    fn invariants(&self) -> Vec<(String, String)> {
        let named = self.invariants.iter().enumerate().map(|(index, body)| (numbered("_inv", index), body.clone()));
        let limit = |level: u32| format!(r#"LET _TLC == INSTANCE TLC IN _TLC!TLCGet("level") # {}"#, level.max(1));
        named.chain(self.level_limit.map(|level| ("_invlevel".into(), limit(level)))).collect()
    }

    fn postconditions(&self, root: &str) -> Vec<(String, String)> {
        let body = |text: &str| match text.split_once('!') {
            Some((module, operator)) if module != root => format!("LET _M == INSTANCE {module} IN _M!{operator}"),
            split => split.map_or(text, |split| split.1).to_owned(),
        };
        let named = |(index, text): (usize, &String)| (numbered("_postCondition", index), body(text));
        self.postconditions.iter().enumerate().map(named).collect()
    }

    fn definitions(&self, spec: &Source) -> Vec<(String, String)> {
        let asked = self.question.iter().filter_map(Question::expression).map(|body| (SUBJECT.into(), body.into()));
        [asked.collect(), self.invariants(), self.postconditions(spec.module_name())].concat()
    }

    /// Has messages show the added expressions as they were given, and not as lines that the user's file lacks.
    pub(crate) fn set_origins(&self, spec: &Source, root: FileId, sources: &mut Sources) {
        for (name, body) in self.definitions(spec) {
            let head = format!("\n{name} ==\n");
            let Some(start) = sources.file(root).text.rfind(&format!("{head}{body}\n")) else { continue };
            let (start, length) = ((start + head.len()) as u32, body.len() as u32);
            let file = sources.add(COMMAND_LINE, body);
            // An unfinished expression is noticed at the line after it.
            sources.set_origins(root, move |span| {
                let offset = span.start.checked_sub(start).filter(|&offset| offset <= length + 1)?;
                Some(Span { file, start: offset.min(length), end: (span.end - start).min(length) })
            });
        }
    }

    /// The root's text, with definitions added at the end of its module so that all else keeps its place.
    pub(crate) fn spec_text(&self, spec: &Source) -> String {
        let definitions = self.definitions(spec);
        let mut text = spec.text.clone();
        if !definitions.is_empty()
            && let Ok(parsed) = parse_modules(FileId(0), &spec.text)
        {
            let end = text[..parsed.modules[0].module.span.end as usize].trim_end_matches('=').len();
            let lines: String = definitions.iter().map(|(name, body)| format!("{name} ==\n{body}\n")).collect();
            text.insert_str(end, &format!("\n{lines}"));
        }
        text
    }

    /// `is_declared` says whether the spec has a name.
    pub(crate) fn amend(
        &self,
        config: &mut Config,
        sources: &mut Sources,
        is_declared: impl Fn(&str) -> bool,
    ) -> Result<(), Diagnostic> {
        for constant in &self.constants {
            let text = format!("CONSTANT {constant}");
            for entry in parse_config(sources.add(COMMAND_LINE, &*text), &text)?.overrides {
                if entry.module.is_none() && !is_declared(&entry.name.text) {
                    let message = format!("the spec has no constant `{}`", entry.name.text);
                    return Err(Diagnostic::error("unknown-name", entry.name.span, message));
                }
                let place = config.overrides.iter().position(|old| old.name.text == entry.name.text);
                config.overrides.retain(|old| old.name.text != entry.name.text);
                config.overrides.insert(place.unwrap_or(0), entry);
            }
        }
        let mut name = |(text, _): (String, String)| {
            let span = Span { file: sources.add(COMMAND_LINE, &*text), start: 0, end: text.len() as u32 };
            Name { text, span }
        };
        config.invariants.extend(self.invariants().into_iter().map(&mut name));
        config.postconditions.extend(self.postconditions("").into_iter().map(name));
        Ok(())
    }
}

/// `name`, `name2`, `name3` ...
fn numbered(name: &str, index: usize) -> String {
    if index == 0 { name.into() } else { format!("{name}{}", index + 1) }
}
