//! The syntax of modules.
#![no_main]

use primed_fuzz::{check_places, file};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (sources, file, text) = file(bytes);
    match primed_syntax::parse_modules(file, &text) {
        Ok(parsed) => parsed.broken.iter().for_each(|(_, error)| check_places(error, &sources)),
        Err(error) => check_places(&error, &sources),
    }
});
