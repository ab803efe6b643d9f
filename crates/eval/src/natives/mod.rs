//! Operators that are written in Rust: those of the language, and those of library modules.
//!
//! An override replaces the definition of that name in any module of that name; a shortcut only in the built-in one.
//!
//! Each is one [`native!`] entry in its module's table. By default it is taken to be pure and blind to the order of
//! model values, so that it may be folded and memoised, and keeps a symmetry. An operator that is not must say so, by
//! its [`Purity`] and its [`Exposure`], or checks will go wrong without a sign.

mod bags;
mod binary;
mod community;
mod csv;
mod effects;
pub(crate) mod history;
mod integers;
mod io_utils;
pub(crate) mod json;
pub(crate) mod language;
mod randomization;
pub(crate) mod reflection;
pub(crate) mod registers;
mod sequences;
mod tlc;
pub(crate) mod tlc_ext;

use bumpalo::Bump;
use primed_resolve::Level;
use primed_value::{Error, Kind, MAX_LEN, Node, Result, Value, symbolic};

pub(crate) use self::effects::{Effects, NOT_ALLOWED, SavedEffects, Situation};
pub(crate) use self::tlc::{ASSERTION, text_of};
use crate::ir::Site;
use crate::machine::{Callback, Code, Machine};

pub(crate) fn of_module(module: &primed_resolve::Module) -> impl Iterator<Item = &'static Native> {
    let shortcuts = if module.is_built_in { shortcuts(&module.name) } else { &[] };
    overrides(&module.name).iter().chain(shortcuts)
}

fn shortcuts(name: &str) -> &'static [Native] {
    if name == "Bags" { &bags::SHORTCUTS } else { community::shortcuts(name) }
}

fn overrides(name: &str) -> &'static [Native] {
    match name {
        "Naturals" => &integers::NATURALS,
        "Integers" => &integers::INTEGERS,
        "FiniteSets" => &integers::FINITE_SETS,
        "Sequences" => &sequences::SEQUENCES,
        "Bags" => &bags::BAGS,
        "TLC" => &tlc::TLC,
        "TLCExt" => &tlc_ext::TLC_EXT,
        "Json" => &json::JSON,
        "Randomization" => &randomization::RANDOMIZATION,
        "IOUtils" => &io_utils::IO_UTILS,
        "CSV" => &csv::CSV,
        _ => community::overrides(name),
    }
}

/// From the least demanding to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purity {
    #[default]
    Pure,
    /// Pure, but never evaluated early on strings: a new string is ranked when it is first built.
    MayBuildString,
    BuildsString,
    /// Depends on more than its arguments, such as the level, so it is never remembered. Any thread can run it.
    Situated,
    /// Likewise, and it matters how often it runs.
    Chance,
    /// Must run as often, and in the order, that TLC would run it.
    Effects,
}

/// What the order or the names of the model values in an operator's arguments can do to its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exposure {
    None,
    /// Those among the keys of a function can show, which a sequence has none of.
    Keys,
    /// Any of them can show.
    All,
}

#[derive(Debug)]
pub(crate) struct Native {
    pub name: &'static str,
    /// Operators count too.
    pub arity: usize,
    pub level: Level,
    pub purity: Purity,
    pub exposure: Exposure,
    /// Very roughly, in nanoseconds.
    pub cost: u32,
    /// It always gives TRUE or FALSE.
    pub is_predicate: bool,
    /// It never enumerates a large set.
    pub is_constructor: bool,
    pub build: for<'a, 's> fn(Parts<'a, 's>) -> Code<'s>,
}

impl PartialEq for Native {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// What the code of one application is built from.
pub(crate) struct Parts<'a, 's> {
    pub arena: &'s Bump,
    pub args: &'a [Code<'s>],
    pub operators: &'s [Callback<'s>],
    pub site: &'s Site<'s>,
}

impl Native {
    const fn new(name: &'static str, arity: usize, build: for<'a, 's> fn(Parts<'a, 's>) -> Code<'s>) -> Self {
        let (level, purity, exposure) = (Level::Constant, Purity::Pure, Exposure::None);
        Self { name, arity, level, purity, exposure, cost: 6, is_predicate: false, is_constructor: false, build }
    }

    const fn cost(self, cost: u32) -> Self {
        Self { cost, ..self }
    }

    const fn predicate(self) -> Self {
        Self { is_predicate: true, ..self }
    }

    const fn constructor(self) -> Self {
        Self { is_constructor: true, ..self }
    }

    const fn purity(self, purity: Purity) -> Self {
        Self { purity, ..self }
    }

    const fn exposure(self, exposure: Exposure) -> Self {
        Self { exposure, ..self }
    }

    const fn level(self, level: Level) -> Self {
        Self { level, ..self }
    }
}

/// Defines a [`Native`] by its name and a body that gives a `primed_value::Result<Value>`.
///
/// `|m, a, b|` names the machine and the arguments, which are evaluated first, in order. `|m, a; Op|` also names the
/// [`Callback`]s for operator arguments, and `|m, ..all|` takes any number of values as a slice.
macro_rules! native {
    ($name:literal, |$machine:ident, ..$all:ident| $body:expr) => {
        $crate::natives::Native::new($name, 0, |$crate::natives::Parts { arena, args, site, .. }| {
            // With a fixed number of arguments, loops are unrolled.
            macro_rules! fixed {
                ($count:literal) => {
                    if let Ok(args) = <[_; $count]>::try_from(args) {
                        return $crate::machine::Code::new(arena, move |$machine| {
                            let mut values = [primed_value::Value::NONE; $count];
                            for (value, arg) in values.iter_mut().zip(&args) {
                                *value = arg.run($machine)?;
                            }
                            let $all = &mut values[..];
                            $crate::natives::attempt($machine, site, #[inline(always)] |$machine| $body)
                        });
                    }
                };
            }
            fixed!(1);
            fixed!(2);
            fixed!(3);
            fixed!(4);
            fixed!(5);
            fixed!(6);
            fixed!(7);
            let args = &*arena.alloc_slice_copy(args);
            $crate::machine::Code::new(arena, move |$machine| {
                let mut values = primed_value::Items::new();
                for arg in args {
                    values.push(arg.run($machine)?);
                }
                let $all = &mut values[..];
                $crate::natives::attempt($machine, site, #[inline(always)] |$machine| $body)
            })
        })
    };
    ($name:literal, |$machine:ident $(, $arg:ident)* $(; $($operator:ident),+)?| $body:expr) => {
        $crate::natives::Native::new($name, <[&str]>::len(&[$(stringify!($arg),)* $($(stringify!($operator),)+)?]), |parts| {
            let ([$($arg),*], [$($($operator),+)?]) = (parts.args, parts.operators) else { return parts.misapplied() };
            let (site, $($arg,)*) = (parts.site, $(*$arg,)*);
            $crate::machine::Code::new(parts.arena, move |$machine| {
                $(let $arg = $arg.run($machine)?;)*
                $crate::natives::attempt($machine, site, #[inline(always)] |$machine| $body)
            })
        })
    };
}
use native;

#[inline(always)]
fn attempt<'s>(
    machine: &mut Machine<'s>,
    site: &'s Site<'s>,
    body: impl FnOnce(&mut Machine<'s>) -> Result<Value>,
) -> crate::machine::Eval<Value> {
    body(machine).map_err(|error| machine.fail(error, site))
}

impl<'s> Parts<'_, 's> {
    /// A user's copy of a module declares the operator with other parameters than the native one has.
    fn misapplied(self) -> Code<'s> {
        let site = self.site;
        Code::new(self.arena, move |machine| {
            Err(machine.fail(Error::new("wrong-arity", "the built-in operator takes other arguments"), site))
        })
    }
}

/// A sequence, made explicit.
#[inline(always)]
fn sequence<'s>(machine: &mut Machine<'s>, value: Value) -> Result<Node<'s>> {
    match machine.heap.node_of(Kind::Tuple, value) {
        Some(node) => Ok(node),
        None => symbolic_sequence(machine, value),
    }
}

#[cold]
fn symbolic_sequence<'s>(machine: &mut Machine<'s>, value: Value) -> Result<Node<'s>> {
    let is_function = machine.heap.kind(value).is_some_and(Kind::is_function);
    let node = if is_function { Some(symbolic::function_node(machine, value)?) } else { None };
    node.filter(|node| node.is(Kind::Tuple)).ok_or_else(|| machine.heap.wrong_kind("a sequence", value))
}

/// A whole number that was computed with room to spare.
#[inline(always)]
fn integer(machine: &mut Machine<'_>, number: impl TryInto<i32>) -> Result<Value> {
    Ok(machine.heap.int(number.try_into().map_err(|_| overflow())?))
}

fn natural(machine: &Machine<'_>, value: Value) -> Result<u32> {
    u32::try_from(machine.heap.expect_int(value)?).map_err(|_| machine.heap.wrong_kind("a natural number", value))
}

#[cold]
fn overflow() -> Error {
    Error::new("overflow", format!("the result is outside {}..{}, the range of integers", i32::MIN, i32::MAX))
}

#[cold]
fn too_large(what: &str) -> Error {
    Error::new("too-large", format!("there are more than {MAX_LEN} {what}"))
}
