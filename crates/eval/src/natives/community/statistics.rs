//! Statistics.

use primed_value::{Error, Result, Value, symbolic};
use statrs::function::gamma::checked_gamma_ur;

use crate::machine::Machine;
use crate::natives::{Native, native};

pub(crate) static OVERRIDES: [Native; 1] = [native!("ChiSquare", |m, expected, observed, significance| {
    let (expected, observed) = (counts(m, expected)?, counts(m, observed)?);
    let level = m.heap.expect_string(significance)?.trim().parse().ok().filter(|&level| level > 0.0 && level <= 0.5);
    let level: f64 = level.ok_or_else(|| m.heap.wrong_kind("a level above \"0\", up to \"0.5\"", significance))?;
    Ok(Value::bool(p_value(&expected, &observed)? >= level))
})
.predicate()
.cost(500)];

fn counts(machine: &mut Machine<'_>, function: Value) -> Result<Vec<f64>> {
    let counts = symbolic::function_node(machine, function)?.items;
    counts.iter().map(|&count| machine.heap.expect_int(count).map(f64::from)).collect()
}

/// Pearson's test, with the expected counts scaled to the observed total.
fn p_value(expected: &[f64], observed: &[f64]) -> Result<f64> {
    let are_counts = expected.iter().all(|&count| count > 0.0) && observed.iter().all(|&count| count >= 0.0);
    if expected.len() < 2 || expected.len() != observed.len() || !are_counts {
        let message = "ChiSquare needs two or more positive expected counts, and as many observed ones";
        return Err(Error::new("undefined", message));
    }
    let scale = observed.iter().sum::<f64>() / expected.iter().sum::<f64>();
    let deviation = |(expected, observed): (&f64, &f64)| (observed - scale * expected).powi(2) / (scale * expected);
    let statistic: f64 = expected.iter().zip(observed).map(deviation).sum();
    // It refuses only a statistic that shows no deviation.
    let p_value = checked_gamma_ur((expected.len() - 1) as f64 / 2.0, statistic / 2.0);
    Ok(p_value.ok().filter(|p_value| !p_value.is_nan()).unwrap_or(1.0))
}
