//! Makes the shell's JavaScript glue, with the very version of wasm-bindgen that the shell was built with.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args_os().skip(1);
    let (wasm, folder) = words.next().zip(words.next()).ok_or("give the .wasm file, and a folder for the glue")?;
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(wasm).out_name("shell").web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.remove_name_section(true).remove_producers_section(true).generate(folder)?)
}
