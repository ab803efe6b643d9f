//! The page's files, which are built in, and the report that holds them all.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value as Json, json};

macro_rules! files {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("../../../web/", $path)))),*] };
}

static FILES: &[(&str, &str)] = &files![
    "index.html",
    "page/app.js",
    "page/choices.js",
    "page/dom.js",
    "page/graph-drawing.js",
    "page/graph-layout.js",
    "page/graph.js",
    "page/header.js",
    "page/highlight.js",
    "page/keys.js",
    "page/local.js",
    "page/outcome.js",
    "page/problems.js",
    "page/report.js",
    "page/routes.js",
    "page/source.js",
    "page/state.js",
    "page/tables.js",
    "page/trace.js",
    "page/values.js",
    "page/viewport.js",
    "page/workbench.js",
    "styles/base.css",
    "styles/graph.css",
    "styles/outcome.css",
    "styles/source.css",
    "styles/state.css",
    "styles/trace.css",
];

/// The media type and the text of one of the page's files.
pub fn page_file(path: &str) -> Option<(&'static str, &'static str)> {
    let &(path, text) = FILES.iter().find(|file| file.0 == path)?;
    let media_type = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/html; charset=utf-8",
    };
    Some((media_type, text))
}

pub fn with_data(data: &Json) -> String {
    let styles: String = FILES.iter().filter(|file| file.0.ends_with(".css")).map(|file| file.1).collect();
    // A module at a `data:` address has no folder to import from, so the import map gives each a bare name.
    let module = |&(path, text): &(&str, &str)| {
        let text = BASE64_STANDARD.encode(text.replace("from \"./", "from \"page/"));
        (path.to_owned(), format!("data:text/javascript;base64,{text}").into())
    };
    let imports: Map<_, _> = FILES.iter().filter(|file| file.0.ends_with(".js")).map(module).collect();
    // In JSON, `<` can only be inside a string. Without it, nothing can end the element or begin a comment.
    let data = data.to_string().replace('<', "\\u003c");
    format!(
        include_str!("../../../web/report.html"),
        styles = styles,
        imports = json!({"imports": imports}),
        data = data
    )
}
