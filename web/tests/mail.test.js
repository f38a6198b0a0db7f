// Games by email: the umpire's leaf, and a brief in its player's hands.

import assert from "node:assert/strict";
import { inBrowsers } from "./support.js";

/** Drops files on whatever is open. */
async function dropOnWork(player, ...names) {
  const devTools = await player.page.createCDPSession();
  const data = { items: [], files: names.map((name) => player.path(name)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await devTools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  }
}

/** Downloads the briefs, which must be the program's, and then the umpire's workbook. */
async function sendBriefs(player, names) {
  const zip = player.unzip(await player.download("Download the briefs"));
  assert.deepEqual(Object.keys(zip), names);
  await player.download("Download workbook", "umpire.xlsx");
  player.program("brief umpire.xlsx -o post");
  for (const name of names) player.assertSame(player.write(name, zip[name]), `post/${name}`);
}

function spot(player, name) {
  return player.click(`[data-spot="${name}"][role="button"]`);
}

inBrowsers(
  (test) => {
    test("a battle is briefed, answered by clicking, and fought on", async (player) => {
      await player.choose(player.copy("battles/grayrock.xlsx"));
      await player.fill("Seed", "7");
      for (const words of ["By email", "Bluderia is played", "Grayrock is played"]) await player.press(words);
      await player.sees("Download the briefs");
      await sendBriefs(player, ["Bluderia.xlsx", "Grayrock.xlsx"]);

      await player.choose("Grayrock.xlsx");
      assert.doesNotMatch(await player.text(), /Fight/);
      for (const name of ["b3", "b2", "b1", "d3"]) await spot(player, name);
      await player.press("Take a place");
      await player.inspect("brief-of-battle");
      await spot(player, "d1");
      await player.reload();
      assert.match(await player.text(".brief-table"), /b3\s+b2\s+b1[^]*d3\s+d1\s+take/);
      await player.download("Download my reply", "reply.xlsx");

      await player.choose("umpire.xlsx");
      await dropOnWork(player, "reply.xlsx");
      await player.sees("Grayrock gives 2 new orders");
      await player.inspect("umpire-of-battle");
      await dropOnWork(player, "reply.xlsx");
      await player.sees("second reply from Grayrock", ".notice");
      await player.inspect("reply-refused");
      await player.press("Close");
      await player.press("Go on");
      await player.sees("has yet to answer");
    });

    test("a war in fog is briefed, answered by clicking, and goes on without the silent", async (player) => {
      player.program("new war.xlsx --war map");
      await player.choose("war.xlsx");
      await player.fill("Seed", "4");
      for (const words of ["Change", "Rules"]) await player.press(words);
      await player.cell("Fog", "Value", "yes");
      await player.press("By email");
      for (const realm of ["Grayrock", "Bluderia"]) {
        await (await player.page.waitForSelector(`[aria-label="Commander of ${realm}"]`)).select("player");
        await player.sees(`${realm} has yet to answer`);
      }
      await sendBriefs(player, ["Bluderia.xlsx", "Grayrock.xlsx"]);

      await player.choose("Grayrock.xlsx");
      assert.match(await player.text(), /2nd Army of Grayrock in Grayhold/);
      assert.doesNotMatch(await player.text(), /Bluderian Army/);
      for (const name of ["Quarrydale", "Westhaven", "Grayhold"]) await spot(player, name);
      await player.press("Support");
      await player.inspect("brief-of-war");
      await spot(player, "Quarrydale");
      await player.download("Download, to send", "reply.xlsx");
      await player.press("Forces");
      await player.inspect("brief-forces");

      await player.choose("umpire.xlsx");
      await dropOnWork(player, "reply.xlsx");
      await player.sees("Grayrock has answered");
      await player.inspect("umpire-of-war");
      await player.press("Go on without Bluderia");
      await player.sees("Orders for autumn 1757");
      await player.sees("marched from Quarrydale to Westhaven");
    });
  },
  // Only Chromium can be made to drop files.
  ["chromium"],
);
