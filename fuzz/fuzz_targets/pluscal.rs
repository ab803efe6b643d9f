//! Finding an algorithm, translating it, and comparing the translation with the file's.
#![no_main]

use primed_fuzz::{check_places, file};
use primed_pluscal::{Document, Options};
use primed_syntax::Span;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (sources, file, text) = file(bytes);
    let Some(document) = Document::find(file, &text) else { return };
    document.is_plausible();
    let fresh = document.translate(&Options::default());
    document.standing(fresh.as_ref().ok());
    match fresh.and_then(|fresh| Ok((document.with(&fresh)?, fresh))) {
        Ok((translated, fresh)) => {
            fresh.warnings.iter().for_each(|warning| check_places(warning, &sources));
            let Some(document) = Document::find(file, &translated) else { return };
            let (Some(body), Some(origins)) = (document.body(), document.origins(fresh)) else { return };
            let origin = origins(Span { file, start: body.start as u32, end: body.end as u32 });
            origin.inspect(|&origin| _ = sources.range(origin));
        }
        Err(error) => check_places(&error, &sources),
    }
});
