import { KEY } from "@/lib/api/testing/judges";
import { startProtocolServer } from "@/lib/judges/testing/protocol-server";
import { test as base } from "./test";

/** `model` is a protocol server whose options can be changed. Its endpoints go with it, as all projects share them. */
export const test = base.extend({
  model: async ({ api }, use) => {
    const options = { key: KEY };
    const server = await startProtocolServer(options);
    await use(Object.assign(server, { options }));
    await server.close();
    for (const { id, url } of await api.listEndpoints()) {
      if (new URL(url).origin === server.url) await api.deleteEndpoint(id);
    }
  },
});
