//! Configurations, in a file of their own and in a module's.
#![no_main]

use primed_fuzz::{check_places, file};
use primed_syntax::{config_errors, parse_config, parse_embedded_config};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (sources, file, text) = file(bytes);
    let errors = config_errors(file, &text);
    assert_eq!(parse_config(file, &text).is_ok(), errors.is_empty());
    errors.iter().chain(&parse_embedded_config(file, &text, "M").err()).for_each(|it| check_places(it, &sources));
});
