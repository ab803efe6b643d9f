//! Answers what a spec asks of the world.

use std::path::Path;

use primed_eval::{Execution, Settings, World, WorldError, WriteMode};
use primed_syntax::{Diagnostic, Span};

use super::narrator::Narrator;
use crate::Strategy;

impl World for Narrator<'_, '_> {
    fn read(&self, file: &str) -> std::io::Result<Vec<u8>> {
        self.journal.inputs.read(file)
    }

    fn write(&self, file: &str, bytes: &[u8], mode: WriteMode) -> Result<(), WorldError> {
        self.journal.inputs.expect_change(Some(file));
        self.options.permissions.write(self.root_file(), file.as_ref(), bytes, mode)
    }

    fn execute(&self, command: &[String], variables: &[(String, String)]) -> Result<Execution, WorldError> {
        self.journal.inputs.expect_change(None);
        self.options.permissions.execute(command, variables)
    }

    fn environment(&self) -> Vec<(String, String)> {
        if cfg!(target_family = "wasm") {
            return Vec::new();
        }
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    fn property(&self, name: &str) -> Option<String> {
        let given = self.options.properties.iter().rfind(|property| property.0 == name).map(|property| &*property.1);
        // TLC needs this property to evaluate `\cdot`, so specs assume it.
        given.or((name == "tlc2.tool.impl.Tool.cdot").then_some("true")).map(Into::into)
    }

    fn unix_seconds(&self) -> u64 {
        self.journal.inputs.unix_seconds()
    }

    fn elapsed_seconds(&self) -> u64 {
        self.journal.elapsed().as_secs()
    }

    fn settings(&self) -> Settings {
        let check_deadlock = self.options.check_deadlock && self.config.check_deadlock != Some(false);
        match self.options.modes.strategy {
            Strategy::Simulation(it) => {
                Settings { mode: "simulate", check_deadlock, walks: Some((it.depth, it.count)) }
            }
            _ => Settings { mode: "bfs", check_deadlock, walks: None },
        }
    }

    fn locate(&self, span: Span) -> (String, [u32; 4]) {
        let at = self.location(span);
        (at.module, [at.line, at.column, at.end_line, at.end_column])
    }
}

impl Narrator<'_, '_> {
    fn root_file(&self) -> &Path {
        self.sources.file(self.spec[self.spec.root].file).name.as_ref()
    }

    /// Says what TLC would run, and primed does not.
    pub fn warn_of_omissions(&self) {
        self.warn_of_java_overrides();
        if let Some(name) = &self.config.periodic {
            let message = "_PERIODIC is not evaluated, so it cannot end the run";
            let warning = Diagnostic::warning("periodic-ignored", name.span, message).with_help("use `--time-limit`");
            self.journal.diagnose(warning, self.sources);
        }
    }

    /// TLC would load such a class in place of definitions.
    fn warn_of_java_overrides(&self) {
        let modules = self.spec.modules.iter().filter(|module| !module.is_built_in);
        let beside = modules.map(|module| Path::new(&self.sources.file(module.file).name).with_file_name(&module.name));
        let index = self.root_file().with_file_name("tlc2/overrides/TLCOverrides");
        for stem in beside.chain([index]) {
            if let Some(file) = ["class", "java"].map(|it| stem.with_extension(it)).iter().find(|file| file.is_file()) {
                let message = format!("{} is not run: the TLA+ definitions are used instead", file.display());
                self.journal.diagnose(Diagnostic::warning("java-override", None, message), self.sources);
            }
        }
    }
}
