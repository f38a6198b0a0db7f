// The page's address names the work that is open, so that a reload finds it and Back leads to the first page.

const FIRST_PAGE = "#start";

/** `undefined` on the first page. */
export function workInAddress(): string | undefined {
  return ["", FIRST_PAGE].includes(location.hash) ? undefined : location.hash.slice(1);
}

export function addressWork(id: string): void {
  if (workInAddress() === id) return;
  if (workInAddress() === undefined) {
    // Without this, going back would open again any files that the page was given.
    history.replaceState(null, "", FIRST_PAGE);
    history.pushState(null, "", `#${id}`);
  } else {
    history.replaceState(null, "", `#${id}`);
  }
}

export function addressFirstPage(): void {
  if (workInAddress() !== undefined) history.pushState(null, "", FIRST_PAGE);
}
