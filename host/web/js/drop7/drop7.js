/** The Drop7 view. It draws the core's session, and gives it keys, time and searches. */

import { byId, claim, isDialogOpen, isGameKey, onClick, onPaste, onSingleTap } from '../dom.js';
import { grouped, sentence } from '../format.js';
import { keep, recall, remembered } from '../preferences.js';
import { randomSeed } from '../seed.js';
import { Task, wait } from '../task.js';
import { Analysis } from './analysis.js';
import { Answers, wording } from './answers.js';
import { Board, narrate } from './board.js';
import { Coach } from './coach.js';
import { counting, untold } from './discs.js';
import { Editor } from './editor.js';
import { Engine } from './engine.js';
import { Games } from './games.js';
import { isFollowed, moveText } from './links.js';
import { Playback } from './playback.js';
import { Review } from './review.js';
import { Session } from './session.js';
import { Share } from './share.js';

/** @typedef {import('./session.js').Frame} Frame */
/** @typedef {import('./session.js').Mode} Mode */

/** @type {Mode[]} */
const MODES = ['play', 'evaluate', 'auto'];
/** From a request to its search, so that a burst of changes starts only one worker. */
const SEARCH_DELAY = 30;

export class Drop7 {
  #session;
  #frame;
  #games;
  #engine;
  #editor;
  #review;
  #rules = remembered(byId('rules', HTMLSelectElement));
  #share = new Share();
  #board = new Board({ onAim: (column) => this.#press('aim', column), onDrop: (column) => this.#drop(column) });
  #answers = new Answers((code) => this.#tell(code));
  #analysis = new Analysis();
  #coach = new Coach();
  #pace = remembered(byId('pace', HTMLSelectElement));
  /** Who moves in a game of the page's own. One that is followed always has hints. */
  #mode = MODES.find((mode) => mode === recall('mode')) ?? 'evaluate';
  #shown = false;
  /**
   * Those of the last move.
   * @type {import('./session.js').Event[]}
   */
  #events = [];
  /** What the board and the analysis were last drawn for, so that no other change restarts them. */
  #drawn = { scene: '', search: '' };
  #timer = 0;
  #search = new Task();

  /**
   * @param {import('../core.js').Core} core
   * @param {import('../assets.js').Assets} assets
   */
  constructor(core, assets) {
    const pace = () => 1000 * Number(this.#pace.value);
    this.#session = new Session(core);
    this.#session.press('pace', pace());
    this.#frame = this.#session.press(this.#mode);
    // The bot must not play on in a game that has only just been opened.
    this.#holdBot();
    this.#games = new Games(this.#session, this.#rules.value, (score) => this.#open(score));
    this.#engine = new Engine(assets, () => this.#press('rethink'));
    this.#editor = new Editor(this.#session, (score) => this.#open(score));
    this.#review = new Review(this.#session, assets, (moves) => {
      this.#history.rewind(moves);
      this.#load('evaluate');
    });
    this.#rules.addEventListener('change', () => this.#startAnew(this.#rules.value));
    this.#pace.addEventListener('change', () => this.#press('pace', pace()));
    for (const mode of MODES) onClick(`mode-${mode}`, () => this.#choose(mode));
    const { best, ...others } = this.#actions;
    for (const [id, action] of Object.entries(others)) onClick(id, action);
    onSingleTap(byId('best'), best);
    for (const { dialog } of [this.#editor, this.#share]) dialog.addEventListener('close', () => this.#refresh());
    onClick('again', () => {
      this.#startAnew();
      this.#board.focus();
    });
    onPaste(byId('drop7-view'), (pasted) => this.#edit({ follows: this.#follows, pasted }));
  }

  get #history() {
    return this.#games.history;
  }

  get #follows() {
    return isFollowed(this.#history.score);
  }

  /** By the id of their buttons. */
  #actions = {
    'mode-follow': () => {
      if (this.#follows) return;
      const latest = this.#games.latest(true);
      if (latest) this.#open(latest);
      else this.#edit({ follows: true, isBlank: true });
    },
    undo: () => {
      this.#holdBot();
      this.#history.undo();
      this.#load();
    },
    redo: () => {
      const { later, laterTap } = this.#history;
      this.#holdBot();
      if (laterTap && !this.#follows) return this.#drop(Number(laterTap));
      if (laterTap) this.#history.add(laterTap);
      else if (later) this.#history.replace(later);
      this.#load();
    },
    new: () => this.#startAnew(),
    edit: () => this.#edit({ follows: this.#follows }),
    share: () => {
      this.#share.open(this.#history.score, this.#frame.state, this.#engine);
      this.#refresh();
    },
    best: () => this.#frame.hint !== null && this.#drop(this.#frame.hint),
    pause: () => {
      this.#session.press('pause');
      this.#press('rethink');
    },
  };

  /** @param {string} address */
  enter(address) {
    this.#shown = true;
    this.#games.visit(address, () => this.#load());
  }

  leave() {
    this.#shown = false;
    clearTimeout(this.#timer);
    this.#search.cancel();
    this.#games.leave();
    for (const { dialog } of [this.#editor, this.#share]) dialog.close();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (!isGameKey(event)) return;
    const [{ cursor, question }, { undo, redo, edit, share, best, pause }] = [this.#frame, this.#actions];
    const aim = (/** @type {'left' | 'right'} */ way) => () => {
      this.#press(way);
      this.#board.focus();
    };
    const toggle = (/** @type {Mode} */ mode, /** @type {Mode} */ otherwise) => () =>
      this.#follows || this.#choose(this.#mode === mode ? otherwise : mode);
    const drop = () => this.#drop(cursor);
    /** @type {Record<string, (() => unknown) | undefined>} */
    const keys = {
      ...{ arrowleft: aim('left'), arrowright: aim('right'), ' ': drop, enter: drop },
      ...{ u: undo, r: redo, n: this.#actions.new, e: edit, s: share, b: best, p: pause },
      ...{ h: toggle('evaluate', 'play'), a: toggle('auto', 'evaluate'), f: this.#actions['mode-follow'] },
    };
    for (let digit = 1; digit <= (question ? 8 : 7); digit++) {
      keys[digit] = () => (question ? this.#answers.tell(digit) : this.#drop(digit - 1));
    }
    const action = keys[event.key.toLowerCase()];
    if (!action) return;
    claim(event);
    // A key that is held down may aim and step through history, but not throw a game away.
    if (!event.repeat || /^(ArrowLeft|ArrowRight|u|r)$/.test(event.key)) action();
  }

  /** @param {Parameters<Session['press']>} input */
  #press(...input) {
    this.#show(this.#session.press(...input));
  }

  /** A dialog has opened or closed. The bot waits behind one, but a hint that is finished stands. */
  #refresh() {
    if (this.#frame.mode === 'auto' || this.#frame.ticket !== null) this.#press('rethink');
  }

  /** @param {number} column */
  #drop(column) {
    const { state, stage, question } = this.#frame;
    if (question) return;
    if (stage && this.#follows) return this.#press('hurry');
    if (state.landings[column] === null && !state.end) byId('narration').textContent = `Column ${counting(column)} is full.`;
    this.#session.press('aim', column);
    this.#press('drop');
  }

  /** @param {number} code */
  #tell(code) {
    this.#history.add(String(code));
    this.#games.record();
    this.#press('tell', code);
  }

  /**
   * Hands over the page's own game, and goes back to that if another is being followed.
   * @param {Mode} mode
   */
  #choose(mode) {
    keep('mode', (this.#mode = mode));
    if (this.#follows) this.#open(this.#games.latest(false) ?? { mode: this.#rules.value, seed: randomSeed(), moves: '' });
    this.#press(mode);
  }

  /** @param {string} [mode] if not that of the game so far */
  #startAnew(mode = this.#frame.state.rules) {
    if (!this.#follows) return this.#open({ mode, seed: randomSeed(), moves: '' });
    this.#edit({ follows: true, isBlank: true }, this.#session.replay({ mode, seed: 0, moves: '' }));
  }

  /** @param {import('./links.js').Score} score */
  #open(score) {
    this.#history.replace(score);
    this.#load();
  }

  /** The bot waits while history is stepped through, or it would play over what was undone. */
  #holdBot() {
    if (!this.#frame.paused) this.#frame = this.#session.press('pause');
  }

  /** @param {Parameters<Editor['open']>[1]} purpose */
  #edit(purpose, state = this.#frame.state) {
    this.#rules.value = this.#frame.state.rules;
    this.#editor.open(state, purpose);
    this.#refresh();
  }

  /** Puts the history's game in the session, in place of any move that is still being shown. */
  #load(mode = this.#mode) {
    const wanted = this.#follows ? 'evaluate' : (this.#mode = mode);
    if (this.#frame.mode !== wanted) {
      this.#frame = this.#session.press(wanted);
      this.#holdBot();
    }
    [this.#events, this.#drawn.scene] = [[], ''];
    this.#board.effects.replaceChildren();
    this.#games.record();
    this.#show(this.#session.start(this.#history.score));
  }

  /** @param {Frame} frame */
  #show(frame) {
    const { events, state, stage, question, due } = frame;
    const scene = JSON.stringify([state, stage, question]);
    const [isNewScene, wasDue] = [scene !== this.#drawn.scene, this.#frame.due];
    [this.#frame, this.#drawn.scene] = [frame, scene];
    for (const event of events) {
      if (event.kind === 'landed') {
        this.#events = [];
        this.#history.add(moveText(this.#history.score, event.column));
        this.#games.record();
        this.#coach.turn();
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
  #think({ state, question, ticket, hint }) {
    const [analysis, excuse] = [this.#analysis, question ? wording(question) : this.#whyIdle()];
    if (hint !== null || this.#drawn.search === `${ticket} ${excuse}`) return;
    this.#drawn.search = `${ticket} ${excuse}`;
    this.#search.cancel();
    analysis.reset(question ? 'asking' : excuse ? 'idle' : 'thinking', excuse || 'Thinking…');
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
      const floats = error.message === state.floating?.cause;
      analysis.reset('failed', floats ? 'A disc floats. Choose the exact engine.' : sentence(error.message));
    });
  }

  #whyIdle() {
    const { state, mode, paused } = this.#frame;
    if (state.end) return 'The game is over.';
    if (mode === 'play') return 'You are on your own. Evaluate gives hints.';
    return paused || !this.#shown || isDialogOpen() ? 'Paused.' : '';
  }

  /** @param {Frame} frame */
  #drawScene({ state, stage, question, score, due, mode }) {
    byId('score').textContent = grouped(score);
    if (stage) {
      // Until they are told, the numbers that this wave reveals are only the session's guesses.
      const guessed = this.#follows ? { pop: stage.revealed, fall: stage.landed }[String(stage.kind)] : undefined;
      this.#board.unsettle(this.#follows || state.end ? null : state.next);
      const shown = { ...stage, board: untold(stage.board, guessed ?? []) };
      return new Playback(this.#board, Number(this.#pace.value)).play(shown, due ?? 0);
    }
    this.#board.rest(state);
    if (question) return this.#board.ask(question);
    if (mode !== 'auto' || state.end) byId('narration').textContent = narrate(state, this.#events);
    if (state.end) this.#review.show(this.#history.score);
  }

  /** @param {Frame} frame */
  #drawControls(frame) {
    const { state, question, paused, hint } = frame;
    const mode = this.#follows ? 'follow' : frame.mode;
    this.#rules.value = state.rules;
    byId('drop7-view').dataset.mode = mode;
    for (const other of [...MODES, 'follow']) byId(`mode-${other}`).ariaPressed = String(other === mode);
    byId('best').hidden = frame.mode !== 'evaluate' || question !== null;
    byId('best').ariaDisabled = String(hint === null);
    byId('best').textContent = mode === 'follow' ? 'I played it' : 'Play best';
    byId('pause').hidden = mode !== 'auto';
    byId('pause').textContent = paused ? 'Resume' : 'Pause';
    // The bot's own moves come too fast to be read out.
    byId('thought').ariaLive = mode === 'auto' ? 'off' : 'polite';
    this.#answers.offer(frame);
    this.#coach.show(mode === 'auto' || this.#history.score.start ? undefined : state);
  }
}
