//! What a checkpoint is tied to: all that decides which states a search finds, and what it checks in them.

use primed_eval::World;
use rustc_hash::FxHashSet;

use crate::run::narrator::Narrator;
use crate::storage::Ties;
use crate::{Check, Schedule};

/// A shorter value is no secret, and a spec may well make the same string.
const SHORTEST_SECRET: usize = 8;

/// The texts that the user wrote.
fn texts<'a>(check: &'a Check, narrator: &Narrator<'a, '_>) -> impl Iterator<Item = (String, &'a str)> {
    let (spec, sources) = (narrator.spec, narrator.sources);
    let modules = spec.modules.iter().filter(|module| !module.is_built_in);
    let modules = modules.map(|it| (format!("the module {}", it.name), &*sources.file(it.file).text));
    let constants = check.options.amendments.constants.iter().map(|it| (format!("--constant {it}"), &**it));
    modules.chain(check.config.iter().map(|config| ("the configuration".into(), &*config.text))).chain(constants)
}

/// The environment's variables that the spec names, perhaps without a final number, and the others.
fn environment(check: &Check, narrator: &Narrator<'_, '_>) -> [Vec<(String, String)>; 2] {
    let words: FxHashSet<_> =
        texts(check, narrator).flat_map(|text| text.1.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let is_named =
        |name: &str| name != "_" && [name, name.trim_end_matches(char::is_numeric)].iter().any(|it| words.contains(it));
    let all = narrator.environment().into_iter();
    <[_; 2]>::from(all.partition::<Vec<_>, _>(|variable| words.contains("IOEnv") && is_named(&variable.0)))
}

pub fn of(check: &Check, narrator: &Narrator<'_, '_>) -> Ties {
    let (spec, options) = (narrator.spec, &check.options);
    let checksum = |(name, text): (String, &str)| (name, format!("{:08x}", crc32fast::hash(text.as_bytes())));
    // The launcher passes on Java's own properties, which tune only TLC.
    let properties = options.properties.iter().filter(|it| !it.0.starts_with("tlc2.") && it.0 != "TLA-Library");
    let properties = properties.map(|(name, value)| (format!("the property {name}"), &**value));
    let [named, _] = environment(check, narrator);
    let variables = named.iter().map(|(name, value)| (format!("the environment variable {name}"), &**value));
    let settings = [
        ("the root module", spec[spec.root].name.clone()),
        ("-deadlock", (!options.check_deadlock).to_string()),
        ("-lncheck off", (options.liveness == Schedule::Off).to_string()),
        ("-continue", options.modes.continues.to_string()),
        ("-coverage", options.modes.coverage.is_some().to_string()),
        ("-fp", options.store.seed.to_string()),
        ("-seed", options.seed.to_string()),
        ("--as-tlc", options.as_tlc.to_string()),
    ];
    let checksums = texts(check, narrator).map(checksum).chain(properties.chain(variables).map(checksum));
    checksums.chain(settings.map(|(name, value)| (name.to_owned(), value))).collect()
}

/// `IOEnv` makes a string of every variable, secrets too. These stand in a checkpoint by name: each pair has a value
/// and its stand-in.
fn secrets(check: &Check, narrator: &Narrator<'_, '_>) -> Vec<(String, String)> {
    let [_, others] = environment(check, narrator);
    let others = others.into_iter().filter(|(_, value)| value.len() >= SHORTEST_SECRET);
    let unwritten = others.filter(|(_, value)| texts(check, narrator).all(|text| !text.1.contains(&**value)));
    unwritten.map(|(name, value)| (value, format!("\0{name}"))).collect()
}

pub fn hide_secrets(check: &Check, narrator: &Narrator<'_, '_>, strings: &mut [String]) {
    secrets(check, narrator).into_iter().for_each(|(value, stand_in)| replace(strings, &value, stand_in));
}

pub fn restore_secrets(check: &Check, narrator: &Narrator<'_, '_>, strings: &mut [String]) {
    secrets(check, narrator).into_iter().for_each(|(value, stand_in)| replace(strings, &stand_in, value));
}

/// The strings stay distinct.
fn replace(strings: &mut [String], old: &str, new: String) {
    if let Some(at) = strings.iter().position(|string| string == old).filter(|_| !strings.contains(&new)) {
        strings[at] = new;
    }
}
