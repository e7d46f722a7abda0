//! Gives the shared library the name by which programs look for it, and reports the target.

fn main() {
    // `install.sh` reads this from cargo's messages, which name the target nowhere else.
    println!("cargo::rustc-env=KASURI_TARGET={}", std::env::var("TARGET").expect("cargo sets it"));
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux" | "freebsd" | "android") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libkasuri_c.so");
        }
        Ok("macos") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libkasuri_c.dylib");
        }
        _ => {}
    }
}
