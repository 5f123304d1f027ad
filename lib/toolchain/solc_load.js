// Loads the npm build of solc in a folder. A build is one script, soljson.js, that spends most of its
// start-up decoding WebAssembly from text or, before 0.6.2, being parsed. So installation leaves:
//
//   quick.js     soljson.js without that text
//   quick.wasm   the WebAssembly, if there is any
//   quick.cache  V8's bytecode for quick.js, which V8 ignores after an upgrade of Node.js
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const v8 = require("node:v8");
const vm = require("node:vm");

// A compile is over too soon to repay checking and optimising the whole compiler.
v8.setFlagsFromString("--no-validate-asm --wasm-lazy-validation --wasm-tiering-budget=100000000");

/**
 * What Emscripten exports. Which entry point exists depends on the compiler's version.
 * @typedef {(input: number, callback: number, context: number) => number} Entry
 * @typedef {object} Soljson
 * @property {Uint8Array} HEAPU8
 * @property {(size: number) => number} [_solidity_alloc] from 0.6.0
 * @property {() => void} [_solidity_reset] frees all that _solidity_alloc gave
 * @property {(size: number) => number} _malloc
 * @property {(pointer: number) => void} _free
 * @property {Entry} [_solidity_compile] from 0.5.0
 * @property {Entry} _compileStandard from 0.4.11 to 0.4.26
 * @property {Entry} _compileJSONMulti before 0.5.0
 */

const { get, set } = WebAssembly.Table.prototype;

// Emscripten looks up a function in its table for each call that may throw, and V8 is slow at that.
function rememberTable() {
  const entries = new Array(1 << 16);
  WebAssembly.Table.prototype.get = function (/** @type {number} */ index) {
    return (entries[index] ??= get.call(this, index));
  };
  WebAssembly.Table.prototype.set = function (/** @type {number} */ index, /** @type {any} */ entry) {
    set.call(this, index, (entries[index] = entry));
  };
}

/**
 * @param {string} text
 * @param {Buffer | undefined} cachedData
 * @param {(own: BufferSource) => BufferSource} chooseWasm
 * @returns {{soljson: Soljson, script: vm.Script}}
 */
function run(text, cachedData, chooseWasm) {
  const script = new vm.Script(`(function (module, require, __dirname, WebAssembly) {${text}\n})`, {
    filename: "soljson.js",
    cachedData,
  });
  const wasm = Object.create(WebAssembly);
  wasm.Module = function (/** @type {BufferSource} */ own) {
    return new WebAssembly.Module(chooseWasm(own));
  };
  rememberTable();
  const loaded = { exports: /** @type {Soljson} */ ({}) };
  script.runInThisContext().call({}, loaded, require, "/", wasm);

  // The old builds install handlers that print their whole source.
  process.removeAllListeners("uncaughtException");
  process.removeAllListeners("unhandledRejection");
  return { soljson: loaded.exports, script };
}

/**
 * @param {string} folder
 * @returns {{soljson: Soljson, script: vm.Script}}
 */
function load(folder) {
  /** @param {string} name */
  const read = (name) => fs.readFileSync(path.join(folder, name));
  const cache = fs.existsSync(path.join(folder, "quick.cache")) ? read("quick.cache") : undefined;
  return run(read("quick.js").toString("latin1"), cache, () => read("quick.wasm"));
}

/**
 * Writes the three files. `exercise` makes V8 compile the functions that the cache should hold.
 * @param {string} folder
 * @param {(soljson: Soljson) => void} exercise
 */
function prepare(folder, exercise) {
  const text = fs.readFileSync(path.join(folder, "soljson.js"), "latin1");
  let quick = text;

  if (text.includes("WebAssembly.Module"))
    run(text, undefined, (own) => {
      fs.writeFileSync(path.join(folder, "quick.wasm"), /** @type {Uint8Array} */ (own));
      quick = text.replace(/[\w+/=]+/g, (word) => (word.length > 1e6 ? "" : word));
      return own;
    });
  fs.writeFileSync(path.join(folder, "quick.js"), quick, "latin1");

  const { soljson, script } = load(folder);
  exercise(soljson);
  fs.writeFileSync(path.join(folder, "quick.cache"), script.createCachedData());
}

module.exports = { load, prepare };
