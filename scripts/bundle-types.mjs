// Joins the library's public types into one file. The declarations that tsc writes also name drizzle and SQLite.
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

export function bundleTypes(entry, outfile) {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: resolve(entry),
      compiler: { tsconfigFilePath: resolve("tsconfig.json") },
      dtsRollup: { enabled: true, untrimmedFilePath: resolve(outfile) },
      newlineKind: "lf",
      messages: { compilerMessageReporting: { default: { logLevel: "error" } } },
    },
  });
  // Only errors are printed: `npm pack` puts the tarball's name on standard output.
  const messageCallback = (message) => {
    message.handled = message.logLevel !== "error";
  };
  if (!Extractor.invoke(config, { messageCallback }).succeeded)
    throw new Error(`The types of ${entry} could not be bundled.`);
}
