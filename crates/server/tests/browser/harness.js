// Starts the program and Chromium, and checks what every page must pass.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? "target", "release", "chartsight");
export const DESKTOP = { width: 1366, height: 860 };
export const PHONE = { width: 390, height: 800 };

/** A server with a folder of its own. After `kill`, `start` brings it back at the same address. */
export async function serve() {
  const folder = mkdtempSync(join(tmpdir(), "chartsight-"));
  let child;
  const server = {
    folder,
    url: "http://127.0.0.1:0",
    async start() {
      const flags = ["serve", "--no-open", "--json", "--port", new URL(server.url).port, "--studies", folder];
      flags.push("--cases", `${folder}/.cases`);
      child = spawn(PROGRAM, flags, { stdio: ["ignore", "pipe", "inherit"] });
      server.url = JSON.parse((await once(createInterface(child.stdout), "line"))[0]).url;
      server.pid = child.pid;
    },
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "exit");
    },
    async close() {
      await server.kill();
      rmSync(folder, { recursive: true });
    },
  };
  await server.start();
  return server;
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/** A page in a profile of its own. The test fails on any console error that is not expected, or any request elsewhere. */
export async function visit(t, browser, url, viewport = DESKTOP) {
  const context = await browser.newContext({ viewport, hasTouch: viewport === PHONE });
  const [page, errors] = [await context.newPage(), []];
  page.expected = [];
  page.setDefaultTimeout(15_000);
  const note = (text) => page.expected.some((pattern) => pattern.test(text)) || errors.push(text);
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && note(message.text()));
  page.on("pageerror", (error) => note(error.stack));
  page.on(
    "request",
    (request) =>
      new URL(request.url()).origin === new URL(url).origin || request.url().startsWith("data:") || note(request.url()),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

/** At both widths: axe finds nothing, and the page does not scroll sideways. `SCREENSHOTS` names a folder for pictures. */
export async function inspect(page, name) {
  const own = page.viewportSize();
  await page.evaluate(axe.source);
  for (const [label, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    await page.setViewportSize(viewport);
    await settle(page);
    if (process.env.SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${label}.png`),
        fullPage: viewport === PHONE,
      });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, exclude: [".is-stale"] }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${name} on a ${label}: ${id} in ${nodes[0].html.slice(0, 200)}`),
      [],
    );
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width, name);
  }
  await page.setViewportSize(own);
  await settle(page);
}

/** Waits until nothing is being loaded or painted. */
export async function settle(page) {
  await page.waitForTimeout(process.env.SCREENSHOTS ? 400 : 60);
  await page.waitForFunction(() => !document.querySelector(".waiting, [aria-busy=true]"));
}

/** Waits until `read` gives what is wanted. */
export async function eventually(read, wanted) {
  for (let tries = 200; ; tries--) {
    try {
      return wanted instanceof RegExp ? assert.match(await read(), wanted) : assert.deepEqual(await read(), wanted);
    } catch (error) {
      if (tries === 0) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export const open = (page, name, text) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

/** The bytes of the download with a file's ending. */
export async function download(page, ending) {
  await page.getByText("Download", { exact: true }).click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.locator(".menu button", { has: page.getByText(`.${ending}`, { exact: true }) }).click(),
  ]);
  assert.ok(file.suggestedFilename().endsWith(`.${ending}`));
  return Buffer.concat(await (await file.createReadStream()).toArray());
}

/** Seeded numbers from 0 to 1. */
export const random = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;
