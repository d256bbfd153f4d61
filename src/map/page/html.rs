//! Puts the page's sources, MapLibre and the data into one file.

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Write;

macro_rules! web {
    ($($path:literal),+) => {
        include_str!(concat!("../../../web/", $($path),+))
    };
}

macro_rules! modules {
    ($($name:literal),+) => {
        &[$((concat!("#", $name), web!("src/", $name, ".js"))),+]
    };
}

pub const MAPLIBRE_LICENCE: &str = web!("vendor/maplibre-gl/LICENSE.txt");

const TEMPLATE: &str = web!("src/page.html");
const STYLES: [&str; 6] = [
    web!("vendor/maplibre-gl/maplibre-gl.css"),
    web!("src/base.css"),
    web!("src/panel.css"),
    web!("src/map.css"),
    web!("src/card.css"),
    web!("src/phone.css"),
];
const MAPLIBRE: &[(&str, &str)] = &[
    ("maplibre-gl", web!("vendor/maplibre-gl/maplibre-gl.mjs")),
    ("maplibre-gl-worker", web!("vendor/maplibre-gl/maplibre-gl-worker.mjs")),
];
const MODULES: &[(&str, &str)] = modules![
    "address", "calendar", "camera", "card", "chart", "data", "dom", "filter", "form", "format",
    "found", "heat", "keys", "layers", "list", "main", "profile", "sources", "spot", "streets",
    "theme", "tools", "totals", "track", "view"
];

pub fn write(data: &impl Serialize, mut out: impl Write) -> Result<()> {
    let (head, rest) = TEMPLATE.split_once("<!--slot styles-->").context("no slot for styles")?;
    let (body, tail) = rest.split_once("<!--slot scripts-->").context("no slot for scripts")?;
    write!(out, "{head}<style>{}</style>{body}", STYLES.join("\n"))?;
    writeln!(out, r#"<script type="application/json" id="data">{}</script>"#, inert_json(data)?)?;
    writeln!(out, r#"<script type="importmap">{}</script>"#, import_map())?;
    Ok(write!(out, r##"<script type="module">import "#main";</script>{tail}"##)?)
}

/// JSON with no `<`, so that no text in it can end its element or open a comment.
fn inert_json(data: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}

/// Gives each module a `data:` address, so that they import each other as written, unbundled.
fn import_map() -> serde_json::Value {
    let address = |source: &str| {
        // Developer tools would look for a source map that is not there.
        let code = source.split("//# sourceMappingURL=").next().unwrap_or(source);
        format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(code))
    };
    let imports: BTreeMap<_, _> =
        MAPLIBRE.iter().chain(MODULES).map(|&(name, source)| (name, address(source))).collect();
    json!({ "imports": imports })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_that_is_imported_is_embedded() {
        let imports = MODULES.iter().flat_map(|(_, source)| source.split(" from \"").skip(1));
        for name in imports.map(|rest| rest.split('"').next().unwrap()) {
            assert!(MAPLIBRE.iter().chain(MODULES).any(|module| module.0 == name), "{name}");
        }
    }
}
