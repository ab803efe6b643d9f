//! Reasons and values as text.

use itertools::Itertools;
use primed_eval::inspect::{Access, Expected, Misfit, Reason};
use primed_search::ActionId;
use primed_syntax::{Diagnostic, Span};
use primed_value::Value;

use super::Explainer;

/// In characters.
const LONGEST_QUOTE: usize = 70;
const MOST_FACTS: usize = 8;

impl Explainer<'_, '_, '_> {
    /// What is true or false, and on the way to it.
    pub fn sentence(&mut self, reason: &Reason) -> String {
        let mut clauses = Vec::new();
        if !reason.definitions.is_empty() {
            clauses.push(format!("in {}", reason.definitions.iter().dedup().join(" > ")));
        }
        clauses.extend(self.choices(&reason.choices));
        if reason.is_primed {
            clauses.push("after the step".into());
        }
        clauses.push(self.verdict(reason.span, reason.holds));
        clauses.join(", ")
    }

    fn verdict(&self, span: Span, holds: bool) -> String {
        format!("{} is {}", self.quote(span), truth(holds))
    }

    pub(super) fn choices(&mut self, choices: &[(String, Value)]) -> Option<String> {
        let mut each = choices.iter().map(|(name, value)| format!("{name} = {}", self.inspector.brief(*value)));
        (!choices.is_empty()).then(|| format!("for {}", each.join(" and ")))
    }

    /// The values behind a reason, but for those that its sentence tells.
    pub fn facts(&mut self, reason: &Reason) -> Vec<String> {
        let mut facts = Vec::from_iter(reason.misfit.as_ref().map(|misfit| self.misfit(misfit)));
        facts.extend(reason.empty.map(|set| format!("{} is empty", self.excerpt(set))));
        for &(span, value) in &reason.parts {
            let (text, shown) = (self.excerpt(span), self.inspector.brief(value));
            let is_told = reason.choices.iter().any(|choice| choice.0 == text && choice.1 == value);
            if !is_told && text.replace(' ', "") != shown.replace(' ', "") {
                facts.push(format!("{text} = {shown}"));
            }
        }
        let premises = reason.premises.iter().map(|&(span, holds)| self.verdict(span, holds)).join(" and ");
        let premises = (!premises.is_empty()).then(|| format!("it matters because {premises}"));
        facts.into_iter().unique().take(MOST_FACTS).chain(premises).collect()
    }

    fn misfit(&mut self, misfit: &Misfit) -> String {
        let (mut place, mut element) = (self.excerpt(misfit.whole), String::new());
        for (index, access) in misfit.path.iter().enumerate() {
            match *access {
                Access::Key(key) => place = format!("{place}[{}]", self.inspector.brief(key)),
                Access::Field(name) => place = format!("{place}.{}", self.inspector.brief(name).trim_matches('"')),
                Access::Domain => place = format!("DOMAIN {place}"),
                Access::Element(_) if index + 1 == misfit.path.len() => {}
                Access::Element(value) => {
                    element += &format!("{place} has the element e = {}, and ", self.inspector.brief(value));
                    place = "e".into();
                }
            }
        }
        let verb = if matches!(misfit.path.last(), Some(Access::Element(_))) { "has the element" } else { "=" };
        let value = self.inspector.brief(misfit.value);
        let (Expected::In(other) | Expected::Equal(other) | Expected::Unchanged(other)) = misfit.expected;
        let other = self.inspector.heap().brief(other);
        match misfit.expected {
            Expected::In(_) => format!("{element}{place} {verb} {value}, which is not in {other}"),
            Expected::Equal(_) => format!("{element}{place} = {value}, but should be {other}"),
            Expected::Unchanged(_) => format!("{place} changes from {other} to {value}"),
        }
    }

    /// An action's name, with the values of its arguments.
    pub fn action(&mut self, action: ActionId) -> String {
        let label = self.model.action(action);
        let Some(name) = &label.name else { return self.quote(label.span) };
        let arguments = label.arguments.iter().map(|argument| self.inspector.brief(argument.1)).join(", ");
        if arguments.is_empty() { name.clone() } else { format!("{name}({arguments})") }
    }

    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", self.excerpt(span))
    }

    /// Source text on one line.
    pub fn excerpt(&self, span: Span) -> String {
        let text = self
            .narrator
            .sources
            .text(span)
            .lines()
            .filter_map(|line| line.split(" \\* ").next())
            .map(str::trim)
            .join(" ");
        match text.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => format!("{}...", &text[..end]),
            None => text,
        }
    }
}

pub fn truth(holds: bool) -> &'static str {
    if holds { "true" } else { "false" }
}

pub fn joined(sentence: String, facts: &[String]) -> String {
    if facts.is_empty() { sentence } else { format!("{sentence}: {}", facts.join(", ")) }
}

/// The line that ends a list that was cut short.
pub fn remainder(count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("- and {} more", count - shown))
}

/// `a, b and c`, or `a, b and 3 more`.
pub fn listed(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let rest = items.split_off(most - 1).len();
        items.push(format!("{rest} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Labels a place, unless it has a label already.
pub fn mark(diagnostic: &mut Diagnostic, span: Span, label: impl Into<String>) {
    diagnostic.span.get_or_insert(span);
    if diagnostic.related.iter().all(|related| related.0 != span) {
        diagnostic.related.push((span, label.into()));
    }
}
