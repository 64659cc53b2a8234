// Prints the speed table as Markdown. Usage: npm run bench [-- SECTION...], where a section is a file in sections/.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const known = readdirSync(new URL("sections", import.meta.url)).map((file) => file.replace(/\.mjs$/, ""));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = wanted.find((section) => !known.includes(section));
if (unknown !== undefined) {
  console.error(`There is no section "${unknown}". Use any of: ${known.join(", ")}.`);
  process.exit(2);
}

const print = (cells) => console.log(`| ${cells.join(" | ")} |`);
console.log(`Node ${process.versions.node}, ${cpus().length} cores, ${cpus()[0].model}\n`);
print(["Work", "Measured", "Target", "Time", "Peak memory"]);
print(Array(5).fill("---"));
for (const section of wanted) {
  for await (const cells of (await import(`./sections/${section}.mjs`)).default()) print(cells);
}
