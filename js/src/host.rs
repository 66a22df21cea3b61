//! What the module asks of the package's TypeScript.

use std::cell::OnceCell;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::js_sys::{Array, Promise, Uint8Array};
use wgtensor::binding::op_name;
use wgtensor::{Error, ErrorKind};

#[wasm_bindgen]
extern "C" {
    /// `lib/host.ts` has its methods.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method)]
    pub fn array(this: &Host, handle: u32) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn quantized(this: &Host, handle: u32) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn record(this: &Host, names: &str, values: Array, is_list: bool) -> JsValue;

    #[wasm_bindgen(method)]
    fn failure(this: &Host, kind: &str, op: &str, text: &str) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn classify(this: &Host, value: &JsValue) -> i32;

    #[wasm_bindgen(method)]
    pub fn describe(this: &Host, value: &JsValue) -> String;

    #[wasm_bindgen(method, js_name = dtypeOf)]
    pub fn dtype_of(this: &Host, typed: &JsValue) -> String;

    #[wasm_bindgen(method, js_name = bytesOf)]
    pub fn bytes_of(this: &Host, typed: &JsValue) -> Uint8Array;
}

thread_local! {
    static HOST: OnceCell<Host> = const { OnceCell::new() };
}

#[wasm_bindgen]
pub fn connect(host: Host) {
    // Only a bug panics, and its report would otherwise say no more than "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("a bug in wgtensor: {panic}"))));
    HOST.with(|own| drop(own.set(host)));
}

pub fn with_host<T>(call: impl FnOnce(&Host) -> T) -> T {
    HOST.with(|host| call(host.get_or_init(|| JsValue::UNDEFINED.unchecked_into())))
}

pub enum Failure {
    Crate(Error),
    /// A kind that only JavaScript has, and the text.
    Own(&'static str, &'static str),
    /// What a user's function threw.
    Thrown(JsValue),
}

pub type Outcome<T> = Result<T, Failure>;

pub fn refusal(kind: ErrorKind, message: std::fmt::Arguments) -> Failure {
    wgtensor::binding::error(kind, message).into()
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Crate(error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        with_host(|host| match failure {
            Failure::Crate(error) => {
                let op = error.op().filter(|op| !op.ends_with("_async")).map_or("", op_name);
                host.failure(&format!("{:?}", error.kind()), op, error.numpy_message())
            }
            Failure::Own(kind, text) => host.failure(kind, "", text),
            Failure::Thrown(thrown) => thrown,
        })
    }
}

pub fn promise<T: Into<JsValue>>(result: impl Future<Output = wgtensor::Result<T>> + 'static) -> Promise {
    wasm_bindgen_futures::future_to_promise(async {
        result.await.map(T::into).map_err(|error| Failure::from(error).into())
    })
}
