//! The page's session as WebAssembly: JSON and bytes in and out, and no logic.

use boardless::app::page::{PageSession, Request, TextOutline, Typeface};
use js_sys::{Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

/// Pixels to the em of a painted letter: several times as many as any map shows it with.
const PAINTED_SIZE: u16 = 128;

#[wasm_bindgen]
extern "C" {
    /// The worker has it from `letters.ts`.
    #[wasm_bindgen(catch, js_name = paintLetters)]
    fn paint_letters(text: &str, is_bold: bool, size: u16) -> Result<Option<Vec<u8>>, JsValue>;
}

fn add_browsers_letters(line: &mut TextOutline, text: &str, face: Typeface) {
    match paint_letters(text, face.is_bold(), PAINTED_SIZE) {
        Ok(Some(pixels)) => line.add_painted(&pixels, PAINTED_SIZE),
        _ => line.add_built_in(text, face),
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Shell(PageSession);

#[wasm_bindgen]
impl Shell {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        TextOutline::use_spare_letters(add_browsers_letters);
        Self::default()
    }

    pub fn put(&mut self, name: String, bytes: Vec<u8>) {
        self.0.files.contents().insert(name, bytes);
    }

    /// A file that comes with the next request.
    pub fn bring(&mut self, name: String, bytes: Vec<u8>) {
        self.0.brought.contents().insert(name, bytes);
    }

    /// `progress` is called with what is being done, and how much of how much if that is known.
    pub fn answer(&mut self, request: &str, progress: &Function) -> Result<String, JsError> {
        let request: Request = serde_json::from_str(request)?;
        let reply = self.0.answer(request, &mut |text, share| {
            let [done, all] = share.unwrap_or_default().map(|count| JsValue::from(count as f64));
            // The work goes on whether or not anyone is listening.
            let _ = progress.call3(&JsValue::NULL, &text.into(), &done, &all);
        });
        Ok(serde_json::to_string(&reply)?)
    }

    /// The name of every file in the session.
    pub fn names(&self) -> Vec<String> {
        self.0.files.contents().keys().cloned().collect()
    }

    /// The files that have been saved since this was last asked.
    #[wasm_bindgen(unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][]")]
    pub fn changed(&self) -> Array {
        let names = self.0.files.take_changed();
        let files = self.0.files.contents();
        names.iter().filter_map(|name| Some(named(name, files.get(name)?))).collect()
    }

    /// The files that go with the last reply.
    #[wasm_bindgen(unchecked_return_type = "[string, Uint8Array<ArrayBuffer>][]")]
    pub fn handed(&self) -> Array {
        self.0.handed.iter().map(|(name, bytes)| named(name, bytes)).collect()
    }
}

fn named(name: &str, bytes: &[u8]) -> Array {
    Array::of2(&name.into(), &Uint8Array::from(bytes))
}
