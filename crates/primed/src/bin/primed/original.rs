//! A user's file that is about to be rewritten, and must keep its bytes wherever its text stays.

use std::path::Path;

#[derive(Default)]
pub struct Original {
    pub bytes: Vec<u8>,
    /// With a replacement character for what is not UTF-8.
    pub text: String,
}

impl Original {
    pub fn read(path: &Path) -> Result<Self, String> {
        let bytes = primed::read_undecoded(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        if encoding_rs::Encoding::for_bom(&bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8) {
            return Err(format!("cannot rewrite {}, which is in UTF-16; save it as UTF-8", path.display()));
        }
        Ok(Self { text: String::from_utf8_lossy(&bytes).into_owned(), bytes })
    }

    /// The bytes for a text that differs from the file's in one stretch, and perhaps in how its last line ends.
    pub fn edited(&self, text: &str) -> Vec<u8> {
        fn common(pairs: impl Iterator<Item = (char, char)>) -> usize {
            pairs.take_while(|(old, new)| old == new).map(|pair| pair.0.len_utf8()).sum()
        }
        let [old, new] = [&self.text, text].map(|text| text.trim_end_matches(['\r', '\n']));
        let head = common(old.chars().zip(new.chars()));
        let tail = common(old[head..].chars().rev().zip(new[head..].chars().rev()));
        let [head_end, tail_start, tail_end] = [head, old.len() - tail, old.len()].map(|at| self.offset_in_bytes(at));
        let (middle, ending) = (&text.as_bytes()[head..new.len() - tail], &text.as_bytes()[new.len()..]);
        [&self.bytes[..head_end], middle, &self.bytes[tail_start..tail_end], ending].concat()
    }

    fn offset_in_bytes(&self, mut in_text: usize) -> usize {
        let mut passed = 0;
        for chunk in self.bytes.utf8_chunks() {
            if in_text <= chunk.valid().len() {
                break;
            }
            in_text -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            passed += chunk.valid().len() + chunk.invalid().len();
        }
        passed + in_text
    }
}
