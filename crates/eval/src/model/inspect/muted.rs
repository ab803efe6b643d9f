//! Lets an expression be evaluated again without repeating what it does.

use std::io;

use primed_syntax::Span;

use crate::{Execution, Listener, Notice, Settings, World, WorldError, WriteMode};

/// Drops what is printed or written, and refuses commands. All reading goes to the listener inside.
pub struct Muted<'a>(pub &'a dyn Listener);

impl Listener for Muted<'_> {
    fn notice(&self, _notice: Notice) {}

    fn world(&self) -> &dyn World {
        self
    }
}

impl World for Muted<'_> {
    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        self.0.world().read(file)
    }

    fn write(&self, _file: &str, _bytes: &[u8], _mode: WriteMode) -> Result<(), WorldError> {
        Ok(())
    }

    fn execute(&self, _command: &[String], _variables: &[(String, String)]) -> Result<Execution, WorldError> {
        Err(WorldError::Refused("a command is not run while a spec is inspected".into()))
    }

    fn environment(&self) -> Vec<(String, String)> {
        self.0.world().environment()
    }

    fn property(&self, name: &str) -> Option<String> {
        self.0.world().property(name)
    }

    fn unix_seconds(&self) -> u64 {
        self.0.world().unix_seconds()
    }

    fn elapsed_seconds(&self) -> u64 {
        self.0.world().elapsed_seconds()
    }

    fn settings(&self) -> Settings {
        self.0.world().settings()
    }

    fn locate(&self, span: Span) -> (String, [u32; 4]) {
        self.0.world().locate(span)
    }
}
