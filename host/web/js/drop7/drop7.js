/** The Drop7 view. It draws the core's session, and gives it keys, time and searches. */

import { Refusal } from '../core.js';
import { byId, isGameKey, onClick, say } from '../dom.js';
import { grouped, sentence } from '../format.js';
import { remembered } from '../preferences.js';
import { Task, wait } from '../task.js';
import { Analysis } from './analysis.js';
import { Board, narrate } from './board.js';
import { Editor } from './editor.js';
import { Engine } from './engine.js';
import { History } from './history.js';
import { BadText, randomSeed, readAddress, seedText, writeAddress } from './links.js';
import { Playback } from './playback.js';
import { Session } from './session.js';
import { Share } from './share.js';

/** @typedef {import('./session.js').Frame} Frame */

/** @type {import('./session.js').Mode[]} */
const MODES = ['play', 'evaluate', 'auto'];
/** From a request to its search, so that a burst of changes starts only one worker. */
const SEARCH_DELAY = 30;
/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 100;

export class Drop7 {
  #session;
  #frame;
  #engine;
  #editor;
  #rules = remembered(byId('rules', HTMLSelectElement));
  #history = new History({ mode: this.#rules.value, seed: randomSeed(), moves: '' });
  #share = new Share();
  #board = new Board({ onAim: (column) => this.#press('aim', column), onDrop: (column) => this.#drop(column) });
  #analysis = new Analysis();
  #pace = remembered(byId('pace', HTMLSelectElement));
  #shown = false;
  /** Until the first game is shown, there is none worth going back to. */
  #fresh = true;
  /**
   * Those of the last move.
   * @type {import('./session.js').Event[]}
   */
  #events = [];
  /** What the board and the analysis were last drawn for, so that no other change restarts them. */
  #drawn = { scene: '', search: '' };
  #timer = 0;
  #search = new Task();
  #addressing = new Task();

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    const pace = () => 1000 * Number(this.#pace.value);
    this.#session = new Session(core);
    this.#session.press('pace', pace());
    this.#frame = this.#session.press('evaluate');
    this.#engine = new Engine(assets, () => this.#press('rethink'));
    this.#editor = new Editor(this.#session, (mode, start) => this.#start(mode, start));
    this.#rules.addEventListener('change', () => this.#start(this.#rules.value));
    this.#pace.addEventListener('change', () => this.#press('pace', pace()));
    for (const mode of MODES) onClick(`mode-${mode}`, () => this.#press(mode));
    for (const [id, action] of Object.entries(this.#actions)) onClick(id, action);
    for (const { dialog } of [this.#editor, this.#share]) {
      dialog.addEventListener('close', () => this.#press('rethink'));
    }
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
    undo: () => {
      this.#holdBot();
      this.#history.undo();
      this.#load();
    },
    redo: () => {
      const { later } = this.#history;
      this.#holdBot();
      if (later?.moves) return this.#drop(Number(later.moves.at(-1)));
      if (later) this.#history.replace(later);
      this.#load();
    },
    new: () => this.#start(),
    edit: () => this.#edit(),
    share: () => {
      this.#share.open(this.#history.score, this.#frame.state, this.#engine);
      this.#press('rethink');
    },
    best: () => this.#frame.hint !== null && this.#drop(this.#frame.hint),
    pause: () => {
      this.#session.press('pause');
      this.#press('rethink');
    },
  };

  /** @param {string} address */
  enter(address) {
    const fresh = this.#fresh;
    [this.#shown, this.#fresh] = [true, false];
    try {
      if (address && address !== writeAddress(this.#history.score)) {
        const score = readAddress(address);
        // A game that the core refuses must not reach the history.
        this.#session.replay(score);
        if (fresh) this.#history = new History(score);
        else this.#history.replace(score);
      }
      this.#load();
    } catch (error) {
      if (!(error instanceof BadText || error instanceof Refusal)) throw error;
      this.#load();
      // The address stays as it is until the next move, to be mended.
      this.#addressing.cancel();
      say(byId('notice-text'), `That link is no game: ${error.message}.${fresh ? ' Here is a new one.' : ''}`);
      byId('notice').hidden = false;
    }
  }

  leave() {
    this.#shown = false;
    clearTimeout(this.#timer);
    for (const task of [this.#search, this.#addressing]) task.cancel();
    for (const { dialog } of [this.#editor, this.#share]) dialog.close();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isGameKey(event)) return;
    const [{ mode, cursor }, { undo, redo, edit, share, best, pause }] = [this.#frame, this.#actions];
    const aim = (/** @type {'left' | 'right'} */ way) => () => {
      this.#press(way);
      this.#board.focus();
    };
    const drop = () => this.#drop(cursor);
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ...{ arrowleft: aim('left'), arrowright: aim('right'), arrowdown: drop, ' ': drop, enter: drop },
      ...{ u: undo, r: redo, n: this.#actions.new, e: edit, s: share, b: best, p: pause },
      h: () => this.#press(mode === 'evaluate' ? 'play' : 'evaluate'),
      a: () => this.#press(mode === 'auto' ? 'evaluate' : 'auto'),
    };
    const action = /^[0-6]$/.test(event.key) ? () => this.#drop(Number(event.key)) : keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held down may aim and step through history, but not throw a game away.
    if (!event.repeat || /^(ArrowLeft|ArrowRight|u|r)$/.test(event.key)) action();
  }

  /** @param {Parameters<Session['press']>} input */
  #press(...input) {
    this.#show(this.#session.press(...input));
  }

  /** @param {number} column */
  #drop(column) {
    const { landings, end } = this.#frame.state;
    if (landings[column] === null && !end) byId('narration').textContent = `Column ${column} is full.`;
    this.#session.press('aim', column);
    this.#press('drop');
  }

  /**
   * @param {string} [mode] if not that of the game so far
   * @param {import('./links.js').Setup} [start]
   */
  #start(mode, start) {
    this.#history.replace({ mode: mode ?? this.#frame.state.rules, seed: randomSeed(), start, moves: '' });
    this.#load();
  }

  /** The bot waits while history is stepped through, or it would play over what was undone. */
  #holdBot() {
    if (!this.#frame.paused) this.#session.press('pause');
  }

  /** @param {string} [pasted] */
  #edit(pasted) {
    this.#editor.open(this.#frame.state, pasted);
    this.#press('rethink');
  }

  /** Puts the history's game in the session, in place of any move that is still being shown. */
  #load() {
    this.#events = [];
    this.#board.effects.replaceChildren();
    this.#drawHistory();
    this.#show(this.#session.start(this.#history.score));
  }

  /** @param {Frame} frame */
  #show(frame) {
    const { events, state, stage, due } = frame;
    const scene = JSON.stringify([state, stage]);
    const [isNewScene, wasDue] = [scene !== this.#drawn.scene, this.#frame.due];
    [this.#frame, this.#drawn.scene] = [frame, scene];
    for (const event of events) {
      if (event.kind === 'landed') {
        this.#events = [];
        this.#history.add(event.column);
        this.#drawHistory();
      }
      this.#events.push(event);
    }
    if (isNewScene) this.#drawScene(frame);
    this.#board.aimAt(frame.cursor);
    this.#drawControls(frame);
    this.#think(frame);
    // The session gets its time a stage at a go, so that a busy browser skips none.
    if (!isNewScene && due === wasDue) return;
    clearTimeout(this.#timer);
    if (due !== null) this.#timer = window.setTimeout(() => this.#show(this.#session.advance(due)), due);
  }

  /**
   * Ends a search that is no longer wanted, and starts the one that is.
   * @param {Frame} frame
   */
  #think({ state, ticket, hint }) {
    const [analysis, excuse] = [this.#analysis, this.#whyIdle()];
    if (hint !== null || this.#drawn.search === `${ticket} ${excuse}`) return;
    this.#drawn.search = `${ticket} ${excuse}`;
    this.#search.cancel();
    analysis.reset(excuse ? 'idle' : 'thinking', excuse || 'Thinking…');
    if (excuse || ticket === null) return;

    const answer = (/** @type {import('./engine.js').Decision} */ { column, kind }) => {
      if (column !== null) this.#show(this.#session.answer(ticket, column, kind === 'result'));
    };
    const search = async (/** @type {AbortSignal} */ signal) => {
      await wait(SEARCH_DELAY, signal);
      const result = await this.#engine.search(state, signal, {
        onStatus: (status) => analysis.tell('thinking', status),
        onDepth: (decision) => {
          analysis.addDepth(decision);
          answer(decision);
        },
      });
      analysis.finish(result, this.#engine.millis);
      answer(result);
    };
    this.#search.start(search, (error) => {
      const advice = state.floating && error.message === state.floating.cause ? ' Choose the exact engine.' : '';
      analysis.reset('failed', sentence(error.message) + advice);
    });
  }

  #whyIdle() {
    const { state, mode, paused } = this.#frame;
    if (state.end) return 'The game is over.';
    if (mode === 'play') return 'You are on your own. Evaluate shows what each column is worth.';
    return paused || !this.#shown || document.querySelector('dialog[open]') ? 'Paused.' : '';
  }

  #drawHistory() {
    const { score, canUndo, later } = this.#history;
    byId('notice').hidden = true;
    byId('seed').textContent = seedText(score.seed);
    byId('undo').ariaDisabled = String(!canUndo);
    byId('redo').ariaDisabled = String(!later);
    const address = (byId('drop7-tab', HTMLAnchorElement).hash = writeAddress(score));
    this.#addressing.start(async (signal) => {
      await wait(ADDRESS_DELAY, signal);
      history.replaceState(null, '', `#${address}`);
    });
  }

  /** @param {Frame} frame */
  #drawScene({ state, stage, score, due, mode }) {
    byId('score').textContent = grouped(score);
    if (stage) {
      this.#board.unsettle(state);
      new Playback(this.#board, Number(this.#pace.value)).play(stage, due ?? 0);
    } else {
      this.#board.rest(state);
      if (mode !== 'auto' || state.end) byId('narration').textContent = narrate(state, this.#events);
    }
  }

  /** @param {Frame} frame */
  #drawControls({ state, mode, paused, hint }) {
    this.#rules.value = state.rules;
    byId('drop7-view').dataset.mode = mode;
    for (const other of MODES) byId(`mode-${other}`).ariaPressed = String(other === mode);
    byId('best').hidden = mode !== 'evaluate';
    byId('best').ariaDisabled = String(hint === null);
    byId('pause').hidden = mode !== 'auto';
    byId('pause').textContent = paused ? 'Resume' : 'Pause';
    // The bot's own moves come too fast to be read out.
    byId('thought').ariaLive = mode === 'auto' ? 'off' : 'polite';
  }
}
