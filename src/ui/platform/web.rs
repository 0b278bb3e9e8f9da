//! The engine, files and links on a web page. The browser's side is `web/files.js`.

use bevy::{
    a11y::AccessibilityPlugin, app::PanicHandlerPlugin, diagnostic::FrameCountPlugin, input::InputPlugin, prelude::*,
    time::TimePlugin, winit::WinitPlugin,
};
use bevy_egui::EguiPlugin;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use super::{Contents, Opened};
use crate::files::{FileError, saved};

#[wasm_bindgen(raw_module = "./host.js", js_namespace = host)]
extern "C" {
    /// A file that was picked or dropped.
    pub type Upload;
    #[wasm_bindgen(method, getter)]
    fn name(this: &Upload) -> String;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Upload) -> f64;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Upload) -> Option<Uint8Array>;

    #[wasm_bindgen(js_name = pick)]
    fn show_picker(limit: f64, done: JsValue);
    #[wasm_bindgen(js_name = takeDropped)]
    fn read_dropped(limit: f64, done: JsValue);
    fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = pageAddress)]
    fn address() -> String;
}

/// A page holds an opened file whole, so none may be larger than the largest that the lab saves.
const MAX_BYTES: u64 = saved::MAX_BYTES;

/// Adds the parts of Bevy that a page needs, and egui. [`crate::render::webgl`] paints in place of Bevy's renderer.
pub fn add_engine(app: &mut App, window: WindowPlugin) {
    app.add_plugins((PanicHandlerPlugin, TaskPoolPlugin::default(), FrameCountPlugin, TimePlugin, InputPlugin))
        .add_plugins((window, AccessibilityPlugin, WinitPlugin::default(), EguiPlugin::default()));
}

/// Lets the person choose a file, and then calls `done` with it, unless they cancel.
pub fn pick(done: impl FnOnce(Result<Opened, String>) + Send + 'static) {
    show_picker(MAX_BYTES as f64, receiver(done));
}

/// Calls `done` with the file that was just dropped on the page.
pub fn take_dropped(done: impl FnOnce(Result<Opened, String>) + Send + 'static) {
    read_dropped(MAX_BYTES as f64, receiver(done));
}

/// Hands `bytes` to the browser as a download called `name`, and then calls `done` with a notice of where they went.
pub fn save(name: &str, bytes: Vec<u8>, done: impl FnOnce(Result<String, String>) + Send + 'static) {
    download(name, &bytes);
    done(Ok(format!("Saved {name} to your downloads")));
}

/// What comes before the `#` of a link: the address of this page.
pub fn page_address() -> Option<String> {
    Some(address())
}

/// A page may not read the clipboard. It is sent what is pasted.
pub fn clipboard(_: &mut World) -> Option<String> {
    None
}

fn receiver(done: impl FnOnce(Result<Opened, String>) + 'static) -> JsValue {
    Closure::once_into_js(move |upload: Upload| done(opened(&upload).map_err(|error| error.to_string())))
}

fn opened(upload: &Upload) -> Result<Opened, FileError> {
    let name = upload.name();
    FileError::check_size(&name, upload.size() as u64, MAX_BYTES)?;
    let bytes =
        upload.bytes().ok_or_else(|| FileError::new(&name, "the browser could not read it. Is it a folder?"))?;
    Ok(Opened { name, contents: Contents::Memory(bytes.to_vec().into()) })
}
