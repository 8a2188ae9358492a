/** The stacker's bot as a Web Worker that speaks the Tetris Bot Protocol: `new Worker('tbp.js')`. */

// Front ends start their bots as classic workers, which can load a module only in this way.
const bot = import('./js/stacker/tbp.js').then(({ Bot }) => Bot.start((message) => postMessage(message)));

// Loading a network takes time, and messages must keep their order across it.
let heard = bot.then(() => {}, reportError);
addEventListener('message', ({ data }) => {
  heard = heard.then(async () => (await bot).hear(data)).catch(reportError);
});
