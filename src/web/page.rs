//! The functions of `web/bridge.js`, where each is described.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js", js_namespace = host)]
extern "C" {
    pub fn fragment() -> String;
    #[wasm_bindgen(js_name = prefersDark)]
    pub fn prefers_dark() -> bool;
    #[wasm_bindgen(js_name = prefersReducedMotion)]
    pub fn prefers_reduced_motion() -> bool;
    #[wasm_bindgen(js_name = keptSlot)]
    pub fn kept_slot() -> Option<String>;
    #[wasm_bindgen(js_name = setKeptSlot)]
    pub fn set_kept_slot(slot: Option<&str>);
    pub fn reload();
    pub fn connect(wake: JsValue);
    #[wasm_bindgen(js_name = nextRequest)]
    pub fn next_request() -> Option<String>;
    pub fn report(title: &str, revision: f64, embed: bool, dark: bool, typing: bool, unsaved: bool);
    #[wasm_bindgen(js_name = setLink)]
    pub fn set_link(fragment: &str);
    #[wasm_bindgen(js_name = setStatus)]
    pub fn set_status(status: JsValue);
    #[wasm_bindgen(js_name = setOutline)]
    pub fn set_outline(json: &str);
    #[wasm_bindgen(js_name = nextPress)]
    pub fn next_press() -> Option<String>;
    #[wasm_bindgen(js_name = graphicsFailed)]
    pub fn graphics_failed(cause: &str);
    pub fn copy(text: &str);
}
