/** The view's side of MCP Apps: JSON-RPC over postMessage. The SDK alone is larger than a table's whole budget. */
import type { Json, Payload } from "../bridge";
import type { Frame, Host } from "./host";

const PROTOCOL = "2026-01-26";

type Scheme = "light" | "dark";
type HostContext = { theme?: Scheme };
type Greeting = { hostCapabilities?: Json; hostContext?: HostContext };
type Message = { jsonrpc?: string; id?: number; method?: string; params?: Json; result?: Json; error?: Json };

export function connectMcp(frame: Frame, setTheme: (scheme?: Scheme) => void): void {
  const waiting = new Map<number | undefined, (reply: Message) => void>();
  let lastId = 0;
  const post = (message: Message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const request = (method: string, params: Json) =>
    new Promise<Json>((resolve, reject) => {
      waiting.set(++lastId, ({ result, error }) => (result && !result.isError ? resolve(result) : reject(error)));
      post({ id: lastId, method, params });
    });

  addEventListener("message", ({ source, data }: MessageEvent<Message | null>) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (!method) {
      waiting.get(id)?.(data);
      waiting.delete(id);
    } else if (method === "ui/notifications/tool-result") {
      const payload = (params?._meta as Json | undefined)?.["touchable/payload"];
      if (payload) frame.show(payload as Payload);
    } else if (method === "ui/notifications/host-context-changed") {
      setTheme((params as HostContext).theme);
    } else if (method === "ping" || method === "ui/resource-teardown") {
      post({ id, result: {} });
    } else if (id !== undefined) {
      post({ id, error: { code: -32601, message: "Method not found" } });
    }
  });

  const greeting = { appInfo: { name: "Touchable", version: "1" }, appCapabilities: {}, protocolVersion: PROTOCOL };
  request("ui/initialize", greeting).then(({ hostCapabilities = {}, hostContext }: Greeting) => {
    const host: Host = {
      name: "mcp",
      prompt: (text) => request("ui/message", { role: "user", content: [{ type: "text", text }] }),
      link: (url) => request("ui/open-link", { url }),
      resize: (height) => post({ method: "ui/notifications/size-changed", params: { height } }),
    };
    if (hostCapabilities.downloadFile) {
      host.download = ({ name, mime, base64 }) => {
        const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType: mime, blob: base64 };
        return request("ui/download-file", { contents: [{ type: "resource", resource }] });
      };
    }
    setTheme(hostContext?.theme);
    post({ method: "ui/notifications/initialized", params: {} });
    frame.adopt(host);
  });
}
