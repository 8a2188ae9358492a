/** The files that the page loads from beside itself. */

/** @typedef {'handheld' | 'desktop' | 'tiny-normal' | 'desktop-normal' | 'stacker'} ModelName */

/**
 * What `cargo xtask web` wrote down.
 * @typedef {object} Build
 * @property {string} release
 * @property {Record<ModelName, { path: string, bytes: number }>} models
 * @property {Record<string, string | undefined>} signatures the native gates' sum, by scale
 */

/** @param {string} path from the page's folder */
async function download(path) {
  try {
    const response = await fetch(new URL(`../${path}`, import.meta.url));
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.arrayBuffer();
  } catch (cause) {
    throw new Error(`cannot load ${path} (${/** @type {Error} */ (cause).message})`, { cause });
  }
}

async function compile() {
  const file = await download('pocketply.wasm.gz');
  // Some hosts have the browser unpack it on the way.
  const packed = new Uint8Array(file)[0] === 0x1f;
  const stream = new Blob([file]).stream();
  const module = new Response(packed ? stream.pipeThrough(new DecompressionStream('gzip')) : stream);
  return WebAssembly.compile(await module.arrayBuffer());
}

export class Assets {
  /** @type {Map<ModelName, Promise<ArrayBuffer>>} */
  #models = new Map();

  /**
   * @param {WebAssembly.Module} module
   * @param {Build} build
   */
  constructor(module, build) {
    this.module = module;
    this.build = build;
  }

  static async load() {
    const [module, build] = await Promise.all([compile(), download('build.json')]);
    return new Assets(module, JSON.parse(new TextDecoder().decode(build)));
  }

  /**
   * Downloads a model when it is first wanted, and again only if that failed.
   * @param {ModelName} name
   */
  model(name) {
    let model = this.#models.get(name);
    if (!model) {
      model = download(this.build.models[name].path);
      this.#models.set(name, model);
      model.catch(() => this.#models.delete(name));
    }
    return model;
  }
}
