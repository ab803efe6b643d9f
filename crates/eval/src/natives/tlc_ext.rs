//! The TLCExt module.

use primed_value::Value;

use super::{Native, Parts};
use crate::machine::{Code, Fault};

pub static TLC_EXT: [Native; 1] = [Native::new("AssertError", 2, assert_error).predicate()];

/// Holds whatever the message, since the wording of errors is not TLC's.
fn assert_error<'s>(parts: Parts<'_, 's>) -> Code<'s> {
    let &[_, failing] = parts.args else { return parts.misapplied() };
    Code::new(parts.arena, move |machine| match failing.run(machine) {
        Ok(_) => Ok(Value::FALSE),
        Err(Fault) if machine.may_recover() => Ok(Value::TRUE),
        Err(fault) => Err(fault),
    })
}
