//! Has a new file of the web app embedded, and not only a changed one.

fn main() {
    println!("cargo::rerun-if-changed=../../web");
}
