/** The gates and the leaf benchmark, in the visitor's browser. */

import { byId, make, onClick, row, say } from './dom.js';
import { counted, grouped, sentence, short } from './format.js';
import { Job } from './job.js';
import { Task } from './task.js';

/** @typedef {{ gate: string | null, cases: number, mismatches: number, signature: string }} Report */
/** @typedef {{ name: string, fast: number, plain: number, same: boolean }} Race */

/** The least time for each side of a race, in each of its turns. */
const TURN_MILLIS = 60;

export class SelfTest {
  #assets;
  /** @type {{ name: string, about: string }[]} */
  #gates;
  #task = new Task();
  #running = false;
  #scale = byId('scale', HTMLSelectElement);
  #progress = byId('gate-progress', HTMLProgressElement);

  /**
   * @param {import('./core.js').Core} core
   * @param {import('./assets.js').Assets} assets
   */
  constructor(core, assets) {
    this.#assets = assets;
    this.#gates = core.call({ name: 'list_gates' });
    this.#clear();
    onClick('run', () => (this.#running ? this.#stop() : this.#start()));
  }

  enter() {}

  /** A test that is under way goes on behind the other views. */
  leave() {}

  #stop() {
    this.#task.cancel();
    this.#setRunning(false, 'Stopped.');
  }

  #clear() {
    byId('gate-rows').replaceChildren(...this.#gates.map((gate) => gateRow(gate)));
    byId('race-rows').replaceChildren();
    byId('races').hidden = byId('outcome').hidden = true;
    Object.assign(this.#progress, { max: this.#gates.length, value: 0 });
  }

  #start() {
    this.#clear();
    this.#setRunning(true, 'Running the gates…');
    this.#task.start(
      (signal) => this.#run(this.#scale.value, signal),
      (error) => this.#setRunning(false, sentence(error.message)),
    );
  }

  /**
   * @param {string} scale
   * @param {AbortSignal} signal
   */
  async #run(scale, signal) {
    const job = new Job(this.#assets.module, signal);
    const total = await job.run({ name: 'run_gates', lines: [scale] }, (report) => this.#showGate(report));
    this.#showOutcome(scale, total);

    this.#setRunning(true, 'Timing the leaves…');
    const model = await this.#assets.model('handheld');
    await job.run({ name: 'bench_leaves', numbers: [TURN_MILLIS], model }, showRace);
    job.end();
    this.#setRunning(false, 'Done.');
  }

  /**
   * @param {boolean} running
   * @param {string} status
   */
  #setRunning(running, status) {
    this.#running = this.#scale.disabled = running;
    this.#progress.hidden = !running;
    byId('run').textContent = running ? 'Stop' : 'Run the self-test';
    say(byId('run-status'), status);
  }

  /** @param {Report} report */
  #showGate(report) {
    const index = this.#gates.findIndex((gate) => gate.name === report.gate);
    if (index < 0) return;
    byId('gate-rows').children[index].replaceWith(gateRow(this.#gates[index], report));
    this.#progress.value = index + 1;
  }

  /**
   * @param {string} scale
   * @param {Report} total
   */
  #showOutcome(scale, { cases, mismatches, signature }) {
    const native = this.#assets.build.signatures[scale];
    const findings = [
      mismatches === 0
        ? mark(true, `${counted(cases, 'case')}, and fast and plain code agree in all.`)
        : mark(false, `Fast and plain code differ in ${grouped(mismatches)} of ${counted(cases, 'case')}.`),
    ];
    if (native === signature) findings.push(mark(true, 'The same signature as the native build.'));
    else if (native) findings.push(mark(false, `The native build’s signature is ${native}.`));
    byId('findings').replaceChildren(...findings);
    byId('signature').textContent = signature;
    byId('gate-command').textContent = `pocketply gate --scale ${scale} --expect ${signature}`;
    byId('outcome').hidden = false;
  }
}

/**
 * @param {boolean} good
 * @param {string} text
 */
function mark(good, text) {
  return make('span', good ? 'mark good' : 'mark bad', `${good ? '✓' : '✗'} ${text}`);
}

/**
 * @param {{ name: string, about: string }} gate
 * @param {Report} [report]
 */
function gateRow({ name, about }, report) {
  const title = make('span', '', name, make('small', '', about));
  if (!report) return row(title, '–', '');
  const { cases, mismatches, signature } = report;
  const result = mark(mismatches === 0, `${grouped(cases - mismatches)} of ${grouped(cases)}`);
  return row(title, result, make('code', '', signature));
}

/** @param {Race} race */
function showRace({ name, fast, plain, same }) {
  const gain = same ? `${(fast / plain).toFixed(1)}×` : mark(false, 'values differ');
  byId('race-rows').append(row(name, short(fast), short(plain), gain));
  byId('races').hidden = false;
}
