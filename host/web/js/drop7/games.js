/** Which game is in play: the history, kept in step with the page's address, its storage and its list of games. */

import { Refusal } from '../core.js';
import { byId, make, onClick, say } from '../dom.js';
import { counted, grouped } from '../format.js';
import { randomSeed } from '../seed.js';
import { Task, wait } from '../task.js';
import { History } from './history.js';
import { BadText, doubtAbout, isFollowed, readAddress, seedText, writeAddress } from './links.js';
import { Shelf } from './shelf.js';

/** @typedef {import('./links.js').Score} Score */

/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY = 100;
/** Marks an entry of the browser's history that the page wrote. Its address may be behind the game. */
const OWN = 'drop7';

export class Games {
  #session;
  #shelf;
  #addressing = new Task();
  #menu = byId('earlier', HTMLSelectElement);
  /** @type {WeakMap<Score, string>} */
  #titles = new WeakMap();
  /** @type {Score[]} */
  #listed = [];
  /** Until there has been a game, there is none worth going back to. */
  #isFirst = true;
  /** Whether this tab has had a game of its own. */
  #isKnown = false;

  /**
   * @param {import('./session.js').Session} session
   * @param {string} mode that of a first game
   * @param {(score: Score) => void} onChoose given an earlier game
   */
  constructor(session, mode, onChoose) {
    this.#session = session;
    this.#shelf = new Shelf((score) => session.isGame(score));
    const own = this.#shelf.load('sessionStorage');
    const kept = own ?? this.#shelf.load('localStorage');
    [this.#isKnown, this.#isFirst] = [Boolean(own), !kept];
    this.history = kept ?? new History({ mode, seed: randomSeed(), moves: '' });
    this.#menu.addEventListener('change', () => onChoose(this.#listed[this.#menu.selectedIndex - 1]));
    onClick('notice-close', () => (byId('notice').hidden = true));
  }

  /**
   * Opens the game of a link, unless Back or a reload has led to an address that the page wrote itself.
   * @param {string} address
   * @param {() => void} load shows the history's game
   */
  visit(address, load) {
    const [isFirst, isOwn] = [this.#isFirst, this.#isKnown && history.state === OWN];
    [this.#isFirst, this.#isKnown] = [false, true];
    const isLink = address !== '' && !isOwn && address !== writeAddress(this.history.score);
    try {
      const score = isLink && readAddress(address);
      // A game that the core refuses must not reach the history.
      if (score) this.#session.replay(score);
      if (score && isFirst) this.history = new History(score);
      else if (score) this.history.replace(score);
      load();
      history.replaceState(OWN, '');
      this.#notify(isLink ? doubtAbout(address) : '');
    } catch (error) {
      if (!(error instanceof BadText || error instanceof Refusal)) throw error;
      load();
      // The address stays as it is until the next move, to be mended.
      this.#addressing.cancel();
      this.#notify(`That link is no game: ${error.message}. Here is ${isFirst ? 'a new one' : 'your last one'}.`);
    }
  }

  leave() {
    this.#addressing.cancel();
  }

  /**
   * The latest game that is followed, or that is not.
   * @param {boolean} followed
   */
  latest(followed) {
    return this.history.earlier.findLast((score) => isFollowed(score) === followed);
  }

  /** Saves and shows the history, which has changed. */
  record() {
    this.#shelf.save(this.history);
    const { score, canUndo, later } = this.history;
    this.#notify('');
    byId('seed').textContent = score.seed === undefined ? 'not known' : seedText(score.seed);
    byId('undo').ariaDisabled = String(!canUndo);
    byId('redo').ariaDisabled = String(!later);
    this.#list();
    const address = (byId('drop7-tab', HTMLAnchorElement).hash = writeAddress(score));
    this.#addressing.start(async (signal) => {
      await wait(ADDRESS_DELAY, signal);
      history.replaceState(OWN, '', `#${address}`);
    });
  }

  /** @param {string} message */
  #notify(message) {
    say(byId('notice-text'), message);
    byId('notice').hidden = !message;
  }

  #list() {
    const listed = this.history.earlier.filter((score) => score.moves || score.start).reverse();
    // A menu that is rebuilt would close under the visitor's hand while the bot plays.
    const isSame = listed.length === this.#listed.length && listed.every((score, at) => score === this.#listed[at]);
    if (isSame && this.#menu.length > 0) return;
    this.#listed = listed;
    const titles = [counted(listed.length, 'game'), ...listed.map((score) => this.#title(score))];
    this.#menu.replaceChildren(...titles.map((title) => make('option', '', title)));
    this.#menu.disabled = listed.length === 0;
  }

  /** @param {Score} game */
  #title(game) {
    if (!this.#titles.has(game)) {
      const { rules, moves, score, end } = this.#session.replay(game);
      const words = [rules, isFollowed(game) && 'followed', counted(moves, 'move'), grouped(score), end && 'over'];
      this.#titles.set(game, words.filter(Boolean).join(', '));
    }
    return this.#titles.get(game) ?? '';
  }
}
