// The player's own sheet, drawn much as Excel would draw it.

import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Highlight, ImageView, ShapeView, SheetView, TextRun } from "../views";

/** Top row, left column, bottom row and right column. */
export type Cells = [number, number, number, number];

interface Props {
  sheet: SheetView;
  /** Each is pinned with its number. */
  pins: Highlight[];
  lit?: Highlight;
  /** The field that is being marked, and its squares across and down. */
  marking?: { cells?: Cells; grid: [number, number]; onDrag: (cells: Cells) => void };
}

type Box = { x: number; y: number; width: number; height: number };

/** Corners within a box of 100 by 100. Whatever is not here is drawn as its box. */
const CORNERS: Record<string, string | undefined> = {
  triangle: "50,0 100,100 0,100",
  rtTriangle: "0,0 100,100 0,100",
  diamond: "50,0 100,50 50,100 0,50",
  homePlate: "0,0 70,0 100,50 70,100 0,100",
  pentagon: "50,0 100,38 81,100 19,100 0,38",
  hexagon: "25,0 75,0 100,50 75,100 25,100 0,50",
  octagon: "29,0 71,0 100,29 100,71 71,100 29,100 0,71 0,29",
  trapezoid: "22,0 78,0 100,100 0,100",
  parallelogram: "25,0 100,0 75,100 0,100",
  chevron: "0,0 70,0 100,50 70,100 0,100 30,50",
  plus: "33,0 67,0 67,33 100,33 100,67 67,67 67,100 33,100 33,67 0,67 0,33 33,33",
  star: "50,0 62,38 100,38 69,62 81,100 50,76 19,100 31,62 0,38 38,38",
  rightArrow: "0,25 60,25 60,0 100,50 60,100 60,75 0,75",
  leftArrow: "100,25 40,25 40,0 0,50 40,100 40,75 100,75",
  upArrow: "25,100 25,40 0,40 50,0 100,40 75,40 75,100",
  downArrow: "25,0 25,60 0,60 50,100 100,60 75,60 75,0",
};
const CLOUD =
  "M12 34a17 19 0 0 1 22-22a19 20 0 0 1 32-3a17 18 0 0 1 24 22a18 22 0 0 1-2 40a20 20 0 0 1-28 18a20 20 0 0 1-32-1A17 18 0 0 1 8 68a17 20 0 0 1 4-34z";

/** How round the corners of a box are, as a share of its shorter side. */
const ROUNDNESS: Record<string, number | undefined> = { roundRect: 0.25, freeform: 0.5 };

/** As shares of the size of the type. */
const LETTER_WIDTH = 0.54;
const LINE_HEIGHT = 1.2;
/** How much wider and taller than a shape its highlight is, in pixels. */
const HIGHLIGHT_MARGIN = 6;

function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

/** From 0. The name is in capitals. */
function columnNumber(name: string): number {
  let number = 0;
  for (const letter of name) number = number * 26 + (letter.charCodeAt(0) - "A".charCodeAt(0) + 1);
  return number - 1;
}

export function rangeOf([top, left, bottom, right]: Cells): string {
  return `${columnName(left)}${top + 1}:${columnName(right)}${bottom + 1}`;
}

/** Only for showing a range as it is typed. */
export function cellsOf(range: string): Cells | undefined {
  const [, left, top, right, bottom] = /^([A-Z]+)(\d+):([A-Z]+)(\d+)$/.exec(range.trim().toUpperCase()) ?? [];
  if (!left || !right) return undefined;
  const isBackwards = columnNumber(right) < columnNumber(left) || Number(bottom) < Number(top);
  if (isBackwards) return undefined;
  return [Number(top) - 1, columnNumber(left), Number(bottom) - 1, columnNumber(right)];
}

function Words({ lines, box, size }: { lines: TextRun[][]; box: Box; size: number }): JSX.Element {
  const longest = Math.max(...lines.map((line) => line.reduce((sum, run) => sum + run.text.length, 0)));
  // Words in a narrow cell run on over its neighbours, as in Excel. In a square they are made to fit.
  const isRoomy = box.height > 2.2 * size;
  const largestThatFits = Math.min(size, box.width / longest / LETTER_WIDTH, box.height / lines.length / LINE_HEIGHT);
  const fitted = isRoomy ? Math.max(size / 2, largestThatFits) : size;
  const isCentred = isRoomy || longest * size * LETTER_WIDTH < box.width;
  return (
    <text font-size={fitted} text-anchor={isCentred ? "middle" : "start"}>
      {lines.map((line, index) => (
        <tspan
          key={index}
          x={isCentred ? box.x + box.width / 2 : box.x + 2}
          y={box.y + box.height / 2 + (index - lines.length / 2 + 0.8) * fitted * LINE_HEIGHT}
        >
          {line.map(({ text, colour, is_struck }, index) => (
            <tspan key={index} fill={colour ?? undefined} text-decoration={is_struck ? "line-through" : undefined}>
              {text}
            </tspan>
          ))}
        </tspan>
      ))}
    </text>
  );
}

/** Fills a box of 100 by 100. */
export function Image({ image, sheet }: { image: ImageView; sheet: SheetView }): JSX.Element {
  const [left, top, right, bottom] = image.crop;
  const shown = `${left} ${top} ${Math.max(100 - left - right, 1)} ${Math.max(100 - top - bottom, 1)}`;
  return (
    <svg width="100" height="100" viewBox={shown} preserveAspectRatio="none">
      <image href={sheet.images[image.index]} width="100" height="100" preserveAspectRatio="none" />
    </svg>
  );
}

function Shape({ shape, sheet }: { shape: ShapeView; sheet: SheetView }): JSX.Element {
  const { outline, centre, size, rotation, flip, fill, stroke, dashed, lines } = shape;
  const width = Math.max(size[0], 0.01);
  const height = Math.max(size[1], 0.01);
  const corners = CORNERS[outline.replace(/^star\d+$/, "star")];
  const figure = (): JSX.Element => {
    if (shape.image) return <Image image={shape.image} sheet={sheet} />;
    if (outline === "line") return <path d="M0 0L100 100" />;
    if (outline === "ellipse") return <circle cx="50" cy="50" r="50" />;
    if (outline === "cloud") return <path d={CLOUD} />;
    if (corners) return <polygon points={corners} />;
    const radius = 100 * (ROUNDNESS[outline] ?? 0) * Math.min(width, height);
    return <rect width="100" height="100" rx={radius / width} ry={radius / height} />;
  };
  // A sheet that runs from the right has its shapes in other places, but not turned round.
  const facing = sheet.is_right_to_left ? -1 : 1;
  const scale = `${(width / 100) * (flip[0] ? -1 : 1)} ${(height / 100) * (flip[1] ? -1 : 1)}`;
  return (
    <>
      <g
        class={outline === "line" ? "shape line" : "shape"}
        transform={`translate(${centre.join(" ")}) scale(${facing} 1) rotate(${rotation}) scale(${scale}) translate(-50 -50)`}
        fill={fill ?? (outline === "picture" ? "#d9d4c7" : "none")}
        stroke={stroke ?? "none"}
        stroke-dasharray={dashed ? "3 2" : undefined}
      >
        {figure()}
      </g>
      {lines.length > 0 && (
        <Words lines={lines} size={11} box={{ x: centre[0] - width / 2, y: centre[1] - height / 2, width, height }} />
      )}
    </>
  );
}

function boxOf({ origin, columns, rows }: SheetView, [top, left, bottom, right]: Cells): Box {
  const edge = (edges: number[], index: number): number => edges[Math.max(0, Math.min(edges.length - 1, index))] ?? 0;
  const x = edge(columns, left - origin[1]);
  const y = edge(rows, top - origin[0]);
  return { x, y, width: edge(columns, right + 1 - origin[1]) - x, height: edge(rows, bottom + 1 - origin[0]) - y };
}

/** An upright box that holds the shape, however it is turned. */
function boxAround({ centre, size, rotation }: ShapeView): Box {
  const radians = (rotation * Math.PI) / 180;
  const cos = Math.abs(Math.cos(radians));
  const sin = Math.abs(Math.sin(radians));
  const width = size[0] * cos + size[1] * sin + HIGHLIGHT_MARGIN;
  const height = size[0] * sin + size[1] * cos + HIGHLIGHT_MARGIN;
  return { x: centre[0] - width / 2, y: centre[1] - height / 2, width, height };
}

function boxesOf(sheet: SheetView, spot: Highlight): Box[] {
  if (spot.sheet !== sheet.name) return [];
  const shapes = sheet.shapes.filter((shape) => spot.shapes.includes(shape.index));
  return [...shapes.map(boxAround), ...spot.cells.map((cells) => boxOf(sheet, cells))];
}

function Contents({ sheet, whole }: { sheet: SheetView; whole: Box }): JSX.Element {
  const lines = [
    ...sheet.columns.map((x) => `M${x} ${whole.y}v${whole.height}`),
    ...sheet.rows.map((y) => `M${whole.x} ${y}h${whole.width}`),
  ];
  return (
    <>
      <path class="gridlines" d={lines.join("")} />
      <g shape-rendering="crispEdges">
        {sheet.fills.map(([cells, fill], index) => (
          <rect key={index} {...boxOf(sheet, cells)} fill={fill} />
        ))}
      </g>
      {[...new Set(sheet.borders.map((border) => border[4]))].map((width) => (
        <path
          key={width}
          stroke="#444"
          stroke-width={width}
          d={sheet.borders.map(([a, b, c, d, own]) => (own === width ? `M${a} ${b}L${c} ${d}` : "")).join("")}
        />
      ))}
      {sheet.texts.map(([cells, lines], index) => (
        <Words key={index} lines={lines} box={boxOf(sheet, cells)} size={14} />
      ))}
      {sheet.shapes.map((shape) => (
        <Shape key={shape.index} shape={shape} sheet={sheet} />
      ))}
    </>
  );
}

/** The letters of the columns and the numbers of the rows, in the first of each. */
function Margins({ sheet: { origin, columns, rows } }: { sheet: SheetView }): JSX.Element {
  const left = columns[0] ?? 0;
  const top = rows[0] ?? 0;
  return (
    <g class="margins">
      {columns.slice(1).map((x, index) => (
        <text key={index} x={(x + (columns[index] ?? x)) / 2} y={top + 9} text-anchor="middle">
          {columnName(origin[1] + index)}
        </text>
      ))}
      {rows.slice(1).map((y, index) => (
        <text key={-1 - index} x={left + 2} y={y - 2}>
          {origin[0] + index + 1}
        </text>
      ))}
    </g>
  );
}

/** The row or column that a coordinate falls in, or else the nearest. */
function indexAt(edges: number[], at: number): number {
  const index = edges.slice(0, -1).filter((edge) => edge <= at).length - 1;
  return Math.max(0, index);
}

export function SheetPicture({ sheet, pins, lit, marking }: Props): JSX.Element {
  const from = useRef<[number, number] | null>(null);
  const whole = useMemo(() => boxOf(sheet, [0, 0, Infinity, Infinity]), [sheet]);
  const contents = useMemo(() => <Contents sheet={sheet} whole={whole} />, [sheet, whole]);
  const mirror = sheet.is_right_to_left ? 2 * whole.x + whole.width : undefined;
  const cellAt = ({ currentTarget, clientX, clientY }: PointerEvent): [number, number] => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      (currentTarget as SVGSVGElement).getScreenCTM()?.inverse(),
    );
    return [
      sheet.origin[0] + indexAt(sheet.rows, y),
      sheet.origin[1] + indexAt(sheet.columns, mirror === undefined ? x : mirror - x),
    ];
  };
  const drag = (event: PointerEvent): void => {
    if (!from.current) return;
    const [row, column] = from.current;
    const [toRow, toColumn] = cellAt(event);
    marking?.onDrag([
      Math.min(row, toRow),
      Math.min(column, toColumn),
      Math.max(row, toRow),
      Math.max(column, toColumn),
    ]);
  };
  const marked = marking?.cells && boxOf(sheet, marking.cells);
  const cuts = (count: number): number[] =>
    Array.from({ length: Math.min(count, 26) || 1 }, (_, index) => index / count);
  const pin = Math.max(whole.width, whole.height) / 52;
  return (
    <svg
      class={marking ? "sheet marking" : "sheet"}
      viewBox={`${whole.x} ${whole.y} ${whole.width} ${whole.height}`}
      role="img"
      aria-label={`Your sheet ${sheet.name}`}
      onPointerDown={(event) => {
        if (!marking) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        from.current = cellAt(event);
        drag(event);
      }}
      onPointerMove={drag}
      onPointerUp={() => (from.current = null)}
      onPointerCancel={() => (from.current = null)}
    >
      <g
        class={mirror === undefined ? "" : "mirrored"}
        transform={mirror === undefined ? undefined : `matrix(-1 0 0 1 ${mirror} 0)`}
      >
        {contents}
        {!marking && sheet.squares.map((cells, index) => <rect key={index} class="found" {...boxOf(sheet, cells)} />)}
        {lit && boxesOf(sheet, lit).map((box, index) => <rect key={index} class="lit" rx="3" {...box} />)}
        {marking && <Margins sheet={sheet} />}
        {pins.map((spot, index) => {
          const box = boxesOf(sheet, spot)[0];
          return (
            box && (
              <g key={index} class="pin" transform={`translate(${box.x} ${Math.max(box.y - pin / 2, whole.y + pin)})`}>
                <circle r={pin} />
                <text font-size={pin * 1.3} y={pin * 0.45}>
                  {index + 1}
                </text>
              </g>
            )
          );
        })}
        {marking && marked && (
          <g class="marked">
            <rect {...marked} />
            <path
              d={cuts(marking.grid[0])
                .map((share) => `M${marked.x + share * marked.width} ${marked.y}v${marked.height}`)
                .join("")}
            />
            <path
              d={cuts(marking.grid[1])
                .map((share) => `M${marked.x} ${marked.y + share * marked.height}h${marked.width}`)
                .join("")}
            />
          </g>
        )}
      </g>
    </svg>
  );
}
