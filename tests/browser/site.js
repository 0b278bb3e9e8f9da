// A static host as plain as they come: dist/ under a sub-path, with no header but the type of pages, scripts and pictures.

import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = resolve(process.env.MARKOV_LAB_DIST ?? join(ROOT, "dist"));
const SUB_PATH = "/courses/rl/";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** What a host that compresses at gzip's usual level sends for the export, with one picture and without the licences and what only a workbook loads. */
export function gzippedBytes() {
  const isLoaded = (/** @type {string} */ name) => !/workbook|LICENSES/.test(name) && (extname(name) !== ".webp" || name.endsWith("first-light.webp"));
  const names = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter(isLoaded);
  const paths = names.map((name) => join(DIST, name));
  return paths.filter((path) => statSync(path).isFile()).reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
}

/**
 * Serves the export on loopback.
 * @returns {Promise<Site>}
 */
export function serveLab() {
  if (!existsSync(join(DIST, "index.html"))) throw new Error(`${DIST} holds no export. Run scripts/build-web first`);
  return serve(SUB_PATH, (name) => readFile(join(DIST, name)));
}

/**
 * Serves the export as a host that compresses does. Each file is compressed beforehand, so that no answer waits for that.
 * @returns {Promise<Site>}
 */
export function serveGzippedLab() {
  const names = readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(DIST, name)).isFile());
  const files = new Map(names.map((name) => [name, gzipSync(readFileSync(join(DIST, name)))]));
  return serve(SUB_PATH, async (name) => files.get(name) ?? Promise.reject(), { "Content-Encoding": "gzip" });
}

/**
 * Serves one page on an origin of its own.
 * @param {string} html
 */
export function servePost(html) {
  return serve("/post/", async () => html);
}

/**
 * @typedef {{ url: string, close: () => void }} Site
 * @param {string} folder
 * @param {(name: string) => Promise<Buffer | string>} read
 * @param {Record<string, string>} headers
 * @returns {Promise<Site>}
 */
async function serve(folder, read, headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
    const name = pathname.slice(folder.length) || "index.html";
    const body = pathname.startsWith(folder) ? await read(name).catch(() => undefined) : undefined;
    response.writeHead(body ? 200 : 404, { ...headers, "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}${folder}`, close: () => server.close().closeAllConnections() };
}
