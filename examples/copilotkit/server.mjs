// The app's server: the CopilotKit runtime in front of Touchable, and the page.
import { createServer } from "node:http";
import { HttpAgent } from "@ag-ui/client";
import { build } from "esbuild";

process.env.COPILOTKIT_TELEMETRY_DISABLED = "true";
const { CopilotRuntime } = await import("@copilotkit/runtime/v2");
const { createCopilotNodeListener } = await import("@copilotkit/runtime/v2/node");
const { TOUCHABLE_URL = "http://127.0.0.1:8000/conversation", TOUCHABLE_TOKEN, PORT = "3000" } = process.env;

// In a real app, this reads the request's session.
const userOf = (_request) => ({ id: "example", name: "Example user" });
// Touchable reads these once TOUCHABLE_USER_HEADER and TOUCHABLE_GROUPS_HEADER name them. CopilotKit forwards a
// browser's own x-* headers, so these names do not start that way.
const headersFor = (request) => ({
  authorization: `Bearer ${TOUCHABLE_TOKEN}`,
  "touchable-user": userOf(request).id,
  "touchable-groups": "",
});

const runtime = new CopilotRuntime({
  agents: ({ request }) => ({ default: new HttpAgent({ url: TOUCHABLE_URL, headers: headersFor(request) }) }),
  identifyUser: userOf,
  a2ui: {},
  openGenerativeUI: true,
});

/** Calls a route of a thread, or of the user's notes. Touchable checks that the thread and its data are this user's. */
function touchable(request, thread, route, body) {
  const headers = { ...headersFor(request), "content-type": "application/json" };
  const address = new URL(route === "notes" ? route : `threads/${encodeURIComponent(thread)}/${route}`, TOUCHABLE_URL);
  return fetch(address, { method: request.method, headers, body, duplex: "half" });
}

/** CopilotKit holds threads in memory, and loses them at a restart. So a chat is opened from Touchable's store. */
async function onBeforeHandler({ request, route }) {
  if (route.method !== "agent/connect") return;
  const body = await request.clone().text();
  const stored = await touchable(request, JSON.parse(body).threadId, "connect", body).catch(() => {});
  if (stored?.status === 200) throw stored; // a hook replies by throwing
}
const hooks = { onBeforeHandler };
const copilotkit = createCopilotNodeListener({ runtime, basePath: "/api/copilotkit", cors: false, hooks });

const { outputFiles } = await build({
  entryPoints: ["app.tsx"],
  outdir: "/",
  bundle: true,
  splitting: true,
  format: "esm",
  minify: true,
  write: false,
  loader: { ".woff": "empty", ".ttf": "empty", ".woff2": "file" },
});
const page = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Touchable behind CopilotKit</title><link rel="stylesheet" href="/app.css">
<body style="margin:0;font-family:system-ui"><div id="app" style="height:100dvh"></div>
<script type="module" src="/app.js"></script>`;

/** Passes on what a widget's controls ask of Touchable. */
async function pass(request, response, route) {
  const thread = new URL(request.url, TOUCHABLE_URL).searchParams.get("thread");
  const reply = await touchable(request, thread, route, request.method === "GET" ? undefined : request);
  const text = await reply.text();
  response.writeHead(reply.status, { "content-type": "application/json" }).end(text);
}

createServer((request, response) => {
  const [, route] = request.url.match(/^\/api\/(recompute|controls|notes)\?/) ?? [];
  if (route) return pass(request, response, route).catch(() => response.writeHead(502).end());
  if (request.url.startsWith("/api/copilotkit")) return copilotkit(request, response);
  const file = outputFiles.find(({ path }) => path === request.url);
  const type = !file ? "text/html" : request.url.endsWith(".css") ? "text/css" : "text/javascript";
  response.writeHead(200, { "content-type": type }).end(file?.contents ?? page);
}).listen(Number(PORT), "127.0.0.1", () => console.log(`The example is at http://127.0.0.1:${PORT}`));
