//! Prints the hashes that `cargo xtask cross` compares. With `--pack`, it prints the files that they come from, for a
//! platform that has none. `--scenarios` adds those.

use cardwright_stress::golden::report;

#[cfg(not(target_family = "wasm"))]
fn main() {
    let is_given = |flag| std::env::args().any(|argument| argument == flag);
    let mut texts = cardwright_stress::repository::TEXTS.clone();
    texts.retain(|path, _| !path.starts_with("tests/scenarios/") || is_given("--scenarios"));
    match is_given("--pack") {
        true => print!("{}", serde_json::json!(texts)),
        false => print!("{}", report(&texts)),
    }
}

#[cfg(target_family = "wasm")]
fn main() {
    #[expect(unsafe_code, reason = "imports are the only way in and out; these pass numbers alone")]
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Negative at the end of the input.
        safe fn read_byte() -> i32;
        safe fn write_byte(byte: u32);
    }
    fn write(text: &str) {
        text.bytes().for_each(|byte| write_byte(byte.into()));
    }
    std::panic::set_hook(Box::new(|panic| write(&panic.to_string())));
    let input: Vec<u8> = std::iter::from_fn(|| u8::try_from(read_byte()).ok()).collect();
    write(&report(&serde_json::from_slice(&input).unwrap()));
}
