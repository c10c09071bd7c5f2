// Times the web app: typing, a large network, many participants at once, and a layout whose client leaves.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { DESKTOP, launch, open, random, serve, settle } from "../crates/server/tests/browser/harness.js";

const [server, browser, next] = [await serve(), await launch(), random(11)];
const pick = (all) => all[Math.floor(next() * all.length)];
const spread = (times, ...shares) => {
  const sorted = times.toSorted((a, b) => a - b);
  return (
    shares.map((share) => `p${share} ${sorted[Math.ceil((share / 100) * times.length) - 1].toFixed(1)} ms`).join(", ") +
    `, of ${times.length}`
  );
};

const agent = new Agent({ keepAlive: true, maxFreeSockets: 1000 });
const call = (path, body, { token, signal } = {}) =>
  new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    const sent = request(server.url + path, { method: body ? "POST" : "GET", agent, headers, signal }, (response) => {
      response
        .toArray()
        .then(
          (chunks) =>
            response.statusCode === 200 ? resolve(Buffer.concat(chunks)) : reject(new Error(`${path}: ${chunks}`)),
          reject,
        );
    });
    sent.on("error", reject).end(typeof body === "string" ? body : JSON.stringify(body));
  });

/** From each key's event to the frame after the three charts are in the page. */
async function typing(rows) {
  const page = await browser.newPage({ viewport: DESKTOP });
  const line = () => {
    const date = new Date(Date.UTC(2021, 0, 1 + next() * 1400)).toISOString().slice(0, 10);
    const units = Math.ceil(next() * 40);
    return [
      date,
      pick(["North", "South", "East", "West"]),
      `Product ${Math.floor(next() * 40)}`,
      pick(["Online", "Retail", "Trade"]),
      units,
      (units * (5 + next() * 50)).toFixed(2),
      (next() * 90 - 20).toFixed(2),
    ];
  };
  await page.goto(server.url);
  await open(
    page,
    "orders.csv",
    ["date,region,product,channel,units,sales,profit", ...Array.from({ length: rows }, line)].join("\n"),
  );
  await page.locator(".question .chip").first().waitFor();
  await page.evaluate(() => {
    let pressed = 0;
    globalThis.times = [];
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() =>
      requestAnimationFrame(() => setTimeout(() => globalThis.times.push(performance.now() - pressed))),
    ).observe(document.querySelector(".others"), { childList: true });
  });
  const questions = [
    "average sales by region",
    "total profit by month in 2023",
    "top 5 products by units",
    "sales against profit",
    "share of orders by channel",
    "how does profit vary by region",
  ];
  for (const question of questions) {
    await page.locator("#question").fill("");
    await sleep(500);
    await page.evaluate(() => globalThis.times.pop());
    await page.locator("#question").pressSequentially(question, { delay: 120 });
    await sleep(300);
  }
  console.log(
    `keystroke to drawn charts on ${rows} rows: ${spread(await page.evaluate(() => globalThis.times), 50, 95)}`,
  );
  await page.close();
}

const hubs = (nodes) => {
  const ends = [0, 1];
  for (let node = 2; node < nodes; node++) ends.push(...Array.from({ length: 5 }, () => [node, pick(ends)]).flat());
  return ends.map((end, at) => (at % 2 ? ` ${end}\n` : end)).join("");
};

/** The time between frames while the pointer pans and the wheel zooms. */
async function panning() {
  const page = await browser.newPage({ viewport: DESKTOP });
  await page.goto(`${server.url}#networks`);
  const start = performance.now();
  await open(page, "hubs.txt", hubs(10_002));
  await page.getByText(/^10,002 nodes/).waitFor();
  await settle(page);
  console.log(`50,000 edges, from the file to the picture: ${(performance.now() - start).toFixed(0)} ms`);
  await page.evaluate(() => {
    globalThis.stamps = [];
    const count = (stamp) => globalThis.stamps.push(stamp) && requestAnimationFrame(count);
    requestAnimationFrame(count);
  });
  await page.mouse.move(120, 300);
  await page.mouse.down();
  await page.mouse.move(300, 400, { steps: 90 });
  await page.mouse.up();
  await page.mouse.move(600, 500);
  for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, -20);
  const stamps = await page.evaluate(() => globalThis.stamps);
  console.log(
    `between frames while panning and zooming: ${spread(
      stamps.slice(1).map((stamp, at) => stamp - stamps[at]),
      50,
      95,
    )}`,
  );
  await settle(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/large-network.png` });
  await page.close();
}

/** They all join within two seconds, and fetch each picture and answer it in about one. The server is killed under them. */
async function crowd(people) {
  await call("api/studies", { name: "crowd", kind: "bridges" });
  await call("s/crowd/welcome");
  const [times, acknowledged] = [[], []];
  async function timed(...parts) {
    const [start, bytes] = [performance.now(), await call(...parts)];
    times.push(performance.now() - start);
    return bytes;
  }
  async function person(_, at) {
    await sleep(next() * 2000);
    const { token } = JSON.parse(await timed("s/crowd/join", { prolific_pid: `p${at}` }));
    for (let page = JSON.parse(await timed("s/crowd/page", undefined, { token })); page.type !== "end";) {
      const { number, type, screen } = page;
      if (screen?.picture) await timed(`s/crowd/pictures/${screen.picture.name}`);
      await sleep(500 + next() * 1000);
      page = JSON.parse(
        await timed("s/crowd/page", { number, response: { choice: 0, confidence: 3, seconds: number } }, { token }),
      );
      if (type === "trial" && screen.picture) acknowledged.push(`p${at} ${number}`);
    }
  }
  const running = Promise.allSettled(Array.from({ length: people }, person));
  await sleep(20_000);
  await server.kill();
  assert.ok((await running).every(({ reason }) => reason.code?.startsWith("E")));
  await server.start();
  const rows = (await call("api/studies/crowd/export?format=jsonl&ids=true"))
    .toString()
    .trim()
    .split("\n")
    .map(JSON.parse);
  const stored = new Set(rows.map((row) => `${row.prolific_pid} ${row.seconds}`));
  console.log(`${people} participants: ${spread(times, 50, 99)}`);
  console.log(
    `after kill -9: ${acknowledged.filter((key) => stored.has(key)).length} of ${acknowledged.length} acknowledged answers are stored`,
  );
}

async function leaving() {
  const { file } = JSON.parse(await call("api/files?name=hubs.txt", hubs(150_000)));
  const table = JSON.parse(await call("api/files?name=rain.csv", "city,rain\nOslo,760\nRome,800\n"));
  const threads = () =>
    execFileSync("ps", ["-Lo", "stat=", "-p", server.pid], { encoding: "utf8" }).match(/^R/gm)?.length ?? 0;
  for (const layout of ["auto", "fdp"]) {
    const [abort, times] = [new AbortController(), []];
    const drawing = call("api/network", { file, layouts: [layout] }, { signal: abort.signal }).catch(() => {});
    for (const end = performance.now() + 800; performance.now() < end; await sleep(10)) {
      const start = performance.now();
      await call("api/charts", { file: table.file, turns: [`rain by city${" ".repeat(times.length)}`] });
      times.push(performance.now() - start);
    }
    abort.abort();
    await drawing;
    const left = performance.now();
    while (threads() + threads() > 0) await sleep(10);
    console.log(
      `charts during ${layout} of 750,000 edges: ${spread(times, 50, 99)}; it stopped ${(performance.now() - left).toFixed(0)} ms after its client left`,
    );
  }
}

try {
  const parts = {
    typing: () => typing(100_000).then(() => typing(1_000_000)),
    panning,
    crowd: () => crowd(500),
    leaving,
  };
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
} finally {
  agent.destroy();
  await Promise.all([server.close(), browser.close()]);
}
