import { render } from "preact";
import { App } from "./app.tsx";
import { exported } from "./source.ts";

if (exported !== null && location.hash === "") history.replaceState(null, "", `#/${exported.home}`);
render(<App />, document.getElementById("app")!);
