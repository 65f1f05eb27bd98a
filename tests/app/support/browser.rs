//! Chromium, driven by the scripts in `tests/browser`.

use std::process::Command;

use serde_json::Value;

use super::process;

/// Runs `tests/browser/{name}.mjs`, which gets `given` and fails by throwing.
pub fn play(name: &str, given: Value) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser");
    let mut node = Command::new("node");
    process::run(node.current_dir(folder).arg(format!("{name}.mjs")).arg(given.to_string()), "").success();
}
