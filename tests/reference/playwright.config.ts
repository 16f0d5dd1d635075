import base from "../../playwright.config";

export default { ...base, testDir: ".", testMatch: "*.spec.ts", outputDir: "../../test-results" };
