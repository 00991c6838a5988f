//! Tells `src/file/shipped.rs` where the shipped experiments are.

use std::path::Path;

fn main() {
    // `cargo package` takes only files inside the crate, so the crate has a link to the workspace's
    // folder. Git on Windows checks that link out as a text file.
    let is_inside = Path::new("experiments").is_dir();
    let folder = if is_inside {
        "experiments"
    } else {
        "../../experiments"
    };
    println!("cargo::rustc-env=SHIPPED_EXPERIMENTS={folder}");
    println!("cargo::rerun-if-changed=build.rs");
}
