import { expect, test } from "./fixtures";

test("a browser can put Assay on a home screen before anyone signs in", async ({ page, server }) => {
  await page.goto(`${server.url}/login`);
  const browser = await page.context().newCDPSession(page);
  const { errors, data } = await browser.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const manifest = JSON.parse(data);
  expect(manifest).toMatchObject({ name: "Assay", start_url: "/", display: "standalone" });

  const forApple = await page.locator("head link[rel=apple-touch-icon]").getAttribute("href");
  for (const { src, sizes } of [...manifest.icons, { src: forApple, sizes: "180x180" }]) {
    const drawn = await page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return `${image.naturalWidth}x${image.naturalHeight}`;
    }, src);
    expect(drawn).toBe(sizes);
  }
});
