// The command line's answers, which the browser's must equal.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

import { ROOT } from "./site.js";

/**
 * Runs the binary that MARKOV_LAB_BIN names, or else has cargo build one.
 * @param {string[]} call
 */
export function native(...call) {
  const binary = process.env.MARKOV_LAB_BIN;
  const [program, ...before] = binary ? [resolve(ROOT, binary)] : ["cargo", "run", "--quiet", "--no-default-features", "--"];
  return execFileSync(program, [...before, ...call], { cwd: ROOT, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** @returns {{ name: string, key: string | null }[]} The built-in scenes, in the order of the scene bar. */
export function scenes() {
  return JSON.parse(native("scenes", "--json")).scenes;
}

/**
 * What the page's status must hold once `scene` is trained.
 * @param {string} scene A name or a path.
 * @param {string[]} settings
 * @returns {import("../../web/status.js").Run[]}
 */
export function trainedRuns(scene, ...settings) {
  /** @type {import("../../web/status.js").Run[]} */
  const runs = JSON.parse(native("train", scene, "--seeds", "1", "--json", ...settings)).runs;
  return runs.map(({ agent, episodes, steps, fingerprint }) => ({ agent, episodes, steps, fingerprint }));
}

/**
 * What the page's status must hold once a study of `scene` over so many `seeds` is complete.
 * @param {string} scene A name or a path.
 * @param {number} seeds
 * @returns {import("../../web/status.js").Study["runs"]}
 */
export function studiedRuns(scene, seeds) {
  /** @type {{ agent: string, seed: number, fingerprint: string }[]} */
  const runs = JSON.parse(native("train", scene, "--seeds", String(seeds), "--json")).runs;
  return runs.map(({ agent, seed, fingerprint }) => ({ agent, seed: String(seed), fingerprint }));
}
