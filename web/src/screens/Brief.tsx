// A player's brief: what he knows, and his orders given by clicking. Nothing can be fought here.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { BriefMap } from "../parts/BriefMap";
import type { SpotOffer } from "../parts/SpotMap";
import { Tabs } from "../parts/Tabs";
import { UndoRedo } from "../parts/UndoRedo";
import { session } from "../session";
import type { BriefingSection, BriefTable, BriefView, MapSpot, OrderKind, OrderOffer, OrderTaker } from "../views";

const ORDERS = "Orders";
const WRITE_UPS = "Write-ups";

/** The order that is being given. */
interface Choosing {
  taker: OrderTaker;
  kind?: OrderKind;
  /** One that has been given, and may be added to for as long as it is the last. */
  begun?: Pick<OrderOffer, "cells" | "then">;
}

function setRows(rows: string[][]): Promise<boolean> {
  return session.edit({ ask: "orders", rows });
}

function Section({ section: { title, lines } }: { section: BriefingSection }): JSX.Element {
  return (
    <section class="card told">
      <h2>{title}</h2>
      {lines.map((line, index) => (
        <p key={index}>{line}</p>
      ))}
    </section>
  );
}

interface TableProps {
  table: BriefTable;
  /** Makes a last cell for each row. */
  button?: (row: number) => JSX.Element;
}

function Table({ table: { name, headings, rows }, button }: TableProps): JSX.Element {
  return (
    <div class="scrolls" tabIndex={0} role="group" aria-label={name}>
      <table class="brief-table">
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, col) => (
                <td key={col}>{cell}</td>
              ))}
              {button && <td>{button(row)}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The first cell of a row is the same in all: the side, or the season. */
function Given({ brief: { headings, rows, contents } }: { brief: BriefView }): JSX.Element {
  const table = { name: "Your orders", headings: headings.slice(1), rows: rows.map((row) => row.slice(1)) };
  const takeOut = (row: number): JSX.Element => (
    <button class="link" onClick={() => void setRows(rows.filter((_, index) => index !== row))}>
      Take out
    </button>
  );
  return rows.length > 0 ? <Table table={table} button={contents.key_column === null ? takeOut : undefined} /> : <></>;
}

function Orders({ brief }: { brief: BriefView }): JSX.Element {
  const [choosing, setChoosing] = useState<Choosing>();
  const { takers, key_column: key, heading, facts, sections } = brief.contents;
  const isOutdated = choosing?.begun && choosing.begun.cells.join() !== brief.rows.at(-1)?.join();
  // With only one to give orders to, there is nobody to choose.
  const [sole] = takers.length === 1 && takers[0]?.spot === null ? takers : [];
  const { taker = sole, kind, begun } = (isOutdated ? undefined : choosing) ?? {};
  const then = begun?.then;
  const choose = (taker: OrderTaker): void =>
    setChoosing({ taker, kind: taker.kinds[0]?.prompt ? taker.kinds[0] : undefined });

  const give = async ({ cells, then: next }: Pick<OrderOffer, "cells" | "then">, place?: number): Promise<void> => {
    const rows = [...brief.rows];
    const old = place ?? (key === null ? -1 : rows.findIndex((row) => row[key] === cells[key]));
    rows[old < 0 ? rows.length : old] = cells;
    const isGiven = await setRows(rows);
    setChoosing(isGiven && taker && next.length > 0 ? { taker, begun: { cells, then: next } } : undefined);
  };
  const pickKind = (kind: OrderKind): void => {
    const [only] = kind.offers;
    if (!kind.prompt && only) void give(only);
    else if (taker) setChoosing({ taker, kind });
  };
  const offer = ({ name }: MapSpot): SpotOffer | undefined => {
    const own = (then ?? kind?.offers)?.find((offer) => offer.spot === name);
    if (own) return { look: "move", label: own.label, take: () => void give(own, then && brief.rows.length - 1) };
    if (kind?.anywhere) {
      const [cells, column] = kind.anywhere;
      const filled = cells.map((cell, index) => (index === column ? name : cell));
      const look = name === taker?.spot ? "chosen" : "anywhere";
      return { look, label: `${kind.label}: ${name}`, take: () => void give({ cells: filled, then: [] }) };
    }
    if (name === taker?.spot) return { look: "chosen", label: "Choose another", take: () => setChoosing(undefined) };
    const there = takers.find((taker) => taker.spot === name);
    return there && { look: "army", label: `Give an order to ${there.name}`, take: () => choose(there) };
  };
  const prompt = (): string => {
    if (then) return "Click what it is to attack from there, or go on to another order.";
    if (taker) return kind?.prompt ?? `${taker.name}: what is the order?`;
    // The whole army has no spot either.
    if (takers.filter((taker) => taker.spot === null).length > 1)
      return "Pick a unit, and click where it is to come on.";
    return "Click your troops on the map, to give them an order.";
  };

  return (
    <div class="theatre" onKeyDown={({ key }) => key === "Escape" && setChoosing(undefined)}>
      <BriefMap brief={brief} offer={offer} />
      <div class="stack">
        <section class="card orders">
          <h2 class="verdict">{heading}</h2>
          {facts.map((fact) => (
            <p key={fact}>{fact}</p>
          ))}
          {takers.length > 0 && (
            <>
              <p class="prompt" aria-live="polite">
                {prompt()}
              </p>
              <div class="row choices">
                {taker && !then
                  ? taker.kinds.map((own) => (
                      <button key={own.label} aria-pressed={own.label === kind?.label} onClick={() => pickKind(own)}>
                        {own.label}
                      </button>
                    ))
                  : takers
                      .filter((taker) => taker.spot === null)
                      .map((taker) => (
                        <button key={taker.name} onClick={() => choose(taker)}>
                          {taker.name}
                        </button>
                      ))}
                {taker && !then && !sole && (
                  <button class="link" onClick={() => setChoosing(undefined)}>
                    Never mind
                  </button>
                )}
              </div>
              <div class="row choices">
                {kind?.offers
                  .filter((offer) => offer.spot === null)
                  .map((offer) => (
                    <button key={offer.label} onClick={() => void give(offer)}>
                      {offer.label}
                    </button>
                  ))}
              </div>
              <Given brief={brief} />
              <div class="spread">
                <button class="primary" onClick={() => session.download()}>
                  Download, to send to the umpire
                </button>
                <UndoRedo />
              </div>
            </>
          )}
        </section>
        {sections.map((section, index) => (
          <Section key={index} section={section} />
        ))}
      </div>
    </div>
  );
}

export function Brief({ brief, title }: { brief: BriefView; title: string }): JSX.Element {
  const [leaf, setLeaf] = useState(ORDERS);
  const { tables, write_ups: writeUps } = brief.contents;
  const leaves = [ORDERS, ...tables.map((table) => table.name), ...(writeUps.length > 0 ? [WRITE_UPS] : [])];
  const table = tables.find((table) => table.name === leaf);
  return (
    <>
      <div class="heading">
        <div>
          <h1>{title}</h1>
          <small>
            {brief.file} · {brief.contents.title}
          </small>
        </div>
        <Tabs label="This brief" names={leaves} current={leaf} onPick={setLeaf} />
      </div>
      {leaf === ORDERS && <Orders brief={brief} />}
      {table && (
        <section class="card">
          <Table table={table} />
        </section>
      )}
      {leaf === WRITE_UPS && (
        <div class="stack">
          {writeUps.map((section, index) => (
            <Section key={index} section={section} />
          ))}
        </div>
      )}
    </>
  );
}
