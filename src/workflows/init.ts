import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf, StorageError } from "../model/errors.ts";

const STARTER = new URL("../../fixtures/support-bot/", import.meta.url);

export interface Starter {
  dataset: string;
  /** Two nights of outputs; the second has a regression. */
  outputs: string[];
}

/** Writes a working example into `folder`. It never overwrites a file. */
export function init(folder: string): Starter {
  const outputsFolder = join(folder, "outputs");
  const copies = readdirSync(STARTER)
    .sort()
    .map((name) => ({ name, to: join(name.endsWith(".yml") ? folder : outputsFolder, name) }));
  const taken = copies.find(({ to }) => existsSync(to));
  if (taken !== undefined)
    throw new InputError(taken.to, "the file exists already", 'Name another folder, as in "evalhist init my-evals".');
  try {
    mkdirSync(outputsFolder, { recursive: true });
    const ignoreFile = join(outputsFolder, ".gitignore");
    if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, "# Outputs and reports can hold private text.\n*\n");
    for (const { name, to } of copies) copyFileSync(new URL(name, STARTER), to, constants.COPYFILE_EXCL);
  } catch (error) {
    throw new StorageError(
      folder,
      `the starter cannot be written (${messageOf(error)})`,
      "Name a folder that you can write to.",
    );
  }
  const paths = copies.map(({ to }) => to);
  return {
    dataset: paths.find((path) => path.endsWith(".yml"))!,
    outputs: paths.filter((path) => !path.endsWith(".yml")),
  };
}
