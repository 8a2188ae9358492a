/** Starts the page, and shows the view that its address names. */

import { Assets } from './assets.js';
import { Core } from './core.js';
import { byId, onClick, say } from './dom.js';
import { Drop7 } from './drop7/drop7.js';
import { SelfTest } from './gates.js';
import { workOffline } from './offline.js';
import { keep, recall } from './preferences.js';
import { Stacker } from './stacker/stacker.js';

/**
 * @typedef {object} View
 * @property {(address: string) => void} enter
 * @property {() => void} leave
 * @property {(event: KeyboardEvent) => void} [press]
 */

function offerThemes() {
  const { dataset } = document.documentElement;
  dataset.theme = recall('theme') ?? '';
  onClick('theme', () => {
    const dark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    keep('theme', (dataset.theme = dark ? 'light' : 'dark'));
  });
}

/** @param {Map<string, View>} views by their section's id */
function route(views) {
  /** @type {View | undefined} */
  let shown;
  const follow = () => {
    const address = location.hash.slice(1);
    const name = views.has(address) ? address : 'drop7';
    for (const other of views.keys()) {
      byId(`${other}-view`).hidden = other !== name;
      byId(`${other}-tab`).ariaCurrent = other === name ? 'page' : null;
    }
    document.title = `${byId(`${name}-tab`).textContent} · pocketply`;
    shown?.leave();
    shown = views.get(name);
    shown?.enter(address === name ? '' : address);
  };
  addEventListener('hashchange', follow);
  addEventListener('keydown', (event) => shown?.press?.(event));
  follow();
}

offerThemes();
try {
  const assets = await Assets.load();
  const core = await Core.start(assets.module);
  /** @type {[string, View][]} */
  const views = [
    ['drop7', new Drop7(core, assets)],
    ['stacker', new Stacker(core, assets)],
    ['self-test', new SelfTest(core, assets)],
  ];
  route(new Map(views));
  say(byId('loading'), '');
  workOffline();
} catch (error) {
  const advice = error instanceof WebAssembly.CompileError ? ' It needs a browser with WebAssembly SIMD.' : '';
  say(byId('loading'), `The page could not start: ${/** @type {Error} */ (error).message}.${advice}`);
}
