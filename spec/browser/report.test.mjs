// The report of the command `cull`, in real Chromium. .ci/report runs it.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const folder = process.env.REPORTS;
const { chromium } = createRequire(`${folder}/`)("playwright-core");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());

// Any request, error or dialog fails the test.
function withReport(title, name, width, use) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width, height: 1500 }, offline: true });
    const [address, troubles] = [pathToFileURL(`${folder}/${name}.html`).href, []];
    page.on("request", (request) => request.url() === address || troubles.push(request.url()));
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on("dialog", (dialog) => troubles.push(dialog.message()) && dialog.dismiss());
    await page.goto(address);
    await use(page);
    await page.close();
    assert.deepEqual(troubles, []);
  });
}

const frameOf = async (page) => Number(await page.getAttribute("#timeline", "aria-valuenow"));

const redPixels = (page, role) =>
  page.$eval(`.panel.${role} .picture`, (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red > data[at + 1] + 80).length;
  });

async function lostPixels(page, role) {
  const figures = await page.textContent(`.panel.${role} .figures`);
  return Number(figures.match(/([\d,]+) pixels? lost/)[1].replaceAll(",", ""));
}

withReport("the table and the plot have the command's scores", "small", 1240, async (page) => {
  const { policies } = JSON.parse(readFileSync(`${folder}/small.json`));
  const rows = await page.$$eval("#scores tbody tr", (all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
  assert.deepEqual(rows.map(([name]) => name), ["1. walls", "2. all", "3. <u>near</u>"]);
  policies.forEach(({ triangles, pixels_lost }, rank) => {
    const [drawn, lost] = [2, 4].map((column) => Number(rows[rank][column].replaceAll(",", "")));
    assert.ok(Math.abs(drawn - triangles) <= 0.5 && Math.abs(lost - pixels_lost) <= 0.5);
  });
  const [near, all, walls] = await page.$$eval("#plot .point line", (stalks) =>
    stalks.map((stalk) => [stalk.x1.baseVal.value, stalk.y1.baseVal.value]));
  assert.ok(near[0] < walls[0] && walls[0] < all[0] && near[1] < walls[1] && walls[1] === all[1]);
});

withReport("names stay text", "small", 1240, async (page) => {
  assert.equal(await page.title(), "Culling policies in <i>small.glb");
  for (const name of ["</script><b>bold</b>", "=1+1", '<img src="x" onerror="alert(1)">']) {
    await page.fill("#search", name);
    await page.click("#matches button");
    assert.ok((await page.textContent("#item h3")).startsWith(`${name} (item `));
  }
  assert.equal(await page.locator("img, i, u, h3 b, button b").count(), 0);
});

withReport("the timeline follows the keyboard and the mouse", "small", 1240, async (page) => {
  await page.focus("#timeline");
  for (const [key, frame] of [["Home", 1], ["ArrowLeft", 1], ["ArrowRight", 2], ["PageUp", 12], ["End", 30], ["PageDown", 20]]) {
    await page.keyboard.press(key);
    assert.equal(await frameOf(page), frame, key);
  }
  const { x, y, width } = await page.locator("#timeline").boundingBox();
  await page.mouse.move(x + 2, y + 50);
  await page.mouse.down();
  assert.equal(await frameOf(page), 1);
  await page.mouse.move(x + width * 0.52, y + 400);
  await page.mouse.up();
  await page.mouse.move(x + width - 2, y + 50);
  assert.equal(await page.textContent("#frame"), "Frame 16 of 30");
});

withReport("two policies stand side by side, with exactly the lost pixels picked out", "small", 1240, async (page) => {
  assert.deepEqual(await page.locator(".panel h2").allTextContents(), ["walls", "<u>near</u>"]);
  assert.ok((await lostPixels(page, "second")) > 1000);
  assert.equal(await redPixels(page, "second"), await lostPixels(page, "second"));
  assert.equal(await redPixels(page, "first"), 0);
  await page.click("#scores tbody tr:nth-child(3)");
  assert.equal(await redPixels(page, "first"), await redPixels(page, "second"));
  await page.selectOption("#second", { label: "nothing" });
  assert.equal(await page.locator(".panel:visible").count(), 1);
});

withReport("the worst frame is marked, and a button leads there", "small", 1240, async (page) => {
  const losses = [];
  await page.press("#timeline", "Home");
  for (let frame = 1; frame <= 30; frame++) {
    losses.push(await lostPixels(page, "second"));
    await page.keyboard.press("ArrowRight");
  }
  await page.press("#timeline", "Home");
  await page.click("#worst");
  assert.equal(await lostPixels(page, "second"), Math.max(...losses));
  const middleOf = (selector) => page.$eval(selector, (node) => node.getBBox().x + node.getBBox().width / 2);
  assert.ok(Math.abs((await middleOf("#timeline .worst.second")) - (await middleOf("#timeline .cursor"))) < 0.1);
});

withReport("an item says why each policy kept or dropped it", "small", 1240, async (page) => {
  await page.press("#timeline", "Home");
  await page.click(".panel.first .picture");
  assert.match(await page.textContent("#item"), /bold.*walls: It is kept, and it shows.*near.*would show in [\d,]+ pixels.*outside the frustum/);
  await page.fill("#search", "img");
  await page.click("#matches button");
  await page.selectOption("#second", { label: "all" });
  assert.match(await page.textContent("#item"), /walls: It is hidden behind "=1\+1".*all: It is kept.*shows in no pixel/);

  const position = await page.$eval(".panel.first .map", (canvas) => {
    const [left, top, right, bottom] = data.items[1][2];
    const scale = Math.min(canvas.clientWidth / data.map.width, canvas.clientHeight / data.map.height);
    const x = canvas.clientWidth / 2 + ((left + right - data.map.width) / 2) * scale;
    return { x, y: canvas.clientHeight / 2 + ((top + bottom - data.map.height) / 2) * scale };
  });
  await page.click(".panel.first .map", { position });
  assert.equal(await page.textContent("#item h3"), "=1+1 (item 2)");
});

withReport("it fits a narrow window", "small", 340, async (page) => {
  await page.fill("#search", "long");
  await page.click("#matches button");
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 340);
  assert.ok((await page.locator(".panel.first .picture").boundingBox()).width > 280);
});

withReport("a large level and a long flight stay within a few megabytes", "large", 1240, async (page) => {
  assert.ok(statSync(`${folder}/large.html`).size < 5e6);
  assert.match(await page.textContent("#item"), /The map has 5,000 of the 30,000 items/);
  const most = await page.evaluate(() => Math.max(...data.policies.at(-1).series.lost));
  await page.selectOption("#second", { label: "<u>near</u>" });
  await page.press("#timeline", "Home");
  await page.click("#worst");
  assert.equal(await lostPixels(page, "second"), most);
  assert.ok((await redPixels(page, "second")) >= most);
  await page.click(".panel.second .losses button");
  assert.match(await page.textContent("#item"), /rock \d+.*would show in/);
});
