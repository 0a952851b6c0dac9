//! Builds the engine and its glue into `bindings/web/generated`.
//!
//! The glue must come from the very version of wasm-bindgen that the engine uses. As a library it does, by the
//! lock file, and nobody has to install it.
//!
//! Functions keep their names, by which `npm run pack-engine` then sorts them. The instances of a generic function so lie side by
//! side, where gzip sees that they are alike.

use std::error::Error;
use std::path::Path;
use std::process::Command;

const TARGET: &str = "wasm32-unknown-unknown";
/// The stack is that of a native program's main thread.
const FLAGS: &str = "-C target-feature=+simd128 -C link-arg=-zstack-size=8388608";

fn main() -> Result<(), Box<dyn Error>> {
    let libraries = Command::new("rustc").args(["--print", "target-libdir", "--target", TARGET]).output()?;
    if !Path::new(str::from_utf8(&libraries.stdout)?.trim()).exists() {
        run(Command::new("rustup").args(["target", "add", TARGET]))?;
    }
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let program = std::env::current_exe()?;
    let builds = program.ancestors().nth(2).ok_or("this is not in a target folder")?;
    run(Command::new(env!("CARGO"))
        .args(["build", "--locked", "--profile", "web", "--target", TARGET, "--target-dir"])
        .arg(builds)
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", FLAGS)
        .current_dir(web.join("engine")))?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(builds.join(TARGET).join("web/deckmath_web.wasm"))
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .generate(web.join("generated"))?;
    Ok(())
}

fn run(command: &mut Command) -> Result<(), String> {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{command:?} ended with {status}")),
        Err(error) => Err(format!("cannot run {command:?}: {error}")),
    }
}
