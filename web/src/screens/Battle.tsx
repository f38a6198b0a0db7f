// One battle, and its five leaves.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Tabs } from "../parts/Tabs";
import { session } from "../session";
import type { BattleView, SessionView } from "../views";
import { Change } from "./Change";
import { Fight } from "./Fight";
import { Odds } from "./Odds";
import { Reading } from "./Reading";
import { WriteUp } from "./WriteUp";

const LEAVES = ["Reading", "Battle", "Change", "Odds", "Write-up"] as const;
type Leaf = (typeof LEAVES)[number];

export function Battle({ battle, view }: { battle: BattleView; view: SessionView }): JSX.Element {
  const { course, reading, prompt } = battle;
  const queries = reading.doubts.length + reading.diagnostics.length;
  const [wanted, setLeaf] = useState<Leaf>(queries > 0 && !prompt && !course?.has_begun ? "Reading" : "Battle");
  const leaves = LEAVES.filter((leaf) => course !== null || leaf === "Reading" || leaf === "Change");
  const leaf = leaves.includes(wanted) ? wanted : "Reading";
  const bookmark = view.bookmark.battle ?? undefined;
  return (
    <>
      <div class="heading">
        <div>
          {(view.campaign ?? view.many) && (
            <button class="link" onClick={() => void session.change({ ask: "leave" })}>
              {view.campaign ? "Back to the campaign" : "Back to all the battles"}
            </button>
          )}
          <h1>{battle.title}</h1>
          <small>{[battle.file, course && `${course.rules} rules`, battle.standing].filter(Boolean).join(" · ")}</small>
        </div>
        <Tabs label="This battle" names={leaves} current={leaf} onPick={setLeaf} counts={{ Reading: queries }} />
      </div>
      {leaf === "Reading" && (
        <Reading battle={battle} onDone={() => setLeaf("Battle")} onStay={() => setLeaf("Reading")} />
      )}
      {leaf === "Battle" && course && bookmark && (
        <Fight
          course={course}
          prompt={prompt}
          bookmark={bookmark}
          isInCampaign={view.campaign !== null}
          onWriteUp={() => setLeaf("Write-up")}
        />
      )}
      {leaf === "Change" && <Change battle={battle} />}
      {leaf === "Odds" && course && <Odds course={course} />}
      {leaf === "Write-up" && <WriteUp lastTurn={course?.turn} />}
    </>
  );
}
