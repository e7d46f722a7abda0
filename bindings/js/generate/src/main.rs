//! Writes a module's JavaScript glue and its types. The `wasm-bindgen` program takes three times as long to build.

mod min_max;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: kasuri-js-generate MODULE FOLDER NAME");
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).typescript(true).omit_default_module_path(true);
    let mut output = bindgen.web(true)?.generate_output()?;
    min_max::make_fast(output.wasm_mut());
    output.emit(folder)
}
