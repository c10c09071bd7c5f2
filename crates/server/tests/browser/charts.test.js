import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { download, eventually, inspect, launch, open, random, serve, visit } from "./harness.js";

const [server, browser] = [await serve(), await launch()];
after(() => Promise.all([server.close(), browser.close()]));

// Made-up films, with the columns of the paper's table. Action earns the most only from 2008.
const next = random(7);
const films = Array.from({ length: 709 }, (_, at) => {
  const genre = ["Action", "Adventure", "Comedy", "Drama", "Documentary", "Horror"][Math.floor(next() * 6)];
  const year = 1990 + Math.floor(next() * 21);
  const gross = Math.round((1 + next()) * 1e7 * (genre === (year >= 2008 ? "Action" : "Adventure") ? 9 : 2));
  const type = ["Fiction", "Fantasy", "Factual"][at % 3];
  return {
    line: [
      `Film ${at}`,
      gross,
      Math.round(next() * 5e7),
      year,
      ["G", "PG", "R"][Math.floor(next() * 3)],
      80 + (at % 70),
      genre,
      type,
      Math.round(next() * 100),
      (4 + next() * 5).toFixed(1),
    ],
    genre,
    year,
    gross,
  };
});
const MOVIES = [
  "Title,Worldwide Gross,Production Budget,Release Year,Content Rating,Running Time,Major Genre,Creative Type,Rotten Tomatoes Rating,IMDB Rating",
  ...films.map((film) => film.line),
].join("\n");
const STORES = "store,brand,sales\nNorth,A,3\nNorth,B,5\nSouth,A,4\nSouth,B,9\nWest,A,1\nWest,B,2\n";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const title = (page) => () => page.locator(".stage svg").getAttribute("aria-label");
const marks = (page, shape) => () => page.locator(`.stage .mark ${shape}`).count();

test("the paper's usage scenario", async (t) => {
  const page = await visit(t, browser, server.url);
  await inspect(page, "charts-empty");
  await open(page, "movies.csv", MOVIES);
  await page.getByText("709 rows, 10 columns").waitFor();
  await press(page, "Table");
  assert.equal(await page.getByLabel("Type of Release Year").inputValue(), "temporal");
  await press(page, "Next");
  await page.getByRole("cell", { name: "Film 50", exact: true }).waitFor();
  await inspect(page, "table");
  await press(page, "Chart");

  const question = page.getByRole("combobox", { name: "Question" });
  await question.pressSequentially("what kind of movies are the most popular?");
  await question.press("Enter");
  await eventually(() => page.locator(".others button").count(), 3);
  await page.locator(".others button").nth(1).click();
  await page.locator(".others button:nth-child(2)[aria-pressed=true]").waitFor();
  await question.fill("What kinds of movies earn the most these days?");
  await question.press("Enter");
  await page.getByRole("button", { name: /^Chart \d: Average worldwide gross by major genre/i }).click();
  await eventually(title(page), /^Average worldwide gross by major genre/i);

  await press(page, "Steps");
  await eventually(() => page.getByRole("textbox", { name: "Filter" }).inputValue(), /^Release Year >= \d+$/);
  await page.getByRole("textbox", { name: "Filter" }).fill("Release Year >= 2008");
  await press(page, "Redo from this step: Filter");
  await eventually(title(page), /2008/);
  await page.getByRole("textbox", { name: "Aggregate" }).fill("mean(Worldwide Gross)");
  await page.keyboard.press("Enter");
  await eventually(title(page), /^Average.*2008/);
  await press(page, "Save as a training case");
  await page.getByText("Saved as case 1 in the folder").waitFor();
  const saved = JSON.parse(readFileSync(`${server.folder}/.cases/cases.jsonl`, "utf8"));
  assert.deepEqual(
    [saved.question, saved.steps.filter],
    ["What kinds of movies earn the most these days?", "Release Year >= 2008"],
  );
  await inspect(page, "steps");
  const action = films.filter(({ genre, year }) => genre === "Action" && year >= 2008);
  const [best, mean] = (await download(page, "csv"))
    .toString()
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split(","))
    .sort((a, b) => b[1] - a[1])[0];
  assert.deepEqual(
    [best, Math.round(mean)],
    ["Action", Math.round(action.reduce((sum, film) => sum + film.gross, 0) / action.length)],
  );

  await press(page, "Config");
  await page.getByRole("combobox", { name: "Mark" }).selectOption("point");
  await page.getByLabel("Y aggregate").selectOption("");
  await eventually(marks(page, "circle"), films.filter(({ year }) => year >= 2008).length);
  await inspect(page, "config");
  await press(page, "Undo");
  await page.keyboard.press("Control+z");
  await eventually(marks(page, "rect"), 6);

  // Neither a reload nor a new server loses anything.
  page.expected.push(/status of 410/);
  await server.kill();
  await server.start();
  await page.reload();
  await eventually(title(page), /^Average.*2008/);
  await page.getByText("History").click();
  await press(page, "what kind of movies are the most popular?");
  assert.equal(await question.inputValue(), "what kind of movies are the most popular?");
});

test("completion, follow-ups, tooltips and every download, from the keyboard", async (t) => {
  const page = await visit(t, browser, server.url);
  await page.getByRole("button", { name: /^Penguins/ }).press("Enter");
  await page.locator(".question .chip").first().waitFor();
  await inspect(page, "suggestions");
  await page.keyboard.press("/");
  await page.keyboard.type("average body");
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("by species\n");
  assert.equal(await page.locator("#question").inputValue(), "average Body Mass (g) by species");
  await page
    .getByRole("button", { name: /^split by/ })
    .first()
    .waitFor();
  await page.locator("#follow-up").pressSequentially("split by sex\n");
  await eventually(title(page), /by species and sex/);
  await eventually(
    () =>
      page
        .locator(".stage")
        .press("ArrowRight")
        .then(() => page.locator(".tip").innerText()),
    /Gentoo[^]*\d,\d{3}/,
  );
  await page.getByLabel("Caption", { exact: true }).fill("For Gentoo, males are heavier than females.");
  await page.getByText("True.").waitFor();
  await inspect(page, "chart");
  const starts = {
    png: "\x89PNG",
    svg: "<svg",
    pdf: "%PDF",
    csv: "Species",
    "chart.json": "{",
    "vl.json": "{",
    py: "",
    R: "",
    "scene.json": "{",
  };
  for (const [ending, start] of Object.entries(starts)) {
    const text = (await download(page, ending)).toString("latin1");
    assert.ok(text.startsWith(start) && (["png", "pdf"].includes(ending) || text.includes("Gentoo")), ending);
  }
  await press(page, "Remove: split by sex");
  await eventually(marks(page, "rect"), 3);
  await page.locator("#question").fill("who won the world cup");
  await page.getByText(/nothing to do with this table/).waitFor();
});

test("takeaways light their marks, and a message ranks the layouts", async (t) => {
  const page = await visit(t, browser, server.url);
  await open(page, "stores.csv", STORES);
  await page.locator("#question").fill("sales by store and brand");
  await eventually(marks(page, "rect"), 6);
  await page.locator(".choice", { hasText: "B has higher sales than A for South" }).first().hover();
  await eventually(marks(page, ".dim"), 4);
  await page.getByLabel("Caption", { exact: true }).fill("A beats B in North.");
  await page.getByText("False.").waitFor();
  await page.getByLabel("What should readers see?").fill("B beats A in every store");
  await page.locator("#way-0", { hasText: "Overlaid" }).click();
  await eventually(title(page), "B beats A in every store");
  await inspect(page, "message");
  await page.getByLabel("Show attention on the chart").check();
  const onTitle = async () =>
    parseInt(await page.locator(".part", { hasText: "title" }).locator("> :last-child").innerText());
  const [usual, slider] = [await onTitle(), page.getByRole("slider")];
  await slider.press("End");
  await eventually(async () => (await onTitle()) > usual, true);
  await page.locator(".heat").waitFor();
  await inspect(page, "attention");
});

test("one click mends a problem, in a chart of ours or a specification", async (t) => {
  const page = await visit(t, browser, server.url);
  await open(page, "poll.csv", "party,support\nRed,60%\nBlue,70%\n");
  await page.locator("#question").fill("pie chart of support by party");
  await press(page, "Show bars");
  await eventually(marks(page, "rect"), 2);
  const encoding = {
    x: { field: "a", type: "nominal" },
    y: { field: "b", type: "quantitative", scale: { domain: [90, 100] } },
  };
  await open(
    page,
    "cut.vl.json",
    JSON.stringify({
      data: {
        values: [
          { a: "x", b: 92 },
          { a: "y", b: 99 },
        ],
      },
      mark: "bar",
      encoding,
    }),
  );
  await page.getByText(/The axis starts at 90/).waitFor();
  await inspect(page, "problem");
  await press(page, "Show the whole axis");
  await page.getByText("What may mislead").waitFor({ state: "hidden" });
  const heights = await page
    .locator(".stage .mark rect")
    .evaluateAll((bars) => bars.map((bar) => bar.getBBox().height));
  assert.ok(Math.abs(heights[0] / heights[1] - 92 / 99) < 0.01);
});

test("cells stay text, a type can be changed, and a doubt is settled by a click", async (t) => {
  const page = await visit(t, browser, server.url);
  const markup = "<img src=x onerror=alert(1)>";
  await open(page, "odd.csv", `<b>kind</b>,day,n\n${markup},01/02/2024,1\n=1+1,03/04/2024,2\n`);
  await press(page, "Day first");
  await page.locator("#question").fill("bar chart of n by kind");
  await page.locator(".stage text", { hasText: "<img" }).waitFor();
  assert.match((await download(page, "csv")).toString(), /'=1\+1/);
  await press(page, "Table");
  await page.getByRole("cell", { name: "2024-04-03" }).waitFor();
  await page.getByRole("cell", { name: markup }).waitFor();
  await page.getByLabel("Type of n").selectOption("nominal");
  await eventually(() => page.locator("td.nominal").count(), 4);
  assert.equal(await page.locator("main img, main b").count(), 0);
  page.expected.push(/status of 422/);
  await open(page, "broken.csv", 'a,b\n"1,2\n');
  await page.getByText(/never closed/).waitFor();
  await inspect(page, "error");
});
