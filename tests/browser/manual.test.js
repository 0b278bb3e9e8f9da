import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { started } from "./lab.js";
import { ROOT, servePost } from "./site.js";
import { blankTab, site } from "./suite.js";

/**
 * The block of code in docs/web.md that is in this language.
 * @param {string} language
 */
function snippet(language) {
  return readFileSync(join(ROOT, "docs/web.md"), "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];
}

test("the manual's iframe embeds the lab, and its script gets the status", async (test) => {
  const post = await servePost(`<!doctype html><link rel="icon" href="data:,">${snippet("html").replace("https://example.org/lab/", site.url)}`);
  test.after(post.close);
  const { page, faults } = await blankTab(test, undefined, [post.url]);
  await page.goto(post.url);
  const embed = await (await page.waitForSelector("iframe")).contentFrame();
  assert.ok(embed);
  await started(embed);

  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.addScriptTag({ content: snippet("js") });
  const { scene, embed: isEmbed } = await (await logged).args()[0].jsonValue();
  assert.deepEqual([scene, isEmbed, faults], ["cliff", true, []]);
});
