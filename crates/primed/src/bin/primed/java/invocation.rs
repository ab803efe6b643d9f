//! Reads a Java command line.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use primed::Jar;

/// The JVM's options whose value is the next word.
const WITH_VALUE: [&str; 7] =
    ["--add-opens", "--add-exports", "--add-reads", "--add-modules", "--module-path", "-p", "--enable-native-access"];

pub enum Request {
    Version {
        is_on_stdout: bool,
    },
    /// The main class, and what it is given.
    Run(String, Invocation),
    Other,
}

#[derive(Default)]
pub struct Invocation {
    class_path: OsString,
    pub properties: Vec<(String, String)>,
    /// What `-Xmx` gives.
    pub memory: Option<usize>,
    /// What follows the main class.
    pub arguments: Vec<OsString>,
}

pub fn read(words: &[OsString]) -> Request {
    let mut invocation = Invocation { class_path: env::var_os("CLASSPATH").unwrap_or_default(), ..Default::default() };
    let mut words = words.iter().cloned();
    let class = loop {
        let Some(word) = words.next() else { return Request::Other };
        let word = word.to_string_lossy();
        match &*word {
            "-version" | "--version" => return Request::Version { is_on_stdout: word == "--version" },
            "-cp" | "-classpath" | "--class-path" => invocation.class_path = words.next().unwrap_or_default(),
            "-jar" => {
                invocation.class_path = words.next().unwrap_or_default();
                let Some(class) = main_class(Path::new(&invocation.class_path)) else { return Request::Other };
                break class;
            }
            option if WITH_VALUE.contains(&option) => drop(words.next()),
            option if option.starts_with('-') => invocation.note(option),
            class => break class.to_owned(),
        }
    };
    Request::Run(class, Invocation { arguments: words.collect(), ..invocation })
}

/// `tla2tools.jar` is known by its name, so that it need not be there.
fn main_class(jar: &Path) -> Option<String> {
    if jar.file_name()? == "tla2tools.jar" {
        return Some("tlc2.TLC".into());
    }
    let manifest = Jar::open(jar)?.read("META-INF/MANIFEST.MF").ok()??;
    let mut attributes = manifest.lines().filter_map(|line| line.split_once(':'));
    attributes.find(|attribute| attribute.0.eq_ignore_ascii_case("Main-Class")).map(|found| found.1.trim().into())
}

impl Invocation {
    fn note(&mut self, option: &str) {
        if let Some((name, value)) = option.strip_prefix("-D").and_then(|property| property.split_once('=')) {
            self.properties.push((name.into(), value.into()));
        } else if let Some(path) = option.strip_prefix("--class-path=") {
            self.class_path = path.into();
        } else if let Some(size) = option.strip_prefix("-Xmx") {
            self.memory = crate::storage::bytes(size);
        }
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().rfind(|property| property.0 == name).map(|property| &*property.1)
    }

    /// The folders and jars that may hold modules.
    pub fn module_path(&self) -> Vec<PathBuf> {
        let library = env::split_paths(self.property("TLA-Library").unwrap_or_default());
        let places = library.chain(env::split_paths(&self.class_path).flat_map(expand));
        places.filter(|place| !place.as_os_str().is_empty()).collect()
    }
}

/// On a class path, `folder/*` stands for the folder's jars.
fn expand(entry: PathBuf) -> Vec<PathBuf> {
    if !entry.ends_with("*") {
        return vec![entry];
    }
    let files = entry.with_file_name(".").read_dir().into_iter().flatten().flatten().map(|file| file.path());
    let mut jars: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar"))).collect();
    jars.sort();
    jars
}
