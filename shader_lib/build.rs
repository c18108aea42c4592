//! Embeds the files again when one is added or removed.

fn main() {
    for folder in ["halflight", "hosts", "scenes", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
