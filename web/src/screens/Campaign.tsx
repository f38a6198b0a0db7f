import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { askFor } from "../files";
import type { NamedBytes } from "../messages";
import { Diagnostics } from "../parts/Diagnostics";
import { Seed } from "../parts/Seed";
import { Sheets } from "../parts/TableEditor";
import { Tabs } from "../parts/Tabs";
import { TakeBack } from "../parts/TakeBack";
import { UndoRedo } from "../parts/UndoRedo";
import { session } from "../session";
import type { CampaignScreenView, CampaignStep } from "../views";
import { Armies, Score, Standings } from "./CampaignTables";
import { Engagements } from "./Many";
import { MapWar } from "./MapWar";
import { CampaignOdds } from "./Odds";
import { Act, TokenChart } from "./Politics";
import { Posts } from "./Posts";
import { blankForm, TableResult } from "./TableResult";
import { BY_EMAIL, Umpire } from "./Umpire";
import { WarEditor } from "./WarEditor";

const LEAVES = ["Battles", "Armies", "Change", "Odds", "Write-up"] as const;
const LEAVES_OF_MAP = [...LEAVES, BY_EMAIL] as const;
type CampaignLeaf = (typeof LEAVES_OF_MAP)[number];
/** Those of a campaign whose sheets have mistakes. */
const FEWER_LEAVES = ["Battles", "Change"] as const;

function FirstSeed({ campaign }: { campaign: CampaignScreenView }): JSX.Element | null {
  if (!campaign.is_fresh) return null;
  return <Seed seed={campaign.seed} onChange={(seed) => session.campaign({ step: "seed", seed })} />;
}

function Next({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  const { next, land, politics } = campaign;
  if (politics?.to_act) return <Act asked={politics.to_act} />;
  if (campaign.is_over) {
    return (
      <section class="card orders">
        <h2 class="verdict">{campaign.standing}</h2>
        <p>
          {land || politics
            ? "The war is over. Its chronicle is under Write-up."
            : "No battle is left to fight. To go on, add rows to Battles, under Change."}
        </p>
      </section>
    );
  }
  const onTheTable = async (): Promise<void> => {
    const isSetUp = campaign.waiting !== null || (await session.campaign({ step: "set_up" }));
    const waiting = session.state.view?.campaign?.waiting;
    if (isSetUp && waiting) session.draft({ table: blankForm(waiting.name) });
  };
  const step = (step: CampaignStep) => (): void => void session.campaign(step);
  return (
    <section class="card orders">
      {next && (
        <>
          <h2 class="verdict">Next: {next[0]}</h2>
          <p>{next[1]}.</p>
        </>
      )}
      <div class="row">
        {next && (
          <>
            <button class="primary" onClick={step({ step: "fight", battles: 1 })}>
              Fight this battle
            </button>
            <button onClick={step({ step: "command" })}>Command it</button>
            <button onClick={() => void onTheTable()}>Enter a table result</button>
          </>
        )}
        {land?.is_others_battle && <button onClick={step({ step: "fight_others" })}>Fight on to my next battle</button>}
        {land ? (
          <button onClick={step({ step: "finish_season" })}>Finish the season</button>
        ) : (
          <button onClick={step({ step: "fight", battles: null })}>Fight to the end</button>
        )}
      </div>
      {!land && <FirstSeed campaign={campaign} />}
    </section>
  );
}

function AddFiles(): JSX.Element {
  const add = async (files: Promise<NamedBytes[]>): Promise<boolean> =>
    session.change({ ask: "add_files" }, await files);
  return (
    <p>
      <button class="link" onClick={() => askFor("workbooks", (files) => void add(files))}>
        Add a field, a battle that you fought elsewhere, or this campaign’s workbook as you have edited it
      </button>
    </p>
  );
}

/** What is wrong with the campaign or missing from it, and what its last step had to say. */
function Word({ campaign: { needs, diagnostics, notices } }: { campaign: CampaignScreenView }): JSX.Element {
  return (
    <>
      {needs.length > 0 && (
        <p class="caution">This war is only half made. {needs.join(" ")} Go on with it under Change.</p>
      )}
      <Diagnostics diagnostics={diagnostics} />
      {notices.map((notice) => (
        <p key={notice} class="card" role="status">
          {notice}
        </p>
      ))}
    </>
  );
}

function Change({ campaign, onDone }: { campaign: CampaignScreenView; onDone: () => void }): JSX.Element {
  if (campaign.has_map) return <WarEditor onDone={onDone} />;
  return (
    <Sheets>
      <UndoRedo />
    </Sheets>
  );
}

export function Campaign({ campaign }: { campaign: CampaignScreenView }): JSX.Element {
  const [picked, setPicked] = useState<CampaignLeaf>(campaign.needs.length > 0 ? "Change" : "Battles");
  const { table, isUmpiring } = session.state.drafts;
  const wanted = isUmpiring ? BY_EMAIL : picked;
  const setLeaf = (leaf: CampaignLeaf): void => {
    setPicked(leaf);
    session.draft({ isUmpiring: leaf === BY_EMAIL });
  };
  const isSound = campaign.diagnostics.every((it) => it.severity !== "error");
  const soundLeaves = campaign.land ? LEAVES_OF_MAP : LEAVES;
  const leaves: readonly CampaignLeaf[] = isSound ? soundLeaves : FEWER_LEAVES;
  const leaf = leaves.includes(wanted) ? wanted : "Battles";
  const next = <Next campaign={campaign} />;
  const isWar = campaign.score.length > 0;
  const story = (
    <div class="stack">
      {campaign.fought.length > 0 && <h2>{isWar ? "The news, latest first" : "Fought"}</h2>}
      {campaign.fought.length > 0 && <Engagements battles={isWar ? [...campaign.fought].reverse() : campaign.fought} />}
      {campaign.to_come.length > 0 && <h2>Still to come</h2>}
      <ol class="ledger">
        {campaign.to_come.map(([name, parties]) => (
          <li key={name}>
            <div>
              <b>{name}</b>
              <p>{parties}</p>
            </div>
          </li>
        ))}
      </ol>
    </div>
  );
  const battles = (): JSX.Element => {
    if (table && campaign.waiting?.name === table.of) return <TableResult waiting={campaign.waiting} form={table} />;
    if (campaign.land) {
      return (
        <MapWar land={campaign.land} next={next} seed={<FirstSeed campaign={campaign} />}>
          <Score campaign={campaign} />
          {story}
          <AddFiles />
        </MapWar>
      );
    }
    return (
      <div class="pair">
        <div class="stack">
          {next}
          {isWar ? <Score campaign={campaign} /> : <Standings campaign={campaign} />}
          {campaign.politics && <TokenChart politics={campaign.politics} />}
          <AddFiles />
        </div>
        {story}
      </div>
    );
  };
  return (
    <>
      <div class="heading">
        <div>
          <h1>{campaign.title}</h1>
          <div class="row">
            <small>
              {isWar || campaign.has_map ? "A war" : "A campaign"} · {campaign.standing}
            </small>
            <TakeBack kind="campaign" />
          </div>
        </div>
        <Tabs label="This campaign" names={leaves} current={leaf} onPick={setLeaf} />
      </div>
      <div class="stack">
        {leaf === "Change" ? (
          <Change campaign={campaign} onDone={() => setLeaf("Battles")} />
        ) : (
          <Word campaign={leaf === BY_EMAIL ? { ...campaign, notices: [] } : campaign} />
        )}
        {!isSound && leaf === "Battles" && <AddFiles />}
        {isSound && leaf === "Battles" && battles()}
        {leaf === BY_EMAIL && (
          <Umpire>
            <p>A realm is played by email if its Commander is player. For fog, set fog to yes under Change.</p>
            <Score campaign={campaign} />
            {story}
          </Umpire>
        )}
        {isSound && leaf === "Armies" && <Armies campaign={campaign} />}
        {isSound && leaf === "Odds" && <CampaignOdds />}
        {isSound && leaf === "Write-up" && <Posts posts={campaign.posts} />}
      </div>
    </>
  );
}
