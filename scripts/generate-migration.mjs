// Runs drizzle-kit on the schema. Usage: npm run db:generate -- --name what-changed
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const before = new Set(readdirSync(".").includes("migrations") ? readdirSync("migrations") : []);
execFileSync(process.execPath, ["node_modules/drizzle-kit/bin.cjs", "generate", ...process.argv.slice(2)], {
  stdio: "inherit",
});

// drizzle cannot declare WITHOUT ROWID. A table with a composite key would otherwise store that key twice.
for (const name of readdirSync("migrations").filter((file) => file.endsWith(".sql") && !before.has(file))) {
  const sql = readFileSync(`migrations/${name}`, "utf8");
  writeFileSync(`migrations/${name}`, sql.replace(/(\n\tPRIMARY KEY\([^;]*\n\));/g, "$1 WITHOUT ROWID;"));
}
