/** What the page uses of the module that wasm-bindgen writes for src/bin/workbook.rs. */
export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function unpack(bytes: Uint8Array): Uint8Array<ArrayBuffer>;
