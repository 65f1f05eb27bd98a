//! Rebuilds when an embedded folder changes, which `include_dir!` cannot ask for itself.

fn main() {
    println!("cargo::rerun-if-changed=src/messages");
    println!("cargo::rerun-if-changed=src/web/assets");
}
