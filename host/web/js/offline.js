/** Installs `service-worker.js`, and offers the newer page when there is one. */

import { byId, onClick } from './dom.js';

export async function workOffline() {
  // Only a secure address has service workers, and a private window may refuse them.
  const workers = navigator.serviceWorker;
  const registration = await workers?.register('service-worker.js').catch(() => undefined);
  if (!registration) return;

  // The old worker's files are about to go, so every tab must change over. Their games are saved.
  let isServed = workers.controller !== null;
  workers.addEventListener('controllerchange', () => {
    if (isServed) location.reload();
    isServed = true;
    show();
  });
  const show = () => {
    byId('offline').hidden = !isServed;
    byId('update').hidden = !(isServed && registration.waiting);
  };
  const watch = () => registration.installing?.addEventListener('statechange', show);
  registration.addEventListener('updatefound', watch);
  onClick('update-now', () => registration.waiting?.postMessage('take over'));
  // An installed page may stay open for weeks. With no network there is nothing to find.
  document.addEventListener('visibilitychange', () => document.hidden || registration.update().catch(() => {}));
  watch();
  show();
}
