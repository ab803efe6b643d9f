//! Bitwise, Combinatorics and DyadicRationals.

use primed_value::{Error, Kind, Result, Value};

use crate::machine::Machine;
use crate::natives::{Native, integer, native, natural, overflow};

pub(crate) static BITWISE: [Native; 5] = [
    native!("And", |m, a, b, _place, _rest| on_bits(m, a, b, |a, b| a & b)).cost(2),
    native!("Or", |m, a, b, _place, _rest| on_bits(m, a, b, |a, b| a | b)).cost(2),
    native!("Xor", |m, a, b, _place, _rest| on_bits(m, a, b, |a, b| a ^ b)).cost(2),
    // Flips the bits up to the highest one that is set.
    native!("Not", |m, a| on_bits(m, a, a, |a, _| if a > 0 { !a & (i32::MAX >> (a.leading_zeros() - 1)) } else { 0 }))
        .cost(2),
    native!("shiftR", |m, a, places| on_bits(m, a, places, |a, places| (a as u32).wrapping_shr(places as u32) as i32))
        .cost(2),
];

pub(crate) static COMBINATORICS: [Native; 1] = [native!("choose", |m, n, k| {
    let count = binomial(natural(m, n)?, natural(m, k)?).ok_or_else(overflow)?;
    integer(m, count)
})
.cost(20)];

pub(crate) static DYADIC_RATIONALS: [Native; 1] = [native!("Reduce", |m, fraction| lowest_terms(m, fraction)).cost(25)];

#[inline(always)]
fn on_bits(machine: &mut Machine<'_>, a: Value, b: Value, operate: impl Fn(i32, i32) -> i32) -> Result<Value> {
    let result = operate(machine.heap.expect_int(a)?, machine.heap.expect_int(b)?);
    Ok(machine.heap.int(result))
}

/// The number of ways to choose `k` of `n`, if it fits.
pub(super) fn binomial(n: u32, k: u32) -> Option<u32> {
    let Some(others) = n.checked_sub(k) else { return Some(0) };
    (0..k.min(others))
        .try_fold(1, |ways, taken| u32::try_from(u64::from(ways) * u64::from(n - taken) / u64::from(taken + 1)).ok())
}

/// Both fields are treated alike, so it does not matter which is which.
fn lowest_terms(machine: &mut Machine<'_>, fraction: Value) -> Result<Value> {
    let node = machine.heap.node_of(Kind::Function, fraction).filter(|node| node.items.len() == 2);
    let node = node.ok_or_else(|| machine.heap.wrong_kind("a record of `num` and `den`", fraction))?;
    let (a, b): (i64, i64) =
        (machine.heap.expect_int(node.items[0])?.into(), machine.heap.expect_int(node.items[1])?.into());
    match num_integer::gcd(a, b) {
        0 => Err(Error::new("undefined", "0/0 is undefined")),
        1 => Ok(fraction),
        divisor => {
            let reduced = [integer(machine, a / divisor)?, integer(machine, b / divisor)?];
            Ok(machine.heap.function(node.extra(), &reduced))
        }
    }
}
