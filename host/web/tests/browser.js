/** Every test of the page, in one browser. `cargo xtask test --only web` runs this. */

import { after } from 'node:test';

import { browser } from './harness.js';
import './playing.js';
import './searching.js';
import './positions.js';
import './following.js';
import './keeping.js';
import './stacker.js';
import './tbp.js';
import './phone.js';
import './offline.js';
import './views.js';

after(() => browser.close());
