//! The [`Explorer`] for a browser's worker. Requests and answers are JSON text, as they are for the local server.

use std::ops::ControlFlow;

use primed::{Check, Explorer};
use serde_json::Value as Json;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Is given the counts of a check that is under way.
    fn progress(counts: &str);
    /// Is told why, just before the engine traps.
    fn panicked(reason: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(panic.payload_as_str().unwrap_or("an internal error"))));
}

/// `files` lists names and texts: the spec, its configuration, and then any other modules.
#[wasm_bindgen]
pub fn answer(files: &str, request: &str) -> Result<String, String> {
    let parse = |text| serde_json::from_str::<Json>(text).map_err(|error| error.to_string());
    let (check, request) = (model(&parse(files)?).ok_or("the files are malformed")?, parse(request)?);
    let answer = if request["ask"] == "check" {
        // The page stops a check by ending its worker.
        Explorer(&check).check(&mut |counts| {
            progress(&counts.to_string());
            ControlFlow::Continue(())
        })
    } else {
        Explorer(&check).answer(&request)?
    };
    Ok(answer.to_string())
}

fn model(files: &Json) -> Option<Check> {
    let [spec, config, others @ ..] = &files.as_array()?[..] else { return None };
    let (name, text) = module(spec)?;
    let check = Check::new(name, text, config["text"].as_str()?);
    others.iter().try_fold(check, |check, file| module(file).map(|(name, text)| check.with_module(name, text)))
}

fn module(file: &Json) -> Option<(&str, &str)> {
    Some((file["name"].as_str()?.strip_suffix(".tla")?, file["text"].as_str()?))
}
