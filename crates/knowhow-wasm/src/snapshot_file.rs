//! A snapshot that the host keeps open, for the core to read parts of.

use knowhow_core::parts::{Reading, Source};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export interface SnapshotFile {
    readonly size: number;
    /** It stays open after the first refresh, so its parts can be read as they are needed. */
    readonly staysOpen: boolean;
    /** Fills `bytes` as far as it can, and never throws. */
    read(bytes: Uint8Array, position: number): void;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "SnapshotFile")]
    pub type SnapshotFile;

    #[wasm_bindgen(method, getter)]
    fn size(this: &SnapshotFile) -> usize;

    #[wasm_bindgen(method, getter, js_name = staysOpen)]
    fn stays_open(this: &SnapshotFile) -> bool;

    #[wasm_bindgen(method, js_name = read)]
    fn read_into(this: &SnapshotFile, bytes: &mut [u8], position: usize);
}

impl SnapshotFile {
    pub fn reading(&self) -> Reading {
        if self.stays_open() { Reading::OnDemand } else { Reading::AtOnce }
    }
}

impl Source for SnapshotFile {
    fn read(&self, start: usize, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length.min(self.size().saturating_sub(start))];
        self.read_into(&mut bytes, start);
        bytes
    }

    /// A trap, which the host answers by starting again without the snapshot.
    fn report_damage(&self) {
        std::process::abort();
    }
}
