import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { inBrowsers, PRESETS } from "./support.js";

/** Downloads the whole campaign, unpacks it in a folder, and gives the names of its files. */
async function unpack(player, folder) {
  const files = player.unzip(await player.download("Download all", "all.zip"));
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(player.path(`${folder}/${name}`)), { recursive: true });
    writeFileSync(player.path(`${folder}/${name}`), bytes);
  }
  return Object.keys(files);
}

inBrowsers((test) => {
  for (const preset of PRESETS) {
    test(`${preset}: a campaign is fought, and its files are the program's`, async (player) => {
      await player.visit();
      await player.fill("Rules", preset);
      await player.press("New campaign");
      const file = await player.download();
      await player.fill("Seed", "3");
      await player.press("Fight this battle");
      await player.sees("1 of ");
      await player.reload();
      await player.inspect(`campaign-${preset}`);
      await player.press("Fight to the end");
      await player.sees("No battle is left");
      player.program(`campaign ${file} --seed 3 --battles 1 --in-place`);
      player.program(`campaign ${file} --in-place`);
      const names = await unpack(player, "page");
      assert.ok(names.length > 2);
      for (const name of names) {
        assert.ok(readFileSync(player.path(name)).equals(readFileSync(player.path(`page/${name}`))), name);
        if (name !== file) player.program(["verify", `page/${name}`]);
      }
    });
  }

  test("a campaign's battles are commanded or fought on the table, and it comes back from a zip", async (player) => {
    await player.choose(player.copy("battles/grayrock-campaign.xlsx"));
    await player.press("Command it");
    await player.press("Command both");
    await player.page.click("[data-answer]");
    await player.idle();
    await player.press("Fight to the end");
    await player.press("On with the campaign");
    await player.sees("1 of ");

    await player.press("Enter a table result");
    await player.page.click("input[name=winner]");
    await player.page.click("input[name=lost]");
    await player.inspect("table-result");
    await player.press("Enter the result");
    await player.sees("2 of ");
    const standings = await player.text(".figures");
    await player.press("Armies");
    await player.inspect("armies");

    await unpack(player, "page");
    const { battles } = JSON.parse(player.program("campaign page/grayrock-campaign.xlsx --battles 0 --json"));
    assert.equal(battles.length, 2);
    await player.choose("all.zip");
    assert.equal(await player.text(".figures"), standings);
    await player.press("Write-up");
    await player.sees(battles[1].battle, ".story");
    await player.inspect("campaign-write-up");
  });
});
