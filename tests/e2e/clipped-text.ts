import { expect } from "@playwright/test";

/** Runs in the page. Gives each text of a list, a table or a navigation that a person cannot read whole. */
function findClippedText() {
  const LISTS = "table, [role=table], ul, ol, nav";
  // Code, menus and spreadsheets scroll or open by design.
  const EXEMPT = "pre, select, textarea, svg, [role=grid]";
  const LEAST_PREVIEW_WIDTH = 100;

  function* ancestors(element) {
    for (let at = element; at; at = at.parentElement) yield at;
  }
  const isForScreenReaders = (element) => getComputedStyle(element).clipPath === "inset(50%)";

  function faultOf(node) {
    const parent = node.parentElement;
    if (!parent.closest(LISTS)?.checkVisibility() || parent.closest(EXEMPT)) return null;
    if ([...ancestors(parent)].some(isForScreenReaders)) return null;

    const range = document.createRange();
    range.selectNodeContents(node);
    if (range.getClientRects().length === 0) return "hidden";

    // The start of a long text stands for it, as long as there is enough of it to read.
    const preview = parent.closest("[data-kind=preview], [class*=line-clamp]");
    if (preview && preview.clientWidth < Math.min(preview.scrollWidth, LEAST_PREVIEW_WIDTH))
      return "squeezed";

    const { left, right, bottom } = (preview ?? range).getBoundingClientRect();
    const item = parent.closest("li")?.getBoundingClientRect();
    if (item && bottom > item.bottom + 1) return "spilling over the next row";

    const frames = [...ancestors(parent)]
      .filter((element) => getComputedStyle(element).overflowX !== "visible" || element.matches("td, html"))
      .map((element) => element.getBoundingClientRect());
    return frames.some((frame) => left < frame.left - 1 || right > frame.right + 1) ? "clipped" : null;
  }

  const faults = new Set();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim();
    const fault = text && faultOf(walker.currentNode);
    if (fault) faults.add(`${fault}: ${text}`);
  }
  return [...faults];
}

/** On a laptop and on a phone, no list on the page hides a fact, cuts it short or leaves it off to the side. */
export async function expectListsWhole(page) {
  const original = page.viewportSize();
  await expect(page.getByText("Loading…")).toHaveCount(0);
  await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 844 });
    expect.soft(await page.evaluate(findClippedText), `${page.url()} at ${width} px`).toEqual([]);
  }
  await page.setViewportSize(original);
}
