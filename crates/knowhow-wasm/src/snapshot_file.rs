//! The host's file for a snapshot. It is megabytes long, so the host reads and writes the module's own memory.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** A workspace's snapshot. No method throws, and none keeps `bytes`, which is a view of the module's memory. */
export interface SnapshotFile {
    /** In bytes, or 0 if there is none. */
    size(): number;
    readInto(bytes: Uint8Array): void;
    write(bytes: Uint8Array): Error | undefined;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SnapshotFile")]
    pub type SnapshotFile;

    #[wasm_bindgen(method)]
    fn size(this: &SnapshotFile) -> usize;

    #[wasm_bindgen(method, js_name = readInto)]
    fn read_into(this: &SnapshotFile, bytes: &mut [u8]);

    #[wasm_bindgen(method)]
    pub fn write(this: &SnapshotFile, bytes: &[u8]) -> Option<js_sys::Error>;
}

impl SnapshotFile {
    /// If the read fails, or the file is replaced meanwhile, the snapshot's checksum tells.
    pub fn read(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.size()];
        self.read_into(&mut bytes);
        bytes
    }
}
