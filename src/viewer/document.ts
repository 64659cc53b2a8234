import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { EXPORTED_ID, type Exported } from "./protocol.ts";

const BUILT_PAGE = new URL("../../dist/page/", import.meta.url);
const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath d='M1 12l4-7 4 4 6-6' " +
  "fill='none' stroke='%233b5bdb' stroke-width='2.4' stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E";

/** The whole page as one document, and a policy under which only its own script and style run. */
export function pageDocument(exported?: Exported): { html: string; policy: string } {
  const [script, style] = ["main.js", "main.css"].map((name) => readFileSync(new URL(name, BUILT_PAGE), "utf8"));
  const source = (text: string): string => `'sha256-${hash("sha256", text, "base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${source(script!)}`,
    `style-src ${source(style!)}`,
    "img-src data:",
    `connect-src ${exported === undefined ? "'self'" : "'none'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  // With no "<" in it, no output can end the element or open a comment.
  const data = exported && JSON.stringify(exported).replaceAll("<", "\\u003c");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>evalhist</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<div id="app"><noscript>This page needs JavaScript. If a CI site blocks it, download the file and open it.</noscript></div>
${data === undefined ? "" : `<script type="application/json" id="${EXPORTED_ID}">${data}</script>`}
<script>${script}</script>
</body>
</html>
`;
  return { html, policy };
}
