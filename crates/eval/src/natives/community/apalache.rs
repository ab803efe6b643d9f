//! Apalache's folds.

use primed_value::symbolic;

use crate::natives::{Native, native, sequence};

pub static SHORTCUTS: [Native; 2] = [
    native!("ApaFoldSet", |m, base, set; op| {
        Ok(symbolic::elements(m, set)?.iter().try_fold(base, |total, &element| op.call(m, &[total, element]))?)
    }),
    native!("ApaFoldSeqLeft", |m, base, s; op| {
        Ok(sequence(m, s)?.items.iter().try_fold(base, |total, &item| op.call(m, &[total, item]))?)
    }),
];
