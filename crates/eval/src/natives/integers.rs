//! Naturals, Integers and FiniteSets.

use primed_value::{Error, Kind, Result, Value, symbolic};

use super::language::described;
use super::{Native, integer, native, overflow};
use crate::machine::Machine;

pub(crate) static NATURALS: [Native; 12] = [
    native!("Nat", |m| described(m, Kind::Nat, &[])),
    native!("+", |m, a, b| arithmetic(m, a, b, |a, b| Ok(a + b))).cost(1),
    native!("-", |m, a, b| arithmetic(m, a, b, |a, b| Ok(a - b))).cost(1),
    native!("*", |m, a, b| arithmetic(m, a, b, |a, b| Ok(a * b))).cost(1),
    native!("^", |m, a, b| arithmetic(m, a, b, power)),
    native!("%", |m, a, b| arithmetic(m, a, b, modulo)).cost(3),
    native!("\\div", |m, a, b| arithmetic(m, a, b, quotient)).cost(3),
    native!("<", |m, a, b| comparison(m, a, b, |a, b| a < b)).predicate().cost(1),
    native!(">", |m, a, b| comparison(m, a, b, |a, b| a > b)).predicate().cost(1),
    native!("\\leq", |m, a, b| comparison(m, a, b, |a, b| a <= b)).predicate().cost(1),
    native!("\\geq", |m, a, b| comparison(m, a, b, |a, b| a >= b)).predicate().cost(1),
    native!("..", |m, low, high| m.heap.interval(low, high)).cost(2),
];

pub(crate) static INTEGERS: [Native; 2] = [
    native!("Int", |m| described(m, Kind::Int, &[])),
    native!("-.", |m, a| arithmetic(m, Value::count(0), a, |a, b| Ok(a - b))).cost(1),
];

pub(crate) static FINITE_SETS: [Native; 2] = [
    native!("IsFiniteSet", |m, set| symbolic::is_finite(m, set).map(Value::bool)).predicate(),
    native!("Cardinality", |m, set| match m.heap.plain_elements(set) {
        Some(elements) => Ok(Value::count(elements.len())),
        None => symbolic::cardinality(m, set).and_then(|size| integer(m, size)),
    })
    .cost(2),
];

#[inline(always)]
fn arithmetic(
    machine: &mut Machine<'_>,
    a: Value,
    b: Value,
    operate: impl Fn(i64, i64) -> Result<i64>,
) -> Result<Value> {
    let result = operate(machine.heap.expect_int(a)?.into(), machine.heap.expect_int(b)?.into())?;
    integer(machine, result)
}

#[inline(always)]
fn comparison(machine: &Machine<'_>, a: Value, b: Value, test: impl Fn(i32, i32) -> bool) -> Result<Value> {
    Ok(Value::bool(test(machine.heap.expect_int(a)?, machine.heap.expect_int(b)?)))
}

fn power(base: i64, exponent: i64) -> Result<i64> {
    match u32::try_from(exponent) {
        Ok(0) if base == 0 => Err(Error::new("undefined", "0^0 is undefined")),
        Ok(exponent) => base.checked_pow(exponent).ok_or_else(overflow),
        Err(_) => Err(Error::new("undefined", format!("the exponent of {base}^{exponent} is negative"))),
    }
}

#[inline]
fn modulo(dividend: i64, divisor: i64) -> Result<i64> {
    if divisor <= 0 {
        return Err(Error::new("undefined", format!("the right side of {dividend} % {divisor} is not positive")));
    }
    Ok((dividend as i32).rem_euclid(divisor as i32).into())
}

/// Rounds down.
#[inline]
fn quotient(dividend: i64, divisor: i64) -> Result<i64> {
    if divisor == 0 {
        return Err(Error::new("undefined", format!("{dividend} \\div 0 is undefined")));
    }
    Ok((dividend * divisor.signum()).div_euclid(divisor.abs()))
}
