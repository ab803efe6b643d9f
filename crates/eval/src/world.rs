//! All that a spec can reach outside itself.

use std::io;

use primed_syntax::Span;

/// Files, commands, the environment and the clock. Whoever implements this decides what a spec may do.
pub trait World: Sync {
    fn read(&self, file: &str) -> io::Result<Vec<u8>>;

    fn write(&self, file: &str, bytes: &[u8], mode: WriteMode) -> Result<(), WorldError>;

    /// Runs a program, without a shell, with these variables added to its environment.
    fn execute(&self, command: &[String], variables: &[(String, String)]) -> Result<Execution, WorldError>;

    fn environment(&self) -> Vec<(String, String)>;

    /// What `-Dname=value` gave.
    fn property(&self, name: &str) -> Option<String>;

    fn unix_seconds(&self) -> u64;

    /// Since the run began.
    fn elapsed_seconds(&self) -> u64;

    fn settings(&self) -> Settings;

    /// The module, then the line and the column of the first and of the last character.
    fn locate(&self, span: Span) -> (String, [u32; 4]);
}

#[derive(Debug, thiserror::Error)]
pub enum WorldError {
    /// The user has not allowed it. A spec cannot catch this.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Failed(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WriteMode {
    pub append: bool,
    pub truncate: bool,
    pub create: bool,
    /// Fails if the file exists.
    pub create_new: bool,
    pub create_folders: bool,
}

impl WriteMode {
    pub const REPLACE: Self =
        Self { append: false, truncate: true, create: true, create_new: false, create_folders: false };
    pub const APPEND: Self = Self { append: true, truncate: false, ..Self::REPLACE };
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Execution {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// What `TLCGet("config")` tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// `bfs`, `simulate` or `generate`.
    pub mode: &'static str,
    pub check_deadlock: bool,
    /// In a simulation, the longest walk and the number of walks.
    pub walks: Option<(u64, u64)>,
}
