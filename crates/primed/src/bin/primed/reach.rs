//! The flags that add to a model, and those that let a spec reach outside.

use clap::Args;
use primed::{Amendments, Options, Permissions};

#[derive(Args)]
pub struct Reach {
    /// Give a constant a value, in place of the configuration's
    #[arg(short = 'c', long, value_name = "NAME=VALUE")]
    constant: Vec<String>,
    /// Check this expression as an invariant too
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    inv: Vec<String>,
    /// Report the first behaviour of N states as a violation
    #[arg(long, value_name = "N")]
    invlevel: Option<u32>,
    /// Check this definition when the search is over
    #[arg(long = "postCondition", alias = "postcondition", value_name = "MODULE!OPERATOR")]
    post_condition: Vec<String>,
    /// Give TLCGet("-DNAME") a value
    #[arg(long, value_name = "NAME=VALUE")]
    property: Vec<String>,
    /// Let the spec run commands
    #[arg(long)]
    allow_exec: bool,
    /// Let the spec write outside the working, spec and temporary folders
    #[arg(long)]
    allow_write: bool,
}

impl Reach {
    pub fn apply(&self, options: &mut Options) {
        let split = self.property.iter().map(|property| property.split_once('=').unwrap_or((property, "")));
        options.properties = split.map(|(name, value)| (name.into(), value.into())).collect();
        options.permissions =
            Permissions { execute: self.allow_exec, write_anywhere: self.allow_write, write_nothing: false };
        options.amendments = Amendments {
            constants: self.constant.clone(),
            invariants: self.inv.clone(),
            level_limit: self.invlevel,
            postconditions: self.post_condition.clone(),
            question: None,
        };
    }
}
