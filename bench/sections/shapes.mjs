import { rmSync } from "node:fs";
import { growthRow, SIZES } from "../growth.mjs";
import { evalhist, freshDatabase } from "../measure.mjs";
import { SHAPES, writeShape } from "../shapes.mjs";

export { columns } from "../growth.mjs";

/** A first night, and a later one with its gate, in seconds, on input of other shapes. */
export default async function* shapes() {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [first, later] = [[], []];
    for (const samples of SIZES) {
      const { folder, nights } = await writeShape(shape, samples);
      const db = freshDatabase("shapes");
      const timed = evalhist(["score", ...nights[0], "--db", db], [0, 2]);
      if (timed.status === 0) {
        first.push(timed);
        later.push(evalhist(["score", ...nights[1], "--check", "--baseline", "latest", "--db", db], [0, 1]));
      }
      rmSync(folder, { recursive: true });
    }
    yield growthRow(`${name}: \`score\``, first);
    yield growthRow(`${name}: later, \`--check\``, later);
  }
}
