/** Keeps one whole version of the page, so that it works with no network. */

/**
 * `cargo xtask web` fills this in, so the browser sees a new worker whenever any file has changed.
 * @type {Record<string, { integrity: string, isLarge: boolean }>}
 */
const FILES = {};

/** @type {any} its types cannot be loaded beside a window's */
const worker = self;
const FOLDER = new URL('.', location.href).href;
const opened = () => caches.open(`pocketply ${FOLDER}`);

/**
 * Versions share the files that they have in common, and never see each other's.
 * @param {string} path
 */
const keyOf = (path) => `${FOLDER}${path}?${encodeURIComponent(FILES[path].integrity)}`;

/**
 * A file of this version, from the cache or else into it.
 * @param {string} path
 */
async function obtain(path) {
  const cache = await opened();
  const kept = await cache.match(keyOf(path));
  if (kept) return kept;
  // This fails on a site that is halfway through an upload, which must not be kept.
  const fetched = await fetch(FOLDER + path, { cache: 'no-cache', integrity: FILES[path].integrity });
  // A copy, because a response that was redirected may not answer a visit.
  const response = new Response(await fetched.arrayBuffer(), { headers: { 'Content-Type': fetched.headers.get('Content-Type') ?? '' } });
  await cache.put(keyOf(path), response.clone());
  return response;
}

async function takeOver() {
  const [cache, wanted] = [await opened(), Object.keys(FILES).map(keyOf)];
  for (const request of await cache.keys()) if (!wanted.includes(request.url)) await cache.delete(request);
  await worker.clients.claim();
}

addEventListener('install', (/** @type {any} */ event) => {
  const paths = Object.keys(FILES).filter((path) => !FILES[path].isLarge);
  event.waitUntil(Promise.all(paths.map(obtain)));
});
addEventListener('activate', (/** @type {any} */ event) => event.waitUntil(takeOver()));
addEventListener('message', () => worker.skipWaiting());
addEventListener('fetch', (/** @type {any} */ event) => {
  const [address] = event.request.url.split(/[?#]/);
  const path = address.slice(FOLDER.length) || 'index.html';
  if (address.startsWith(FOLDER) && Object.hasOwn(FILES, path)) event.respondWith(obtain(path));
});
