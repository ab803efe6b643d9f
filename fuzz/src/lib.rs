//! What the fuzz targets share.

use primed_syntax::{Diagnostic, FileId, Sources};

/// The bytes as a file that primed has read.
pub fn file(bytes: &[u8]) -> (Sources, FileId, String) {
    let (mut sources, text) = (Sources::default(), String::from_utf8_lossy(bytes).into_owned());
    let file = sources.add("M.tla", &*text);
    (sources, file, text)
}

/// Panics unless each place of a diagnostic is a range of whole characters in its file.
pub fn check_places(diagnostic: &Diagnostic, sources: &Sources) {
    for span in diagnostic.span.into_iter().chain(diagnostic.related.iter().map(|related| related.0)) {
        let (first, last) = sources.range(span);
        assert!(first <= last, "{diagnostic:?}");
    }
}
