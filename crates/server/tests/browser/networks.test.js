import assert from "node:assert/strict";
import { after, test } from "node:test";
import { download, eventually, inspect, launch, open, serve, settle, visit } from "./harness.js";

const [server, browser] = [await serve(), await launch()];
after(() => Promise.all([server.close(), browser.close()]));

const positions = async (page) =>
  Object.fromEntries(JSON.parse(await download(page, "json")).nodes.map(({ id, x, y }) => [id, [x, y]]));

/** The number of the canvas's pixels that are near a colour. */
const pixels = (page, color) =>
  page.locator("canvas").evaluate((canvas, color) => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(
      (_, at) => at % 4 === 0 && color.every((own, channel) => Math.abs(data[at + channel] - own) < 20),
    ).length;
  }, color);

test("a network is ranked, searched, dragged, pinned and downloaded", async (t) => {
  const page = await visit(t, browser, `${server.url}#networks`);
  await inspect(page, "networks-empty");
  await page.getByRole("button", { name: /^Les Mis/ }).click();
  await page.getByText("77 nodes, 254 edges, 1 component, 18 bridges", { exact: true }).waitFor();
  assert.equal(await page.locator(".candidate").count(), 6);
  await inspect(page, "network");
  await page.locator("#candidate-1").click();
  await page.getByLabel("Colour").selectOption("none");
  await eventually(() => pixels(page, [213, 94, 0]), 0);
  await page.getByLabel("Highlight").selectOption("bridges");
  await eventually(async () => (await pixels(page, [213, 94, 0])) > 500, true);

  const before = await positions(page);
  await page.getByLabel("Find a node").pressSequentially("valj\n");
  await page.locator(".selection", { hasText: "Valjean" }).waitFor();
  await page.keyboard.press("+");
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + 120, y + height / 2 - 120, { steps: 5 });
  await page.mouse.up();
  await inspect(page, "network-dragged");
  const moved = await positions(page);
  assert.deepEqual({ ...moved, Valjean: before.Valjean }, before);
  assert.ok(moved.Valjean[0] > before.Valjean[0] + 10 && moved.Valjean[1] < before.Valjean[1] - 10);

  await page.reload();
  await page.getByRole("button", { name: "Arrange around 1 pin" }).click();
  await settle(page);
  const arranged = await positions(page);
  assert.deepEqual(arranged.Valjean, moved.Valjean);
  assert.notDeepEqual(arranged.Cosette, moved.Cosette);
  for (const ending of ["svg", "csv", "graphml", "gexf", "dot"])
    assert.match((await download(page, ending)).toString(), /Valjean/);
  for (const ending of ["png", "pdf"])
    assert.equal((await download(page, ending)).toString("latin1", 1, 4), ending.toUpperCase());
});

test("directed, looped, empty and broken networks", async (t) => {
  const page = await visit(t, browser, `${server.url}#networks`);
  await open(page, "loops.dot", 'digraph { a -> b; a -> b; b -> a; c -> c; a -> c -> d; a -> d; d -> "<i>e</i>" }');
  await page.getByLabel("Layout").selectOption("layered");
  await inspect(page, "network-directed");
  await open(page, "none.dot", "graph {}");
  await page.getByText("This network has no nodes.").waitFor();
  page.expected.push(/status of 422/);
  await open(page, "broken.dot", "graph {\n a -- }");
  await page
    .getByRole("alert")
    .getByText(/line 2/i)
    .waitFor();
});
