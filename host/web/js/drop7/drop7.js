/** The Drop7 view: who moves, and when a search runs. */

import { Refusal } from '../core.js';
import { byId, isGameKey, onClick, say } from '../dom.js';
import { sentence } from '../format.js';
import { remembered } from '../preferences.js';
import { Task, wait } from '../task.js';
import { Analysis } from './analysis.js';
import { Board, narrate } from './board.js';
import { Editor } from './editor.js';
import { Engine } from './engine.js';
import { Game, setupOf } from './game.js';
import { BadText, randomSeed, readAddress, seedText, writeAddress } from './notation.js';
import { Playback } from './playback.js';
import { Share } from './share.js';

/** @typedef {'play' | 'evaluate' | 'auto'} Mode */

/** @type {Mode[]} */
const MODES = ['play', 'evaluate', 'auto'];
/** From the board's coming to rest to the search, so that a burst of changes starts only one. */
const SEARCH_DELAY = 30;
/** From the search's result to the bot's move, at normal pace. */
const AUTO_DELAY = 520;
/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 100;

export class Drop7 {
  #game;
  #engine;
  #editor;
  #share = new Share();
  #board = new Board((column) => this.#drop(column));
  #analysis = new Analysis();
  #pace = remembered(byId('pace', HTMLSelectElement));
  /** @type {Mode} */
  #mode = 'evaluate';
  #paused = false;
  #shown = false;
  #resting = true;
  /** Until the first game is shown, there is none worth going back to. */
  #fresh = true;
  #core;
  #scene = new Task();
  #search = new Task();
  #addressing = new Task();

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    this.#core = core;
    this.#game = new Game(core, { seed: randomSeed(), moves: '' });
    this.#engine = new Engine(assets, () => this.#think());
    this.#editor = new Editor(core, (start) => this.#start(start));
    for (const mode of MODES) onClick(`mode-${mode}`, () => this.#setMode(mode));
    for (const [id, action] of Object.entries(this.#actions)) onClick(id, action);
    for (const { dialog } of [this.#editor, this.#share]) dialog.addEventListener('close', () => this.#think());
    onClick('notice-close', () => (byId('notice').hidden = true));
    onClick('again', () => {
      this.#start();
      this.#board.focus();
    });
    addEventListener('paste', (event) => {
      const text = event.clipboardData?.getData('text');
      if (!text || !this.#shown || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      this.#edit(text);
    });
  }

  /** By the id of their buttons. */
  #actions = {
    undo: () => this.#step(() => void this.#game.undo()),
    redo: () => this.#step(() => this.#game.redo()),
    new: () => this.#start(),
    edit: () => this.#edit(),
    share: () => {
      this.#share.open(this.#game, this.#engine);
      this.#think();
    },
    best: () => this.#analysis.best !== null && this.#drop(this.#analysis.best),
    pause: () => {
      this.#paused = this.#mode === 'auto' && !this.#paused;
      this.#think();
    },
  };

  /** @param {string} address */
  enter(address) {
    const fresh = this.#fresh;
    [this.#shown, this.#fresh] = [true, false];
    try {
      if (address && address !== writeAddress(this.#game.score)) {
        if (fresh) this.#game = new Game(this.#core, readAddress(address));
        else this.#game.replace(readAddress(address));
      }
      this.#show();
    } catch (error) {
      if (!(error instanceof BadText || error instanceof Refusal)) throw error;
      this.#show();
      // The address stays as it is until the next move, to be mended.
      this.#addressing.cancel();
      say(byId('notice-text'), `That link is no game: ${error.message}.${fresh ? ' Here is a new one.' : ''}`);
      byId('notice').hidden = false;
    }
  }

  leave() {
    this.#shown = false;
    for (const task of [this.#scene, this.#search, this.#addressing]) task.cancel();
    for (const { dialog } of [this.#editor, this.#share]) dialog.close();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isGameKey(event)) return;
    const [board, { undo, redo, edit, share, best, pause }] = [this.#board, this.#actions];
    const aim = (/** @type {number} */ step) => () => {
      board.aimAt(board.aim + step);
      board.focus();
    };
    const drop = () => this.#drop(board.aim);
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ...{ arrowleft: aim(-1), arrowright: aim(1), arrowdown: drop, ' ': drop, enter: drop },
      ...{ u: undo, r: redo, n: this.#actions.new, e: edit, s: share, b: best, p: pause },
      h: () => this.#setMode(this.#mode === 'evaluate' ? 'play' : 'evaluate'),
      a: () => this.#setMode(this.#mode === 'auto' ? 'evaluate' : 'auto'),
    };
    const action = /^[0-6]$/.test(event.key) ? () => this.#drop(Number(event.key)) : keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held down may aim and step through history, but not throw a game away.
    if (!event.repeat || /^(ArrowLeft|ArrowRight|u|r)$/.test(event.key)) action();
  }

  /** @param {Mode} mode */
  #setMode(mode) {
    [this.#mode, this.#paused] = [mode, false];
    this.#think();
  }

  /** @param {number} column */
  #drop(column) {
    if (this.#game.state.landings[column] === null) {
      if (!this.#game.state.end) byId('narration').textContent = `Column ${column} is full.`;
      return;
    }
    this.#board.aimAt(column);
    this.#show(this.#game.drop(column));
  }

  /** @param {import('./notation.js').Setup} [start] */
  #start(start) {
    this.#game.replace({ seed: randomSeed(), start, moves: '' });
    this.#show();
  }

  /**
   * Moves through history. The bot waits, or it would play over what was undone.
   * @param {() => import('./game.js').Event[] | undefined} change
   */
  #step(change) {
    this.#paused = this.#mode === 'auto';
    this.#show(change());
  }

  /** @param {string} [pasted] */
  #edit(pasted) {
    this.#editor.open(this.#game.state, pasted);
    this.#think();
  }

  /**
   * Brings the page up to date with the game, cutting short any move that is still being shown.
   * @param {import('./game.js').Event[]} events how it got there
   */
  #show(events = []) {
    const { score, state, canUndo, canRedo } = this.#game;
    const slowness = Number(this.#pace.value);
    byId('notice').hidden = true;
    byId('seed').textContent = seedText(score.seed);
    byId('undo').ariaDisabled = String(!canUndo);
    byId('redo').ariaDisabled = String(!canRedo);
    const address = (byId('drop7-tab', HTMLAnchorElement).hash = writeAddress(score));
    this.#addressing.start(async (signal) => {
      await wait(ADDRESS_DELAY, signal);
      history.replaceState(null, '', `#${address}`);
    });

    this.#resting = false;
    this.#think();
    this.#scene.start(async (signal) => {
      if (events.length > 0 && slowness > 0) await new Playback(this.#board, slowness, signal).play(events, state);
      else this.#board.effects.replaceChildren();
      this.#board.rest(state);
      if (this.#mode !== 'auto' || state.end) byId('narration').textContent = narrate(state, events);
      this.#resting = true;
      this.#think();
    });
  }

  /** Ends the search and any move that it was about to make, and starts another if one is due. */
  #think() {
    this.#search.cancel();
    const [{ state }, analysis] = [this.#game, this.#analysis];
    const excuse = this.#whyIdle();
    analysis.reset(excuse ? 'idle' : 'thinking', excuse || 'Thinking…');
    this.#drawControls();
    if (excuse || !this.#resting) return;

    const search = async (/** @type {AbortSignal} */ signal) => {
      await wait(SEARCH_DELAY, signal);
      const result = await this.#engine.search(setupOf(state), signal, {
        onStatus: (status) => analysis.tell('thinking', status),
        onDepth: (decision) => {
          analysis.addDepth(decision);
          this.#drawControls();
        },
      });
      analysis.finish(result, this.#engine.millis);
      this.#drawControls();
      if (this.#mode !== 'auto' || result.column === null) return;
      this.#board.aimAt(result.column);
      await wait(AUTO_DELAY * Number(this.#pace.value), signal);
      this.#drop(result.column);
    };
    this.#search.start(search, (error) => {
      const advice = state.floating && error.message === state.floating.cause ? ' Choose the exact engine.' : '';
      analysis.reset('failed', sentence(error.message) + advice);
    });
  }

  #whyIdle() {
    if (this.#game.state.end) return 'The game is over.';
    if (this.#mode === 'play') return 'You are on your own. Evaluate shows what each column is worth.';
    return this.#paused || !this.#shown || document.querySelector('dialog[open]') ? 'Paused.' : '';
  }

  #drawControls() {
    byId('drop7-view').dataset.mode = this.#mode;
    for (const mode of MODES) byId(`mode-${mode}`).ariaPressed = String(mode === this.#mode);
    byId('best').hidden = this.#mode !== 'evaluate';
    byId('best').ariaDisabled = String(this.#analysis.best === null);
    byId('pause').hidden = this.#mode !== 'auto';
    byId('pause').textContent = this.#paused ? 'Resume' : 'Pause';
    // The bot's own moves come too fast to be read out.
    byId('thought').ariaLive = this.#mode === 'auto' ? 'off' : 'polite';
  }
}
