import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, openScene, openTab, status, train, until } from "./lab.js";
import { native, scenes, trainedRuns } from "./native.js";
import { site, visit } from "./suite.js";
import { openFile, scratchFile } from "./uploads.js";

const all = scenes();

test("the lab loads from a sub-path, and each hotkey reaches its scene", async (test) => {
  const page = await visit(test);
  assert.equal((await status(page)).scene, all[0].name);
  const keyed = all.filter((scene) => scene.key !== null).reverse();
  assert.equal(keyed.length, 10);
  for (const { key, name } of keyed) {
    await page.keyboard.press(`Digit${key}`);
    await until(page, (now) => now.scene === name);
    assert.equal(await page.title(), `${name} · Markov Lab`);
  }
  await page.keyboard.press("[");
  const last = await until(page, (now) => now.scene !== all[0].name);
  await eventually(() => page.url(), (url) => url === `${site.url}#scene=${last.scene}`);
  await page.keyboard.press("]");
  await until(page, (now) => now.scene === all[0].name);
});

test("every scene trains to the same bits as the command line, and every tab of it opens", async (test) => {
  const page = await visit(test);
  for (const { name } of all) {
    await test.test(name, async () => {
      const fresh = await openScene(page, name);
      assert.ok(fresh.runs.every((run) => run.episodes === 0));
      const trained = await train(page);
      await until(page, (now) => !now.verdicts.includes(null));
      await openTab(page, "Study");
      // A worker compiles the scene for itself. A lesson that plots across a setting has no plain study.
      const firstSeed = (/** @type {import("./lab.js").Status} */ now) => now.study?.runs.filter((run) => run.seed === now.seed);
      const studied = firstSeed(await until(page, (now) => (firstSeed(now) ?? now.runs).length === now.runs.length));
      await openTab(page, "Stage");
      assert.deepEqual(trained.runs, trainedRuns(name));
      if (studied) assert.deepEqual(studied.map((run) => run.fingerprint), trained.runs.map((run) => run.fingerprint));
    });
  }
});

test("every algorithm and way of exploring trains to the same bits as the command line", async (test) => {
  const page = await visit(test);
  const algorithms = ["q-learning", "sarsa", "expected-sarsa", "double-q", "sarsa-lambda", "monte-carlo", "dyna-q"];
  const agents = algorithms.map((name) => `(name: "${name}", training: (algorithm: "${name}"))`);
  const scene = native("scenes", "gridworld").replace(`[(name: "agent")]`, `[${agents}, (name: "softmax", training: (exploration: "softmax"))]`);
  const path = await scratchFile(test, "algorithms.ron", scene);
  const expected = trainedRuns(path);
  assert.equal(expected.length, algorithms.length + 1);
  await openFile(page, path);
  await until(page, (now) => now.runs.length === expected.length);
  assert.deepEqual((await train(page)).runs, expected);
});

test("memories that the page finds, and a .pomdp file, train to the same bits as the command line", async (test) => {
  const page = await visit(test, "#scene=cliff");
  // A table's rows are numbered by the memory, so equal bits need the same automaton.
  const remembering = (/** @type {string} */ name) => native("scenes", name).replace(/observe: \[[^\]]*\]/, "$&, memory: Auto");
  const valves = `discount: 0.9 states: 2 actions: probe fix observations: 2
    T: probe identity T: fix uniform O: probe 0.9 0.1 0.1 0.9 O: fix uniform R: fix : 0 : * : * 5 R: fix : 1 : * : * -20`;
  for (const [name, ending, text] of [["checkpoints", "ron", remembering("checkpoints")], ["pong", "ron", remembering("pong")], ["valves", "pomdp", valves]]) {
    const path = await scratchFile(test, `${name}.${ending}`, text);
    await openFile(page, path);
    await until(page, (now) => now.scene === name);
    const expected = trainedRuns(path);
    assert.deepEqual((await train(page)).runs, expected);
    if (ending === "ron") assert.notDeepEqual(expected, trainedRuns(name));
  }
});
