// Taking a step back. A session is only its files and its bookmark, so those are kept from before the step.

import type { Contents } from "./keeping";
import type { Undoing } from "./views";

export type EarlierStep = Pick<Contents, "files" | "bookmark"> & Extract<Undoing, { undoing: "offered" }>;

const MOST_STEPS = 30;
/** All of it is written to the browser's storage at every step. Files that did not change are shared, and cost nothing. */
const MOST_BYTES = 16 << 20;

/** The steps that can be taken back, after one more that went on from `before`. */
export function stepsAfter(before: Contents, undoing: Undoing): EarlierStep[] {
  const steps = before.earlier ?? [];
  if (undoing.undoing === "unchanged") return steps;
  if (undoing.undoing === "barred") return steps.filter((step) => step.kind === "campaign");

  const kept = [{ ...undoing, files: before.files, bookmark: before.bookmark }];
  const counted = new Set(before.files.values());
  let size = 0;
  for (const step of [...steps].reverse()) {
    for (const bytes of step.files.values()) {
      if (!counted.has(bytes)) size += bytes.length;
      counted.add(bytes);
    }
    if (size > MOST_BYTES || kept.length === MOST_STEPS) break;
    kept.unshift(step);
  }
  return kept;
}
