import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, eventually, inspect, launch, serve, visit } from "./harness.js";

const [server, browser] = [await serve(), await launch()];
after(() => Promise.all([server.close(), browser.close()]));

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const rows = async (name, query = "") =>
  (await (await fetch(`${server.url}api/studies/${name}/export?format=jsonl${query}`)).text())
    .trim()
    .split("\n")
    .map(JSON.parse);

async function create(kind, ...edits) {
  await fetch(`${server.url}api/studies`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name: kind, kind }),
  });
  const design = join(server.folder, kind, "design.toml");
  writeFileSync(
    design,
    edits.reduce((text, [old, own]) => text.replace(old, own), readFileSync(design, "utf8")),
  );
}

/** Goes through a study to its end. `act` may do more on a trial's page before it is answered. */
async function takePart(page, name, act = async () => {}) {
  await page.getByRole("button", { name: /^I agree/ }).click();
  for (const seen = new Set(); ;) {
    const sheet = await page.waitForSelector(".head ~ .sheet:not([inert])");
    const [heading, kind] = [
      await page.locator("h1").innerText(),
      (await sheet.getAttribute("class")) + (await page.locator(".options, textarea, select").count()),
    ];
    if (heading === "Thank you") return page.locator(".code").innerText();
    if (heading === "About you") await page.getByLabel("How old are you?").selectOption("25 to 34");
    await page.locator("button.primary:enabled").waitFor();
    const isSkipped = (await sheet.evaluate((own) => own instanceof HTMLFormElement)) && (await act(heading));
    for (const group of isSkipped ? [] : await page.locator(".options").all())
      await group
        .getByRole("radio")
        .nth(heading.includes("third") ? 2 : 1)
        .check();
    for (const box of await page.locator("textarea").all())
      if (!(await box.inputValue())) await box.fill("=1+1 <b>bold</b>");
    if (!seen.has(kind)) await inspect(page, `${name}-${seen.add(kind).size}`);
    const last = await page.waitForSelector(".sheet");
    await (isSkipped ? press(page, "Skip") : page.locator("button.primary").click());
    await last.waitForElementState("hidden");
  }
}

test("takeaways: made in the app, taken from Prolific, reported and deleted", async (t) => {
  const owner = await visit(t, browser, `${server.url}#studies`);
  await inspect(owner, "studies-empty");
  await owner.getByRole("radio", { name: /^Takeaways/ }).check();
  await owner.getByLabel("Name").fill("pilot");
  await press(owner, "Create study");
  const link = await owner.getByLabel("Link", { exact: true }).inputValue();
  const page = await visit(t, browser, `${link}?PROLIFIC_PID=pid123&STUDY_ID=s1&SESSION_ID=x9`);
  await inspect(page, "consent");
  const code = await takePart(page, "takeaways", async (heading) => {
    if (!heading.includes("revenue")) return;
    await page.locator("textarea").fill("Store 2 is highest for Company A.");
    await page.reload();
    assert.equal(await page.locator("textarea").inputValue(), "Store 2 is highest for Company A.");
  });
  await inspect(page, "end");
  await page.reload();
  assert.equal(await page.locator(".code").innerText(), code);

  const answers = await rows("pilot");
  assert.deepEqual(
    answers.map((row) => [row.reader, row.person_age, row.layout]),
    Array(2).fill([code, "25 to 34", answers[0].layout]),
  );
  assert.equal(answers.find((row) => row.context === "1").accuracy, "accurate");
  assert.ok(!JSON.stringify(answers).includes("pid123"));
  assert.equal((await rows("pilot", "&ids=true"))[0].prolific_pid, "pid123");
  await owner.getByRole("cell", { name: "Finished" }).waitFor();
  await inspect(owner, "study");
  const [report] = await Promise.all([owner.waitForEvent("popup"), owner.getByText("Open the report").click()]);
  await report.getByRole("cell", { name: "people" }).first().waitFor();
  await owner.getByLabel(/^Delete by/).fill("pid123");
  await press(owner, "Delete…");
  await press(owner, "Delete for good");
  await owner.getByText("Nobody has joined yet.").waitFor();
});

test("bridges: an answer waits for a server that has gone", async (t) => {
  await create("bridges", ["trials = 24", "trials = 3"]);
  const page = await visit(t, browser, `${server.url}s/bridges`);
  page.expected.push(/ERR_CONNECTION/);
  await takePart(page, "bridges", async (heading) => {
    if (!heading.includes("third")) return;
    await server.kill();
    page.getByText("The connection is lost.").waitFor().then(server.start);
  });
  const answers = await rows("bridges");
  assert.deepEqual(
    answers.map((row) => [row.configuration, row.confidence, row.failed_checks]).sort(),
    ["circular", "matrix", "spring"].map((own) => [own, 2, 0]),
  );
  assert.ok(answers.every((row) => row.answer === (row.order === "yes-first" ? "no" : "yes")));
});

test("preference: the drawing that was clicked is the one that is stored", async (t) => {
  await create("preference", ["trials = 20", "trials = 2"], ["practice = true", "practice = false"]);
  const page = await visit(t, browser, `${server.url}s/preference`);
  await takePart(page, "preference", async (heading) => {
    if (heading.includes("third")) return;
    await eventually(() => page.getByRole("timer").innerText(), /^\d+ s · \d done so far$/);
    assert.equal(await page.locator(".drawings img").count(), 8);
    await page.getByLabel("This was hard to choose").check();
  });
  assert.deepEqual(
    (await rows("preference")).map((row) => [row.position, row.is_hard, row.seconds > 0]),
    Array(2).fill([2, true, true]),
  );
});

test("a composed design on a phone: clicks are kept in the picture's pixels, and time runs out", async (t) => {
  await create("custom", ['name = "rings"', 'name = "rings"\nseconds = 1']);
  const page = await visit(t, browser, `${server.url}s/custom`, PHONE);
  let size;
  await takePart(page, "custom", async (heading) => {
    if (heading.includes("removal"))
      return page
        .getByText("The time is up.")
        .waitFor()
        .then(() => true);
    if (!heading.includes("visitors")) return;
    const view = page.locator(".bubble");
    const box = await view.boundingBox();
    size = await page.locator(".sharp").evaluate((own) => [own.naturalWidth, own.naturalHeight]);
    await view.tap({ position: { x: box.width / 4, y: box.height / 2 } });
    assert.ok(
      box.width < 390 && Math.abs((await page.locator(".rim").boundingBox()).width - (64 * box.width) / size[0]) < 1,
    );
    await page.reload();
    await page.locator("button.primary:enabled").waitFor();
    for (const key of ["ArrowRight", "Enter"]) await view.press(key);
    await eventually(() => page.getByRole("timer").innerText(), /^(8\d|90) s left$/);
  });
  const answers = await rows("custom");
  const [first, second] = answers.find((row) => row.name === "peak").clicks;
  assert.ok(
    Math.hypot(first[0] - size[0] / 4, first[1] - size[1] / 2) < 3 &&
      second[0] === size[0] / 2 + 32 &&
      second[2] > first[2],
  );
  assert.deepEqual(
    answers.filter((row) => row.name === "rings").map((row) => row.status),
    ["cut_off", "cut_off"],
  );
  assert.deepEqual(
    ["sales", "ease"].map((name) => answers.filter((row) => row.name === name).length),
    [1, 1],
  );
  assert.equal(answers.find((row) => row.name === "ease").rating, 2);
  assert.match(await (await fetch(`${server.url}api/studies/custom/export`)).text(), /,'=1\+1 <b>bold<\/b>,/);
});
