/** A static host for one test, which can go away or change its files. */

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

import { SITE } from './harness.js';

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

/**
 * Serves the page from a folder, as most hosts would.
 * @param {import('node:test').TestContext} test
 */
export async function host(test) {
  /** @type {Map<string, string>} */
  const changed = new Map();
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '', 'http://host').pathname.replace('/games/', '') || 'index.html';
    const body = changed.get(path) ?? (await readFile(join(SITE, path)).catch(() => undefined));
    const headers = { 'Content-Type': TYPES[extname(path)] ?? 'application/octet-stream', 'Cache-Control': 'no-store' };
    response.writeHead(body === undefined ? 404 : 200, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const stop = () => server.close().closeAllConnections();
  test.after(stop);
  return { site: `http://127.0.0.1:${port}/games/`, changed, stop };
}
