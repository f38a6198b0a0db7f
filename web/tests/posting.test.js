// Copying a post for where it is going, and lettering from the browser's fonts.

import assert from "node:assert/strict";
import { assertZipIs, inBrowsers, newBattle } from "./support.js";

/** Runs in the page, before it does. Keeps each part of what is copied. */
function catchCopies() {
  if (!navigator.clipboard) return;
  navigator.clipboard.write = async ([item]) => {
    const parts = await Promise.all(item.types.map(async (type) => [type, await item.getType(type)]));
    window.copied = Object.fromEntries(parts);
  };
}

async function writtenUp(player) {
  await player.page.evaluateOnNewDocument(catchCopies);
  await newBattle(player, "francesia");
  await player.press("Fight one turn");
  await player.press("Write-up");
}

/** Waits for the next thing to be copied, and gives its texts by their types. */
async function copied(player) {
  await player.page.waitForFunction(() => window.copied, { polling: 30 });
  return player.page.evaluate(async () => {
    const parts = Object.entries(window.copied);
    window.copied = undefined;
    return Object.fromEntries(await Promise.all(parts.map(async ([type, blob]) => [type, await blob.text()])));
  });
}

inBrowsers((test) => {
  test("Copy asks where the post is going, and gives what that place takes", async (player) => {
    await writtenUp(player);
    await player.press("Copy the post");
    await player.inspect("where-is-it-going");
    await player.confirm("WordPress");
    const forWordPress = await copied(player);
    assert.match(forWordPress["text/html"], /<figure><img src="data:image\/png;base64,/);
    assert.doesNotMatch(forWordPress["text/html"], /<h1/);
    assert.doesNotMatch(forWordPress["text/plain"], /data:|<img/);

    await player.fill("Where is the post going?", "A forum (BBCode)");
    await player.sees("must be uploaded", ".posting-steps");
    await player.inspect("for-a-forum");
    await player.press("Copy the post");
    const forForum = await copied(player);
    assert.deepEqual(Object.keys(forForum), ["text/plain"]);
    player.program(`report ${await player.download()} -o post --for forum`);
    player.assertSame(player.write("copied.txt", forForum["text/plain"]), "post/post.txt");
    assertZipIs(player, await player.download("Download the pictures"), "post");

    await player.fill("The pictures' folder", "https://example.org/up");
    await player.press("Copy the post");
    assert.match((await copied(player))["text/plain"], /\[img\]https:\/\/example.org\/up\/01-/);
    await player.press("Copy picture 2");
    await player.sees("The picture is copied", ".notice");
    assert.ok(
      await player.page.evaluate(async () => (await createImageBitmap(window.copied["image/png"])).width > 300),
    );
  });

  test("Copy straight after a note is changed or emptied has the change", async (player) => {
    await writtenUp(player);
    await player.page.waitForSelector(".story");
    await player.fill("Where is the post going?", "Blogger");
    await player.fill("A new note", "It rained.");
    await player.press("Add the note");
    await player.sees("It rained.", ".story");
    for (const words of ["It snowed.", ""]) {
      const note = await player.page.waitForSelector(".write-up textarea:not([name])");
      await note.evaluate((it) => (it.focus(), it.select()));
      await player.page.keyboard.press("Backspace");
      await note.type(words);
      const { x, y } = await player.aim(await player.find("button", "Copy the post"));
      // The note is taken between the press and the release.
      await player.page.mouse.click(x, y, { delay: 300 });
      const post = (await copied(player))["text/plain"];
      assert.deepEqual(post.match(/It \w+ed\./g) ?? [], words ? [words] : []);
    }
  });

  test("a name in Chinese is lettered from the browser's fonts", async (player) => {
    player.program(`resolve ${player.copy("battles/village.xlsx")} -o fought.xlsx --turns 1 --set title=三口`);
    await player.choose("fought.xlsx");
    await player.press("Write-up");
    const files = player.unzip(await player.download("Download every map"));
    const svg = Buffer.from(files[Object.keys(files).find((name) => name.endsWith("opening.svg"))]).toString();
    const [, id] = svg.match(/href="#(t\d+)"[^>]*aria-label="三口"/);
    const [, outline] = svg.match(new RegExp(`id="${id}" d="([^"]*)"`));
    // Three strokes, and a frame with a hole in it. Two empty boxes would have four.
    assert.equal(outline.match(/M/g).length, 5);
  });
});
