/** What the page and its workers use of the module that wasm-bindgen writes. This instantiates the lab. */
export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;

/** See src/main.rs. */
export function openLab(): void;

/** See src/sim/background/workers.rs. */
export class Served {
  constructor(kind: number, work: Uint8Array);
  advance(): boolean;
  update(isLast: boolean): Uint8Array<ArrayBuffer>;
  free(): void;
}
