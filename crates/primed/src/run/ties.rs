//! What a checkpoint is tied to: all that decides which states a search finds, and what it checks in them.

use super::narrator::Narrator;
use crate::storage::Ties;
use crate::{Check, Schedule};

pub fn of(check: &Check, narrator: &Narrator<'_, '_>) -> Ties {
    let (spec, options) = (narrator.spec, &check.options);
    let checksum = |text: &str| format!("{:08x}", crc32fast::hash(text.as_bytes()));
    let modules = spec.modules.iter().filter(|module| !module.is_built_in);
    let modules = modules.map(|it| (format!("the module {}", it.name), checksum(&narrator.sources.file(it.file).text)));
    // The launcher passes on Java's own properties, which tune only TLC.
    let properties = options.properties.iter().filter(|it| !it.0.starts_with("tlc2.") && it.0 != "TLA-Library");
    let properties = properties.map(|(name, value)| (format!("the property {name}"), checksum(value)));
    let settings = [
        ("the root module", spec[spec.root].name.clone()),
        ("the configuration", checksum(check.config.as_ref().map_or("", |config| &config.text))),
        ("--constant", checksum(&options.amendments.constants.join("\n"))),
        ("-deadlock", (!options.check_deadlock).to_string()),
        ("-lncheck off", (options.liveness == Schedule::Off).to_string()),
        ("-continue", options.modes.continues.to_string()),
        ("-coverage", options.modes.coverage.is_some().to_string()),
        ("-fp", options.store.seed.to_string()),
        ("-seed", options.seed.to_string()),
        ("--as-tlc", options.as_tlc.to_string()),
    ];
    settings.into_iter().map(|(name, value)| (name.to_owned(), value)).chain(modules).chain(properties).collect()
}
