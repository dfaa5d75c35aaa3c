//! The instance's own memory.

use js_sys::{ArrayBuffer, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;

/// Lets the host read and write a snapshot where it lies. A copy of its megabytes is a tenth of a cold start.
#[wasm_bindgen]
pub struct SnapshotBuffer(pub(crate) Vec<u8>);

#[wasm_bindgen]
impl SnapshotBuffer {
    #[wasm_bindgen(constructor)]
    pub fn new(length: usize) -> Self {
        Self(vec![0; length])
    }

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
