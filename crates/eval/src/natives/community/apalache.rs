//! Apalache's folds.

use primed_value::symbolic;

use crate::natives::{Exposure, Native, native, sequence};

pub(crate) static SHORTCUTS: [Native; 2] = [
    native!("ApaFoldSet", |m, base, set; op| {
        Ok(symbolic::elements(m, set)?.iter().try_fold(base, |total, &element| op.call(m, &[total, element]))?)
    })
    .exposure(Exposure::All),
    native!("ApaFoldSeqLeft", |m, base, s; op| {
        Ok(sequence(m, s)?.items.iter().try_fold(base, |total, &item| op.call(m, &[total, item]))?)
    }),
];
