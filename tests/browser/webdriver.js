// Firefox and WebKitGTK, worked through WebDriver. Both need a display.

import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Builder } from "selenium-webdriver";

import { onPath, PATIENCE_MS } from "./browser.js";

/** @type {typeof import("selenium-webdriver/remote")} Its types have a name that only `require` can resolve. */
const { DriverService } = createRequire(import.meta.url)("selenium-webdriver/remote");

/** With these, and the preferences that geckodriver sets, Firefox asks nothing of any server but the test's. */
const QUIET = {
  "app.normandy.enabled": false,
  "browser.region.update.enabled": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "toolkit.telemetry.enabled": false,
};

/** @typedef {{ driver: string, options: string[], capabilities: () => object }} Engine */

/** @type {Record<string, Engine>} */
export const ENGINES = {
  Firefox: {
    driver: "geckodriver",
    options: ["--websocket-port=0"],
    capabilities: () => ({
      browserName: "firefox",
      // Firefox would refuse WebGL to a software renderer.
      "moz:firefoxOptions": { binary: onPath("firefox-esr", "firefox"), prefs: { ...QUIET, "webgl.force-enabled": true } },
    }),
  },
  WebKitGTK: { driver: "WebKitWebDriver", options: [], capabilities: () => ({ browserName: "MiniBrowser" }) },
};

/**
 * A browser with a home folder of its own, which closes with the `test`.
 * @param {import("node:test").TestContext} test
 * @param {Engine} engine
 */
export async function drive(test, { driver, options, capabilities }) {
  const program = onPath(driver);
  if (!program) throw new Error(`There is no ${driver} on PATH. .ci/platforms installs it`);
  const home = mkdtempSync(join(tmpdir(), "markov-lab-"));
  const { PATH = "", DISPLAY = "", XAUTHORITY = "" } = process.env;
  const environment = { PATH, DISPLAY, XAUTHORITY, HOME: home };
  const service = new DriverService.Builder(program).addArguments(...options).setLoopback(true).setEnvironment(environment).build();
  const timeouts = { script: PATIENCE_MS, pageLoad: PATIENCE_MS };
  const browser = new Builder().usingServer(await service.start(PATIENCE_MS)).withCapabilities({ ...capabilities(), timeouts }).build();
  test.after(async () => {
    await browser.quit().catch(() => {});
    await service.kill();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });
  return browser;
}
