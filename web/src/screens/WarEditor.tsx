// Making a war on a map, and changing it between seasons. Its tables are below, and show the same workbook.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useLook } from "../hooks";
import { mapImage } from "../mapPicture";
import { EntryField } from "../parts/EntryField";
import { editTable, Sheets, type TablePlace } from "../parts/TableEditor";
import { UndoRedo } from "../parts/UndoRedo";
import { session } from "../session";
import type { ProvinceDraftView, WarDraftView } from "../views";
import { ArmyPanel, ProvincePanel, RealmsPanel } from "./WarPanels";
import { editMap, type Frame, frameAround, holdsAll, onSheet, type Place, WarSheet } from "./WarSheet";

const MOST_MISTAKES = 8;
const MOST_ZOOM = 6;

async function takePicture(file: File | undefined): Promise<void> {
  if (!file) return;
  const image = await mapImage(file).catch(() => undefined);
  if (!image) return session.tell({ text: `${file.name} is not a picture that this browser can show.`, isFault: true });
  const edit = { edit: "picture", size: image.size } as const;
  await session.change({ ask: "campaign", step: { step: "map", edit } }, [["picture", image.bytes]]);
}

/** The spot with most room round it, for a province that is added with no pointer. */
function freePlace(frame: Frame, places: Place[]): Place {
  const [left, top, width, height] = frame;
  const spots = [4, 3, 5, 2, 6, 1, 7].flatMap((across) =>
    [3, 2, 4, 1, 5].map((down): Place => onSheet(frame, [left + (width * across) / 8, top + (height * down) / 6])),
  );
  const room = ([x, y]: Place): number => Math.min(width / 5, ...places.map((at) => Math.hypot(at[0] - x, at[1] - y)));
  return spots.reduce((best, spot) => (room(spot) > room(best) ? spot : best));
}

function provinceAt(war: WarDraftView, [x, y]: Place): ProvinceDraftView | undefined {
  return war.provinces.find(({ at }) => Math.hypot(at[0] - x, at[1] - y) < 0.02);
}

/** Empties the box. */
function takeText(box: HTMLInputElement | null): string {
  const text = box?.value ?? "";
  if (box) box.value = "";
  return text;
}

function Lacks(props: { war: WarDraftView; onTable: (place: TablePlace) => void; onDone: () => void }): JSX.Element {
  const { needs, oddities, mistakes } = props.war;
  const isReady = needs.length === 0 && mistakes.length === 0;
  return (
    <section class="card stack lacks" aria-label="What the war lacks">
      <h2>{isReady ? "It is ready to be fought" : "Still to do"}</h2>
      <ul>
        {mistakes.slice(0, MOST_MISTAKES).map(({ place, spot, message }, index) => (
          <li key={index}>
            {spot && (
              <button class="link" onClick={() => props.onTable({ table: spot.sheet })}>
                {place}
              </button>
            )}{" "}
            {message}
          </li>
        ))}
        {mistakes.length > MOST_MISTAKES && <li>The tables below show {mistakes.length - MOST_MISTAKES} more.</li>}
        {[...needs, ...oddities].map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      {isReady && (
        <p>
          <button class="primary" onClick={props.onDone}>
            On to the war
          </button>
        </p>
      )}
    </section>
  );
}

function Drawing(props: { war: WarDraftView; onTable: (place: TablePlace) => void; onDone: () => void }): JSX.Element {
  const { war, onTable } = props;
  const [chosen, setChosen] = useState<number>();
  const [zoom, setZoom] = useState(1);
  const [placing, setPlacing] = useState<{ at: Place; wantsKeys: boolean }>();
  const pictureInput = useRef<HTMLInputElement>(null);
  const places = war.provinces.map((province) => province.at);

  // The blank sheet stays as it is while provinces are moved, unless one turns up outside it.
  const [blank, setBlank] = useState(() => frameAround(places));
  if (!holdsAll(blank, places)) setBlank(frameAround(places));
  const frame: Frame = war.picture ? [0, 0, ...war.picture.size] : blank;
  const makeRoom = (): void => {
    const [left, top, width, height] = blank;
    setBlank([left - width / 8, top - height / 8, width * 1.25, height * 1.25]);
  };

  // A new province takes a moment to come, and its name box with it. What is typed meanwhile goes into a stand-in.
  const standIn = useRef<HTMLInputElement>(null);
  const [earlyNames, setEarlyNames] = useState<{ at: Place; name: string }[]>([]);
  const keepEarlyName = (): void => {
    const name = takeText(standIn.current);
    if (name && placing) setEarlyNames((others) => [...others, { at: placing.at, name }]);
  };
  useEffect(() => {
    const early = earlyNames.find(({ at }) => provinceAt(war, at));
    const row = early && provinceAt(war, early.at)?.row;
    if (!early || row === undefined) return;
    setEarlyNames((all) => all.filter((other) => other !== early));
    void editTable("Provinces", { edit: "set", row, cells: [["Province", early.name]] });
  }, [war, earlyNames]);

  const place = (at: Place, isByTouch: boolean): void => {
    keepEarlyName();
    if (!isByTouch) standIn.current?.focus({ preventScroll: true });
    setChosen(undefined);
    setPlacing({ at, wantsKeys: !isByTouch });
    void editMap({ edit: "place", at }).then((isDone) => isDone || setPlacing(undefined));
  };
  const placed = placing && provinceAt(war, placing.at);
  const province = placed ?? war.provinces.find(({ row }) => row === chosen);
  useEffect(() => {
    if (!placed) return;
    setChosen(placed.row);
    setPlacing(undefined);
    // What is typed next names it.
    const box = document.querySelector<HTMLInputElement>(".province-panel input");
    if (!placing.wantsKeys || !box) return;
    const begun = takeText(standIn.current);
    box.focus({ preventScroll: true });
    box.select();
    // Unlike setting its value, this counts as typing, so Enter will send it.
    if (begun) document.execCommand("insertText", false, begun);
  }, [placed, placing]);
  const armies = war.armies.filter((army) => army.province === null || army.province === province?.row);
  const title = (title: string): Promise<boolean> =>
    editTable("Rules", {
      edit: "add",
      cells: [
        ["Setting", "title"],
        ["Value", title],
      ],
    });

  return (
    <div class="theatre war-editor">
      <figure class="map zooms">
        <div class="spread">
          <div class="row">
            <button onClick={() => place(freePlace(frame, places), false)}>Add a province</button>
            <button onClick={() => pictureInput.current?.click()}>
              {war.picture ? "Another picture" : "Use a picture"}
            </button>
            <input
              ref={pictureInput}
              type="file"
              accept="image/*"
              hidden
              aria-label="A picture of the map"
              onChange={({ currentTarget }) =>
                void takePicture(currentTarget.files?.[0]).then(() => (currentTarget.value = ""))
              }
            />
          </div>
          <UndoRedo />
        </div>
        <WarSheet
          war={war}
          frame={frame}
          zoom={zoom}
          chosen={province?.row}
          awaited={placed ? undefined : placing?.at}
          onChoose={setChosen}
          onPlace={place}
        />
        <div class="row zoom">
          <small>Click to place a province. Drag it to move it, or on to another to join or part them.</small>
          <button class="link" disabled={zoom >= MOST_ZOOM} onClick={() => setZoom(zoom + 1)}>
            Look closer
          </button>
          {zoom > 1 && (
            <button class="link" onClick={() => setZoom(1)}>
              The whole map
            </button>
          )}
          <button class="link" onClick={war.picture ? () => void editMap({ edit: "no_picture" }) : makeRoom}>
            {war.picture ? "No picture" : "More room"}
          </button>
          <button class="link" onClick={() => onTable({ table: "Provinces" })}>
            The tables
          </button>
        </div>
      </figure>
      <div class="stack">
        <input
          ref={standIn}
          class="stand-in"
          type="text"
          autocomplete="off"
          tabIndex={-1}
          aria-label="A name for the new province"
          onChange={keepEarlyName}
        />
        {province && (
          <ProvincePanel key={province.row} war={war} province={province} onRemoved={() => setChosen(undefined)} />
        )}
        {armies.map((army) => (
          <ArmyPanel key={`army ${army.row}`} war={war} army={army} onChoose={setChosen} onTable={onTable} />
        ))}
        {war.is_in_season && (
          <p class="caution">A season is under way. An army that you move now takes no further part in it.</p>
        )}
        <RealmsPanel war={war} onTable={onTable} />
        <Lacks {...props} />
        <section class="card">
          <EntryField entry={{ label: "The war’s name", value: war.title }} onChange={title} />
        </section>
      </div>
    </div>
  );
}

export function WarEditor({ onDone }: { onDone: () => void }): JSX.Element | null {
  const war = useLook("war_draft", { ask: "war_draft" })?.war;
  const [place, setPlace] = useState<TablePlace>();
  if (!war) return null;
  return (
    <>
      {war.is_unreadable ? (
        <Lacks war={war} onTable={setPlace} onDone={onDone} />
      ) : (
        <Drawing war={war} onTable={setPlace} onDone={onDone} />
      )}
      <Sheets place={place}>
        <UndoRedo />
      </Sheets>
    </>
  );
}
