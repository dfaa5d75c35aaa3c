//! The instance's own memory.

use js_sys::{ArrayBuffer, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;

/// Lets the host write a snapshot from where it lies, without a copy of its megabytes.
#[wasm_bindgen]
pub struct SnapshotBuffer(pub(crate) Vec<u8>);

#[wasm_bindgen]
impl SnapshotBuffer {
    /// Valid until the next call into the core.
    pub fn view(&mut self) -> Uint8Array {
        Uint8Array::new_with_byte_offset_and_length(&buffer(), self.0.as_mut_ptr() as u32, self.0.len() as u32)
    }
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> u32 {
    buffer().byte_length()
}

fn buffer() -> ArrayBuffer {
    wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer().unchecked_into()
}
