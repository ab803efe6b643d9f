//! Finds and reads the files that a command line names.

use std::io;
use std::path::{Path, PathBuf};

use primed::{ExitStatus, Folders, Source};
use primed_syntax::did_you_mean;

use crate::arguments::Search;
use crate::terminal::complain;

pub fn read_spec(path: &Path) -> Result<Source, ExitStatus> {
    primed::read(path).map_err(|error| {
        complain(&format!("Error: cannot read {}: {}\n", path.display(), advised(path, &error)));
        ExitStatus::SpecInvalid
    })
}

pub fn read_config(spec: &Path, named: Option<&Path>) -> Result<Source, String> {
    let config = match named {
        Some(config) if config.extension().is_some_and(|extension| extension == "tla") => config.to_owned(),
        Some(config) => with_extension(config, "cfg"),
        None => spec.with_extension("cfg"),
    };
    // Like TLC, look beside the spec for a configuration that is not found from here.
    let config = Some(spec.with_file_name("").join(&config))
        .filter(|beside| !config.exists() && beside.exists())
        .unwrap_or(config);
    primed::read(&config).map_err(|error| {
        let reason = if named.is_some() { advised(&config, &error) } else { error.to_string() };
        format!("cannot read the configuration file {}: {reason}", config.display())
    })
}

/// The error, and what may have been meant.
fn advised(path: &Path, error: &io::Error) -> String {
    let typed = path.with_extension("");
    let advice = if let Some(folder) = [path, &typed].into_iter().find(|it| it.is_dir()) {
        Some(format!("name a spec, or check all models in the folder with `primed test {}`", folder.display()))
    } else if typed.extension().is_some_and(|extension| extension == "cfg") {
        let spec = Some(typed.with_extension("tla")).filter(|spec| spec.exists()).unwrap_or("SPEC".into());
        Some(format!("a configuration goes with a spec: `{} -config {}`", spec.display(), typed.display()))
    } else {
        similar_file(path).filter(|_| error.kind() == io::ErrorKind::NotFound)
    };
    advice.map_or_else(|| error.to_string(), |advice| format!("{error}; {advice}"))
}

fn similar_file(path: &Path) -> Option<String> {
    let folder = Path::new(".").join(path.parent()?);
    let files = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let alike: Vec<_> = files.filter(|file| file.extension() == path.extension()).collect();
    did_you_mean(path.file_stem()?.to_str()?, alike.iter().filter_map(|file| file.file_stem()?.to_str()))
}

/// `Spec` and `Spec.tla` are the same file, and so are `Spec.v2` and `Spec.v2.tla`.
pub fn with_extension(path: &Path, extension: &str) -> PathBuf {
    if path.extension().is_some_and(|known| known == extension) {
        path.to_owned()
    } else {
        path.with_added_extension(extension)
    }
}

pub fn folders(spec: &Path, search: &Search) -> Folders {
    Folders([spec.with_file_name("")].into_iter().chain(libraries(search)).collect())
}

pub fn libraries(search: &Search) -> Vec<PathBuf> {
    let listed = std::env::var_os("TLA_PATH").unwrap_or_default();
    let listed = std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty());
    search.include.iter().cloned().chain(listed).collect()
}
