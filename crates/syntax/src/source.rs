//! Source texts, and places in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::lexer;

/// A file of a [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A line and a column as SANY counts them, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// What messages call the file: its path, as the user would write it.
    pub name: String,
    pub text: Arc<str>,
}

/// Every file that one run has read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// One for each file, made when first needed.
    lines: Vec<OnceLock<Lines>>,
    origins: Vec<(FileId, Origins)>,
}

/// Takes a span of generated text to the text that it was made from.
#[derive(Clone)]
struct Origins(Arc<dyn Fn(Span) -> Option<Span> + Send + Sync>);

impl std::fmt::Debug for Origins {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Origins")
    }
}

impl Sources {
    /// Says that some of a file is generated, and where each span of that part comes from.
    pub fn set_origins(&mut self, file: FileId, origin: impl Fn(Span) -> Option<Span> + Send + Sync + 'static) {
        self.origins.push((file, Origins(Arc::new(origin))));
    }

    /// The place to show a reader for a span: the span itself, unless it is in generated text.
    pub fn origin(&self, span: Span) -> Span {
        let mut origins = self.origins.iter().rev().filter(|origins| origins.0 == span.file);
        origins.find_map(|(_, origins)| origins.0(span)).unwrap_or(span)
    }

    /// The first file of this name.
    pub fn find(&self, name: &str) -> Option<FileId> {
        self.files.iter().position(|file| file.name == name).map(|index| FileId(index as u32))
    }

    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.files.push(SourceFile { name: name.into(), text: text.into() });
        self.lines.push(OnceLock::new());
        FileId(self.files.len() as u32 - 1)
    }

    /// In the order in which they were added.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.start as usize..span.end as usize]
    }

    /// The positions of a span's first and last characters, as TLC prints them.
    ///
    /// SANY reads each module after a file's first as a file of its own, so such a module's lines count from its
    /// header. To send a reader to a place in the file, use [`Sources::position`].
    pub fn range(&self, span: Span) -> (Position, Position) {
        let last = self.text(span).char_indices().next_back().map_or(0, |(offset, _)| offset);
        let lines_before = self.lines(span.file).before_module_at(span.start as usize);
        let locate = |offset| {
            let position = self.position(span.file, offset);
            Position { line: position.line - lines_before, ..position }
        };
        (locate(span.start), locate(span.start + last as u32))
    }

    /// The position in its file of the character at a byte offset.
    pub fn position(&self, file: FileId, offset: u32) -> Position {
        let lines = self.lines(file);
        let (offset, stride) = (offset as usize, offset as usize / COLUMN_STRIDE);
        let before = &self.file(file).text.as_bytes()[stride * COLUMN_STRIDE..offset];
        Position { line: lines.index_of(offset) as u32 + 1, column: column_after(lines.columns[stride], before) }
    }

    /// The bytes of a line, without its ending. `None` if the file has no line of that number.
    pub fn line(&self, file: FileId, number: u32) -> Option<Range<usize>> {
        let (starts, text) = (&self.lines(file).starts, &self.file(file).text);
        let start = *starts.get(number.checked_sub(1)? as usize)?;
        let end = starts.get(number as usize).map_or(text.len(), |&next| next);
        Some(start..start + text[start..end].trim_end_matches(['\r', '\n']).len())
    }

    fn lines(&self, file: FileId) -> &Lines {
        self.lines[file.0 as usize].get_or_init(|| Lines::new(&self.file(file).text))
    }
}

/// Columns are kept for offsets this far apart, so that finding one takes no longer on a long line.
const COLUMN_STRIDE: usize = 256;

#[derive(Clone, Debug)]
struct Lines {
    starts: Vec<usize>,
    columns: Vec<u32>,
    later_modules: Vec<Range<usize>>,
}

impl Lines {
    fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let starts = std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        // Nearly every file has one module, and need not be read again.
        let may_have_several = text.len() <= crate::MAX_FILE_BYTES && text.matches("MODULE").nth(1).is_some();
        let later_modules =
            if may_have_several { lexer::modules(text).skip(1).map(|module| module.extent).collect() } else { vec![] };
        let mut columns = vec![1];
        for stride in bytes.chunks(COLUMN_STRIDE) {
            columns.push(column_after(columns[columns.len() - 1], stride));
        }
        Self { starts, columns, later_modules }
    }

    fn index_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    fn before_module_at(&self, offset: usize) -> u32 {
        let module = self.later_modules.iter().find(|module| module.contains(&offset));
        module.map_or(0, |module| self.index_of(module.start) as u32)
    }
}

/// The column that follows UTF-8 `text`, which starts in `column`. As in SANY, a column is a UTF-16 unit and tab stops
/// are eight apart.
pub(crate) fn column_after(column: u32, text: &[u8]) -> u32 {
    text.iter().fold(column, |column, byte| match byte {
        b'\n' | b'\r' => 1,
        b'\t' => column.next_multiple_of(8) + 1,
        0x80..=0xBF => column,
        0xF0.. => column + 2,
        _ => column + 1,
    })
}
