// Copies posts by the real clipboard, pastes them into the WordPress that `scripts/try-wordpress` has started, and
// publishes them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inBrowsers } from "./support.js";

const { SITE, PASSWORD, SHOTS } = process.env;

async function withControl(page, key) {
  await page.keyboard.down("Control");
  await page.keyboard.press(key);
  await page.keyboard.up("Control");
}

/** A tab with an empty post in it, which may reach nothing but the site. */
async function newPost(player) {
  const page = await player.browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.setViewport({ width: 1100, height: 900 });
  await page.setRequestInterception(true);
  page.on("request", (it) =>
    /^(data|blob):/.test(it.url()) || it.url().startsWith(SITE) ? it.continue() : it.abort(),
  );
  await page.goto(`${SITE}/wp-admin/post-new.php`);
  if (await page.$("#user_login")) {
    await page.$eval("#user_login", (it) => (it.value = "author"));
    await page.$eval("#user_pass", (it, password) => (it.value = password), PASSWORD);
    await Promise.all([page.waitForNavigation(), page.click("#wp-submit")]);
  }
  await page.waitForSelector(".editor-post-title");
  await page.evaluate(() => window.wp.data.dispatch("core/preferences").set("core/edit-post", "welcomeGuide", false));
  await page.waitForSelector(".edit-post-welcome-guide", { hidden: true });
  return page;
}

/** Pastes what has been copied, and publishes it. Gives the text and the pictures that a reader gets. */
async function publish(player, name) {
  const page = await newPost(player);
  await page.type(".editor-post-title", name);
  await page.keyboard.press("Enter");
  await page.waitForSelector('p[data-type="core/paragraph"]:focus');
  await withControl(page, "v");
  await page.waitForFunction(() => {
    const content = window.wp.data.select("core/editor").getEditedPostContent();
    return content.includes("wp:heading") && !document.querySelector(".wp-block-image.is-transient");
  });
  await page.screenshot({ path: join(SHOTS, `${name}-editor.png`) });
  await page.locator(".editor-post-publish-panel__toggle").click();
  await page.locator(".editor-post-publish-panel .editor-post-publish-button").click();
  await page.waitForSelector(".post-publish-panel__postpublish");
  await page.goto(await page.evaluate(() => window.wp.data.select("core/editor").getPermalink()));

  const read = await page.$eval(".wp-block-post-content", async (post) => {
    const pictures = [];
    for (const image of post.querySelectorAll("img")) {
      image.loading = "eager";
      await image.decode();
      // A still may be shown by a smaller copy.
      const whole = image.src.endsWith(".gif") ? image.currentSrc : image.src.replace(/-\d+x\d+\./, ".");
      pictures.push({ address: image.src, bytes: new Uint8Array(await (await fetch(whole)).arrayBuffer()).toBase64() });
    }
    return { text: post.textContent, pictures, tables: post.querySelectorAll("table").length };
  });
  await page.screenshot({ path: join(SHOTS, `${name}.png`), fullPage: true });
  await page.close();
  return read;
}

/** All the words of the program's post in this folder are there, and every picture is uploaded and in its place. */
async function assertPublished(player, read, folder, pictures) {
  const post = readFileSync(player.path(`${folder}/post.html`), "utf8");
  const words = await player.page.evaluate(
    (it) => new DOMParser().parseFromString(it, "text/html").body.textContent,
    post,
  );
  // WordPress curls quotation marks and lengthens dashes.
  const letters = (text) => text.replace(/[^\p{L}\p{N}<>&]/gu, "");
  assert.equal(letters(read.text), letters(words));
  assert.equal(read.tables, post.split("<table").length - 1);
  assert.equal(read.pictures.length, pictures.length);
  for (const [index, { address, bytes }] of read.pictures.entries()) {
    assert.ok(address.startsWith(`${SITE}/wp-content/uploads/`), address);
    assert.ok(bytes === readFileSync(player.path(`${folder}/${pictures[index]}`), "base64"), pictures[index]);
  }
}

async function copyFromPage(player, outlet) {
  await player.page.waitForSelector(".story");
  await player.fill("Where is the post going?", outlet);
  await player.press("Copy the post");
  await player.sees("Copied", ".notice");
}

function fightGrayrock(player) {
  player.program(`resolve ${player.copy("battles/grayrock.xlsx")} -o fought.xlsx --seed 7`);
}

const postOf = (player, file) => JSON.parse(player.program(`report ${file} -o post --for wordpress --json`)).pictures;

inBrowsers(
  (test) => {
    test("a battle, copied in the page", async (player) => {
      fightGrayrock(player);
      await player.choose("fought.xlsx");
      await player.press("Write-up");
      await player.fill("A new note", "Tea & <biscuits> at 長安, [gallery] and all.");
      await player.press("Add the note");
      await copyFromPage(player, "WordPress");
      const file = await player.download();
      await assertPublished(player, await publish(player, "battle"), "post", postOf(player, file));
    });

    test("a season of a war, copied from the program's file", async (player) => {
      player.program(`campaign ${player.copy("battles/grayrock-map.xlsx")} -o war.xlsx --seed 1 --seasons 2`);
      const pictures = postOf(player, "war.xlsx --season 2");
      await player.page.goto(pathToFileURL(player.path("post/post.html")).href);
      for (const key of ["a", "c"]) await withControl(player.page, key);
      await assertPublished(player, await publish(player, "season"), "post", pictures);
    });

    test("a battle with marks in place of its pictures", async (player) => {
      fightGrayrock(player);
      await player.choose("fought.xlsx");
      await player.press("Write-up");
      await copyFromPage(player, "Another blog, or WordPress's classic editor");
      const { text, pictures } = await publish(player, "marks");
      assert.deepEqual(pictures, []);
      assert.match(text, /PICTURE 1 GOES HERE: 01-[^]*PICTURE 2 GOES HERE: 02-/);
    });
  },
  ["chromium"],
);
