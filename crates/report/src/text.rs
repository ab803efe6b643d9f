//! Times, numbers and lists, as TLC spells them.

use std::fmt;
use std::time::Duration;

/// A local date and time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timestamp {
    pub year: u16,
    pub month: u8,
    pub day: u8,
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { year, month, day, hour, minute, second } = self;
        write!(f, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}

/// The two largest units.
pub(crate) fn rough_duration(duration: Duration) -> String {
    let total = duration.as_secs();
    match (total / 86_400, total / 3600 % 24, total / 60 % 60, total % 60) {
        (0, 0, 0, seconds) => format!("{seconds:02}s"),
        (0, 0, minutes, seconds) => format!("{minutes:02}min {seconds:02}s"),
        (0, hours, minutes, _) => format!("{hours:02}h {minutes:02}min"),
        (days, hours, ..) => format!("{days}d {hours:02}h"),
    }
}

/// With a comma between thousands.
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub(crate) fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

pub(crate) fn workers_on_cores(workers: usize, cores: usize) -> String {
    format!("{workers} worker{} on {cores} core{}", plural(workers as u64), plural(cores as u64))
}

/// `A, B, and C`. What joins just two differs between messages.
pub(crate) fn listed(names: &[String], between_two: &str) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [first, second] => format!("{first}{between_two}{second}"),
        [others @ .., last] => format!("{}, and {last}", others.join(", ")),
    }
}
