//! Embeds the presets again when one is added or removed.

fn main() {
    println!("cargo::rerun-if-changed=presets");
}
