//! Runs the core's async code step by step, under the host's control.
//!
//! No executor runs behind the host's back, so a trap always surfaces as an exception from the call that caused it.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** Call `step` with the answer to each request that it returns, until it returns none; then take the result. */
export interface Task<T, Request = FileRequest> {
    step(answer: unknown): Request | undefined;
    finish(): T;
}

export type Refusable<T> = { Ok: T } | { Err: Refusal };
"#;

/// Carries one request to the host, and then its answer back.
#[derive(Clone, Default)]
pub struct Mailbox(Rc<Cell<JsValue>>);

impl Mailbox {
    pub async fn ask(&self, request: JsValue) -> JsValue {
        self.0.set(request);
        let mut is_sent = false;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut is_sent, true) { Poll::Ready(self.0.take()) } else { Poll::Pending }
        })
        .await
    }
}

/// One running call, which the host knows as a `Task`.
#[wasm_bindgen]
pub struct Job {
    mailbox: Mailbox,
    work: Pin<Box<dyn Future<Output = JsValue>>>,
    result: JsValue,
}

impl Job {
    pub fn new(mailbox: Mailbox, work: impl Future<Output = JsValue> + 'static) -> Self {
        Self { mailbox, work: Box::pin(work), result: JsValue::UNDEFINED }
    }
}

#[wasm_bindgen]
impl Job {
    pub fn step(&mut self, answer: JsValue) -> JsValue {
        self.mailbox.0.set(answer);
        match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => self.mailbox.0.take(),
            Poll::Ready(result) => {
                self.result = result;
                JsValue::UNDEFINED
            }
        }
    }

    pub fn finish(self) -> JsValue {
        self.result
    }
}
