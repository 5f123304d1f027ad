// node solc.js SOLJSON SOCKET: a worker (see worker.h) that answers solc's standard JSON with the
// compiler in SOLJSON, whatever its age.
"use strict";

const fs = require("node:fs");
const net = require("node:net");

const [soljsonPath, socketPath] = process.argv.slice(2);
const IDLE_MILLISECONDS = 60_000;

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
 * @property {Entry} [_compileStandard] from 0.4.11
 * @property {Entry} _compileJSONMulti before 0.5.0
 */

/** @returns {Soljson} */
function load() {
  const soljson = require(soljsonPath);
  process.removeAllListeners("uncaughtException");
  process.removeAllListeners("unhandledRejection");
  return soljson;
}

/**
 * Passes bytes through the heap: Emscripten's own wrappers use its stack, which large inputs overrun.
 * @param {Soljson} soljson
 * @param {Entry} entry
 * @param {Buffer} input
 * @returns {Buffer}
 */
function call(soljson, entry, input) {
  const pointer = (soljson._solidity_alloc ?? soljson._malloc)(input.length + 1);
  soljson.HEAPU8.set(input, pointer);
  soljson.HEAPU8[pointer + input.length] = 0;
  const start = entry(pointer, 0, 0);
  const output = Buffer.from(soljson.HEAPU8.subarray(start, soljson.HEAPU8.indexOf(0, start)));
  if (soljson._solidity_reset) soljson._solidity_reset();
  else soljson._free(pointer);
  return output;
}

/**
 * Standard JSON by way of the interface that came before it.
 * @param {Soljson} soljson
 * @param {Buffer} input
 * @returns {Buffer}
 */
function compileOld(soljson, input) {
  /** @type {{sources: Record<string, {content: string}>}} */
  const { sources } = JSON.parse(input.toString());
  const texts = Object.entries(sources).map(([name, { content }]) => [name, content]);
  const request = Buffer.from(JSON.stringify({ sources: Object.fromEntries(texts) }));
  /** @type {{errors?: string[], sourceList?: string[], sources: Record<string, {AST: object}>}} */
  const old = JSON.parse(call(soljson, soljson._compileJSONMulti, request).toString());
  const errors = (old.errors ?? [])
    .filter((text) => !/^(.*: )?Warning: /.test(text))
    .map((text) => ({ severity: "error", formattedMessage: text }));
  const trees = (old.sourceList ?? []).map((name, id) => [name, { id, ast: old.sources[name].AST }]);
  return Buffer.from(JSON.stringify({ errors, sources: Object.fromEntries(trees) }));
}

const soljson = load();
// 0.4.11 has the standard interface, but aborts in it on any syntax error.
const standard = /solc-0\.4\.11.soljson/.test(soljsonPath)
  ? undefined
  : (soljson._solidity_compile ?? soljson._compileStandard);
let lastWork = Date.now();
let connections = 0;

process.on("uncaughtException", (error) => {
  fs.writeSync(2, `${String(error).split("\n")[0]}\n`);
  process.exit(1);
});

net
  .createServer({ allowHalfOpen: true }, (connection) => {
    /** @type {Buffer[]} */
    const chunks = [];
    connections++;
    connection.on("data", (chunk) => chunks.push(Buffer.from(chunk)));
    connection.on("error", () => connection.destroy());
    connection.on("close", () => {
      connections--;
      lastWork = Date.now();
    });
    connection.on("end", () => {
      const input = Buffer.concat(chunks);
      if (input.length > 0)
        connection.write(standard ? call(soljson, standard, input) : compileOld(soljson, input));
      connection.end("\n");
    });
  })
  .listen({ fd: 0 });

setInterval(() => {
  const idle = connections === 0 && Date.now() - lastWork > IDLE_MILLISECONDS;
  if (idle || !fs.existsSync(socketPath)) process.exit(0);
}, 100);
