// One battle, and its leaves.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { FieldMap } from "../parts/FieldMap";
import { Guesses } from "../parts/Guesses";
import { Tabs } from "../parts/Tabs";
import { session } from "../session";
import type { BattleView, ReadingView, SessionView } from "../views";
import { Editor } from "./editor/Editor";
import { Fight } from "./Fight";
import { Odds } from "./Odds";
import { Reading } from "./Reading";
import { BattlePlayers, BY_EMAIL, Umpire } from "./Umpire";
import { WriteUp } from "./WriteUp";

const LEAVES = ["Reading", "Battle", "Change", "Odds", "Write-up", BY_EMAIL] as const;
type Leaf = (typeof LEAVES)[number];

function leavesOf({ course, is_counted, is_on_table }: BattleView): readonly Leaf[] {
  if (!course) return ["Reading", "Change"];
  if (is_on_table) return ["Battle"];
  return is_counted ? ["Battle", "Write-up"] : LEAVES;
}

/** How many things the Reading leaf has to ask or tell. */
function queriesOf({ doubts, diagnostics }: ReadingView): number {
  const unanswered = doubts.filter(({ standing }) => standing !== "answered");
  return unanswered.length + diagnostics.filter(({ is_lack }) => !is_lack).length;
}

function firstLeaf({ course, reading, prompt }: BattleView, hasHome: boolean): Leaf {
  // One of several battles is not the one that was being changed.
  if (session.state.drafts.isEditing && !hasHome) return "Change";
  // With any doubt, what it seems to lack may only have been misread.
  if (reading.is_half_made && queriesOf(reading) === 0) return "Change";
  return !reading.is_settled && !prompt && !course?.has_begun ? "Reading" : "Battle";
}

export function Battle({ battle, view }: { battle: BattleView; view: SessionView }): JSX.Element {
  const { course, reading } = battle;
  const hasHome = view.bookmark.home !== null;
  const [picked, setLeaf] = useState(firstLeaf(battle, hasHome));
  const wanted = session.state.drafts.isUmpiring ? BY_EMAIL : picked;
  const leaves = leavesOf(battle);
  const leaf = leaves.includes(wanted) ? wanted : (leaves[0] ?? "Reading");
  const turnTo = (leaf: Leaf): void => {
    session.turnLeaf();
    setLeaf(leaf);
    session.draft({ isEditing: leaf === "Change", isUmpiring: leaf === BY_EMAIL });
  };
  return (
    <>
      <div class="heading">
        <div>
          {hasHome && (
            <div class="row">
              <button class="link" onClick={() => void session.change({ ask: "leave" })}>
                {view.campaign ? "Back to the campaign" : "Back to all the battles"}
              </button>
              {!battle.is_on_table && (
                <button class="link" onClick={() => session.downloadBattle()}>
                  Download this battle alone
                </button>
              )}
            </div>
          )}
          <h1>{battle.title}</h1>
          <small>{[battle.file, course && `${course.rules} rules`, battle.standing].filter(Boolean).join(" · ")}</small>
        </div>
        <Tabs
          label="This battle"
          names={leaves}
          current={leaf}
          onPick={turnTo}
          counts={{ Reading: queriesOf(reading) }}
        />
      </div>
      {leaf === "Reading" && (
        <Reading battle={battle} onDone={() => turnTo("Battle")} onStay={() => setLeaf("Reading")} />
      )}
      {leaf === "Battle" && leaves.includes("Reading") && (
        <Guesses guesses={reading.guesses} onChange={() => turnTo("Reading")} />
      )}
      {leaf === "Battle" && course && (
        <Fight
          course={course}
          battle={battle}
          isInCampaign={view.campaign !== null}
          onWriteUp={() => turnTo("Write-up")}
        />
      )}
      {leaf === BY_EMAIL && course && (
        <Umpire>
          <BattlePlayers course={course} />
          <FieldMap map={course.now.map} />
        </Umpire>
      )}
      {leaf === "Change" && <Editor battle={battle} />}
      {leaf === "Odds" && course && <Odds course={course} />}
      {leaf === "Write-up" && <WriteUp lastTurn={course?.turn} />}
    </>
  );
}
