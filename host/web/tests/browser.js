/** Every test of the page, in one Chromium. `cargo xtask test --only web` runs this. */

import { after } from 'node:test';

import { browser } from './harness.js';
import './playing.js';
import './searching.js';
import './positions.js';
import './views.js';

after(() => browser.close());
