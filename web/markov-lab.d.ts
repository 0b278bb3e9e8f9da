/** What the page uses of the module that wasm-bindgen writes: it instantiates the lab and runs its `main`. */
export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
