//! Chart files, and the data that a Vega-Lite specification names.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use serde_json::value::RawValue;

const MOST_BYTES: u64 = 256 << 20;

/// Where the data of a Vega-Lite specification may come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Reach {
    /// Its own folder, and the folders inside that.
    #[default]
    Folder,
    /// Any file, and any address on the web.
    Anywhere,
}

pub(crate) fn text(stream: impl Read) -> Result<String, String> {
    let mut text = String::new();
    match stream.take(MOST_BYTES).read_to_string(&mut text) {
        Ok(length) if length as u64 == MOST_BYTES => Err("it is over the limit of 256 MiB".into()),
        Ok(_) => Ok(text.trim_start_matches('\u{feff}').into()),
        Err(error) => Err(error.to_string()),
    }
}

pub(crate) fn read(path: &Path) -> Result<String, String> {
    text(std::fs::File::open(path).map_err(|error| error.to_string())?)
}

/// The data that the specification in a file names.
pub(crate) fn data(spec: &Path, url: &str, reach: Reach) -> Result<String, String> {
    let is_remote = url.contains("://") || url.starts_with("//");
    let folder = spec.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    match reach {
        Reach::Folder if is_remote => Err("an address is not fetched unless you give --allow-url".into()),
        Reach::Anywhere if is_remote => text(
            ureq::get(url).timeout(Duration::from_secs(60)).call().map_err(|error| error.to_string())?.into_reader(),
        ),
        _ => {
            let [folder, path] = [folder.to_owned(), folder.join(url)]
                .map(|path| path.canonicalize().map_err(|error| error.to_string()));
            match path? {
                path if reach == Reach::Folder && !path.starts_with(folder?) => {
                    Err("a file outside the specification's folder is not read unless you give --allow-url".into())
                }
                path if !path.is_file() => Err("it is not a file".into()),
                path => read(&path),
            }
        }
    }
}

/// What a JSON text holds, by its outermost keys.
#[derive(PartialEq)]
pub(crate) enum Content {
    Saved,
    VegaLite,
    Other,
}

pub(crate) fn content(text: &str) -> Content {
    let keys: HashMap<String, &RawValue> = serde_json::from_str(text).unwrap_or_default();
    let has = |names: &[&str]| names.iter().any(|name| keys.contains_key(*name));
    let is_view = has(&["mark", "layer", "spec", "concat", "hconcat", "vconcat"])
        && has(&["data", "datasets", "encoding", "config"]);
    match () {
        () if keys.get("format").is_some_and(|format| format.get().starts_with("\"chartsight.")) => Content::Saved,
        () if is_view || keys.get("$schema").is_some_and(|schema| schema.get().contains("vega")) => Content::VegaLite,
        () => Content::Other,
    }
}

/// The text of a file, if its name or what it holds shows that it is a saved chart or a specification.
pub(crate) fn chart_text(name: &str, read: impl FnOnce() -> Result<String, String>) -> Option<Result<String, String>> {
    let name = name.to_lowercase();
    let text = name.ends_with(".json").then(read)?;
    (name.ends_with(".chart.json")
        || name.ends_with(".vl.json")
        || text.as_ref().is_ok_and(|text| content(text) != Content::Other))
    .then_some(text)
}

/// Whether a file is a saved chart or a specification, and not a table.
pub fn is_chart(path: &Path) -> bool {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() < MOST_BYTES);
    chart_text(&path.to_string_lossy(), || if is_small { read(path) } else { Ok(String::new()) }).is_some()
}
