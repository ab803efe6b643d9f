//! Whether the translation that a module holds still says what its algorithm does.

use primed_syntax::Span;

use super::equivalence::{Gist, looks_untouched};
use super::{Document, Translation};
use crate::{checksum, lexer, options};

/// How the translation in a file stands to its algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Missing,
    Current,
    /// It is as the translator left it, but the algorithm now says something else.
    Stale,
    /// It has been changed by hand.
    Edited {
        has_algorithm_changed: bool,
    },
    /// It differs from the algorithm, and may be meant to: it is old or edited and has no checksum, or the
    /// algorithm is outside the module.
    Different,
    /// It differs from the algorithm, and nothing tells which of the two was changed.
    Doubtful,
    /// It differs from the algorithm as it would if it was made with options that the file does not record.
    Optioned,
    /// It may differ, and its marker says that this is meant.
    Waived,
}

impl<'t> Document<'t> {
    /// Whether the checksums of the algorithm and of the translation are wrong. `fresh` is `None` for a bad algorithm.
    pub fn divergence(&self, fresh: Option<&Translation>) -> [bool; 2] {
        let [pcal, tla] = self.checksums().filter(|_| self.is_in_module()).unwrap_or_default();
        [
            pcal.is_some_and(|sum| fresh.is_none_or(|fresh| fresh.algorithm_checksum != sum)),
            tla.is_some_and(|sum| checksum::of_translation(self.body_text()) != sum),
        ]
    }

    /// `fresh` is `None` for a bad algorithm.
    pub fn standing(&self, fresh: Option<&Translation>) -> Standing {
        if self.marker.is_none() || self.body.is_some() && self.body_text().trim().is_empty() {
            return Standing::Missing;
        }
        let [has_algorithm_changed, is_edited] = self.divergence(fresh);
        // A checksum covers neither a `--fair` algorithm nor the options.
        let is_covered = !self.is_fair() && options::statement(self.text).is_none();
        match self.checksums() {
            _ if is_edited => Standing::Edited { has_algorithm_changed },
            _ if !self.is_in_module() && !fresh.is_some_and(|fresh| self.says_the_same(fresh)) => Standing::Different,
            Some([Some(_), Some(_)]) if is_covered && !has_algorithm_changed => Standing::Current,
            _ if fresh.is_some_and(|fresh| self.says_the_same(fresh)) => Standing::Current,
            Some([None, _] | [_, None]) => Standing::Waived,
            _ if fresh.is_some_and(|it| self.may_owe_to_options(it, has_algorithm_changed)) => Standing::Optioned,
            Some(_) => Standing::Stale,
            None if fresh.is_some_and(|fresh| looks_untouched(self.body_text(), &fresh.text)) => Standing::Doubtful,
            None => Standing::Different,
        }
    }

    /// A map from spans in the file's own translation to the algorithm, if the two agree with `fresh`. The spans that
    /// it gives are in the text that `fresh` was made from.
    pub fn origins(&self, fresh: Translation) -> Option<impl Fn(Span) -> Option<Span> + use<>> {
        let (start, own, other) = (self.body.as_ref()?.start, Gist::of(self.body_text()), Gist::of(&fresh.text));
        own.agrees_with(&other).then_some(move |span: Span| {
            let range = (span.start as usize).checked_sub(start)?..(span.end as usize).checked_sub(start)?;
            fresh.map.origin(&own.counterpart(&range, &other)?)
        })
    }

    /// Whether the file's translation shows what `-wf`, `-sf`, `-wfNext`, `-nof`, `-noDoneDisjunct` or `-labelRoot` do,
    /// which a fresh one would undo.
    fn may_owe_to_options(&self, fresh: &Translation, has_algorithm_changed: bool) -> bool {
        let counts = |word: &str| [self.body_text(), &fresh.text].map(|text| text.matches(word).count());
        let lacks = |word: &str| matches!(counts(word), [0, (1..)]);
        let fairness = ["WF_vars(", "SF_vars("].map(counts);
        // What the file does record overrides a command line.
        fresh.options.fairness.is_none()
            && (fairness.iter().any(|[own, other]| own > other)
                || self.checksums().is_some() && !has_algorithm_changed && lacks("F_vars("))
            || lacks("Terminating ==")
            || !fresh.added_labels.is_empty() && lacks(&fresh.options.label_root)
    }

    fn says_the_same(&self, fresh: &Translation) -> bool {
        self.body_text() == fresh.text || Gist::of(self.body_text()).agrees_with(&Gist::of(&fresh.text))
    }

    fn checksums(&self) -> Option<[Option<&'t str>; 2]> {
        let line = &self.text[self.marker.clone().filter(|_| self.body.is_some())?];
        Some(lexer::checksums(line)?.map(|place| place.map(|place| &line[place])))
    }

    fn body_text(&self) -> &'t str {
        &self.text[self.body().unwrap_or_default()]
    }

    /// TLC disregards an algorithm in the text above the module, and so nobody is told when it drifts.
    fn is_in_module(&self) -> bool {
        self.text[..self.keyword.start].contains("MODULE")
    }
}
