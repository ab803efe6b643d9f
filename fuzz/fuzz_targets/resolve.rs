//! Names and levels. The module `M` may use the built-in modules, and those that follow it in its file.
#![no_main]

use primed_fuzz::{check_places, file};
use primed_resolve::{Loader, resolve};

struct NoFiles;

impl Loader for NoFiles {
    fn load(&mut self, _: &str) -> Result<Option<(String, String)>, String> {
        Ok(None)
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut sources, file, _) = file(bytes);
    let diagnostics = resolve(&mut sources, file, "M", &mut NoFiles).map_or_else(|errors| errors, |it| it.warnings);
    diagnostics.iter().for_each(|diagnostic| check_places(diagnostic, &sources));
});
