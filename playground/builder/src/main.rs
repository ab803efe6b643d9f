//! Builds the playground into `target/playground`: `cargo playground [PROFILE]`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::{Value as Json, json};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("the builder has no repository")?;
    let engine = compile_engine(root, &env::args().nth(1).unwrap_or_else(|| "release".into()))?;
    let site = root.join("target/playground");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    // The playground's own index.html replaces the explorer's.
    for folder in ["crates/primed/web", "playground/site"] {
        copy_folder(&root.join(folder), &site)?;
    }
    fs::write(site.join("examples.json"), examples(&root.join("examples"))?.to_string())?;
    let mut bindings = Bindgen::new();
    bindings.input_path(engine).out_name("engine").web(true)?.typescript(false).remove_name_section(true);
    bindings.generate(site.join("playground"))?;
    println!("The playground is in {}. Serve that folder with any web server.", site.display());
    Ok(())
}

fn compile_engine(root: &Path, profile: &str) -> Result<PathBuf> {
    let target_folder = env::var_os("CARGO_TARGET_DIR").map_or_else(|| Ok(root.join("target")), std::path::absolute)?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--locked", "-p", "primed-playground-engine", "--target", TARGET, "--profile", profile]);
    let status = cargo.arg("--target-dir").arg(&target_folder).current_dir(root).status()?;
    ensure!(status.success(), "the engine did not compile: docs/explorer.md says how to get the target {TARGET}");
    let profile_folder = if profile == "dev" { "debug" } else { profile };
    Ok(target_folder.join(TARGET).join(profile_folder).join("primed_playground_engine.wasm"))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// Leaves out what no browser asks for: the types, and the report's template.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        if file.extension().is_none_or(|it| it != "ts") && !file.ends_with("report.html") {
            let copy = to.join(file.strip_prefix(from)?);
            fs::create_dir_all(copy.parent().unwrap_or(to))?;
            fs::copy(&file, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
        }
    }
    Ok(())
}

/// Each spec and configuration, by the name of its file.
fn examples(folder: &Path) -> Result<Json> {
    let mut examples = json!({});
    for file in files_under(folder)? {
        if file.extension().is_some_and(|it| it == "tla" || it == "cfg") {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            ensure!(examples.get(&*name).is_none(), "two examples are called {name}");
            examples[&*name] = fs::read_to_string(&file)?.into();
        }
    }
    Ok(examples)
}
