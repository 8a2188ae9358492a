/** One player's field, hold and queue. Cells are [x, y], with y counted up from the floor. */

import { animate, banner, byId, make } from '../dom.js';
import { grouped } from '../format.js';

/** @typedef {[number, number][]} Cells */
/** @typedef {{ piece: string, cells: Cells }} Placed */

/**
 * @typedef {object} Sight
 * @property {string} tiles a letter a cell from the floor up: a piece's, `#` for garbage or `.`
 * @property {number[]} cleared the rows that are going
 * @property {Placed | null} active
 * @property {Placed | null} ghost
 * @property {Placed | null} target the hint, or where the bot is going
 * @property {boolean} lost
 * @property {string[]} previews
 * @property {string | null} hold
 * @property {string | null} deduced
 * @property {number} incoming
 * @property {number} pieces
 * @property {number} lines
 * @property {number} attack
 */

/** @typedef {{ piece: string, cells: Cells, spin: 'mini' | 'full' | null, lines: number }} Planned */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} piece
 * @param {Cells} cells
 */
function tiles(piece, cells) {
  const tile = (/** @type {number[]} */ [x, y]) =>
    svg('rect', { x: x + 0.04, y: -y - 0.96, width: 0.92, height: 0.92, rx: 0.16 });
  return svg('g', { class: 'tiles', 'data-piece': piece }, ...cells.map(tile));
}

/**
 * The edge of some cells, drawn a little inside them so that neighbouring pieces stay apart.
 * @param {Cells} cells
 */
function outline(cells) {
  const INSET = 0.11;
  const has = (/** @type {number} */ x, /** @type {number} */ y) =>
    cells.some((cell) => cell[0] === x && cell[1] === y);
  const sides = cells.flatMap(([x, y]) =>
    [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
    ]
      .filter(([dx, dy]) => !has(x + dx, y + dy))
      .map(([dx, dy]) => {
        const ends = [1, -1].map((way) => {
          const [ax, ay] = [dy * way, dx * way];
          // A side stops short at an outer corner, and reaches on at an inner one.
          const reach = 0.5 + (!has(x + ax, y + ay) ? -INSET : has(x + ax + dx, y + ay + dy) ? INSET : 0);
          return `${x + 0.5 + dx * (0.5 - INSET) + ax * reach} ${-(y + 0.5 + dy * (0.5 - INSET) + ay * reach)}`;
        });
        return `M${ends.join('L')}`;
      }),
  );
  return sides.join('');
}

/**
 * One cell of each part of a planned piece. Rows that go before it is placed may split it.
 * @param {Cells} cells
 */
function parts(cells) {
  /** @type {(y: number) => number} */
  const bottom = (y) => (cells.some((cell) => cell[1] === y - 1) ? bottom(y - 1) : y);
  return cells.filter((cell) => cell === cells.find((other) => bottom(other[1]) === bottom(cell[1])));
}

export class Field {
  #arena;
  #width;
  /** @type {Map<string, Cells>} */
  #shapes;
  #layers = {
    stack: svg('g', { class: 'stacked' }),
    plan: svg('g', {}),
    ghost: svg('g', { class: 'ghost' }),
    piece: svg('g', { class: 'active' }),
    cleared: svg('g', { class: 'cleared' }),
  };
  #drawn = '';

  /**
   * @param {import('../core.js').Core} core
   * @param {string} id of the element that is to show it
   */
  constructor(core, id) {
    /** @type {{ width: number, rows: number, visibleRows: number, shapes: Placed[] }[]} */
    const [{ width, rows, visibleRows, shapes }] = core.call({ name: 'stacker_shapes' });
    this.#arena = byId(id);
    this.#arena.append(byId('arena', HTMLTemplateElement).content.cloneNode(true));
    this.#width = width;
    this.#shapes = new Map(shapes.map(({ piece, cells }) => [piece, cells]));
    const lines = [
      ...Array.from({ length: width - 1 }, (_, x) => `M${x + 1} 0V${-visibleRows}`),
      ...Array.from({ length: visibleRows }, (_, y) => `M0 ${-y - 1}H${width}`),
    ];
    this.#part('field').setAttribute('viewBox', `0 ${-rows} ${width} ${rows}`);
    this.#part('field').append(svg('path', { class: 'rules', d: lines.join('') }), ...Object.values(this.#layers));
    this.#arena.style.setProperty('--field-rows', String(rows));
  }

  /** @param {string} name a class in the template */
  #part(name) {
    return /** @type {HTMLElement} */ (this.#arena.querySelector(`.${name}`));
  }

  /**
   * Draws it if it looks different. With no sight it is hidden.
   * @param {Sight | null} sight
   * @param {Placed[]} line
   */
  draw(sight, line) {
    const picture = JSON.stringify([sight, line]);
    this.#arena.hidden = !sight;
    if (!sight || picture === this.#drawn) return;
    this.#drawn = picture;
    const kinds = [...new Set(sight.tiles)].filter((letter) => letter !== '.');
    const cellsOf = (/** @type {string} */ kind) =>
      /** @type {Cells} */ (
        [...sight.tiles].flatMap((letter, at) =>
          letter === kind ? [[at % this.#width, Math.floor(at / this.#width)]] : [],
        )
      );
    this.#layers.stack.replaceChildren(...kinds.map((kind) => tiles(kind, cellsOf(kind))));
    this.#layers.ghost.replaceChildren(sight.ghost ? tiles(sight.ghost.piece, sight.ghost.cells) : '');
    this.#layers.piece.replaceChildren(sight.active ? tiles(sight.active.piece, sight.active.cells) : '');
    const bars = sight.cleared.map((y) => svg('rect', { x: 0, y: -y - 1, width: this.#width, height: 1 }));
    this.#layers.cleared.replaceChildren(...bars);
    if (bars.length > 0) animate(this.#layers.cleared, { opacity: [1, 0.6] }, 200);
    this.#drawPlan(line);

    this.#part('hold').replaceChildren(sight.hold ? this.icon(sight.hold) : '');
    this.#part('queue').replaceChildren(...sight.previews.map((piece) => make('li', 'slot', this.icon(piece))));
    this.#part('deduced').replaceChildren(sight.deduced ? this.icon(sight.deduced) : '?');
    this.#part('deduced').classList.toggle('known', sight.deduced !== null);
    this.#part('garbage-meter').style.setProperty('--rows', String(sight.incoming));
    for (const figure of /** @type {const} */ (['pieces', 'lines', 'attack', 'incoming'])) {
      this.#part(figure).textContent = grouped(sight[figure]);
    }
  }

  /**
   * @param {string} title
   * @param {string} detail
   */
  announce(title, detail) {
    banner(this.#part('effects'), title, detail, 1300);
  }

  /** @param {Placed[]} line */
  #drawPlan(line) {
    const steps = line.map(({ piece, cells }, index) => {
      const numbers = parts(cells).map(([x, y]) => svg('text', { x: x + 0.5, y: -y - 0.5 }, String(index + 1)));
      const wash = svg('path', { class: 'wash', d: cells.map(([x, y]) => `M${x} ${-y}h1v-1h-1z`).join('') });
      return svg('g', { class: 'planned', 'data-piece': piece }, wash, svg('path', { d: outline(cells) }), ...numbers);
    });
    this.#layers.plan.replaceChildren(...steps);
  }

  /** @param {string} piece */
  icon(piece) {
    const cells = this.#shapes.get(piece) ?? [];
    const [x, y] = [0, 1].map((axis) => {
      const places = cells.map((cell) => cell[axis]);
      return (Math.min(...places) + Math.max(...places) + 1) / 2;
    });
    return svg(
      'svg',
      { class: 'icon', viewBox: `${x - 2} ${-y - 1} 4 2`, role: 'img', 'aria-label': piece },
      tiles(piece, cells),
    );
  }
}
