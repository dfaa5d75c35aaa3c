//! Converts parameters and return values.

use knowhow_base::problem::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

/// Reads a parameter. Throws if the host breaks its type.
pub fn from_ts<T: Tsify + DeserializeOwned>(value: Ts<T>) -> T {
    from_js(value.into())
}

/// Reads a parameter whose type `Ts` cannot name, such as a `Result`. Throws if the host breaks that type.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> T {
    serde_wasm_bindgen::from_value(value).unwrap_or_else(|error| wasm_bindgen::throw_val(error.into()))
}

/// Converts a return value.
pub fn to_ts<T: Tsify + Serialize>(value: &T) -> Ts<T> {
    Ts::new_unchecked(to_js(value))
}

/// Converts a value for JavaScript. Maps become plain objects.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true)).unwrap_throw()
}

/// Converts a result to a `Refusable`. This is where a typed error becomes sentences.
pub fn refusable(result: Result<impl Serialize, impl Into<Refusal>>) -> JsValue {
    to_js(&result.map_err(Into::into))
}
