// Standard JSON in, standard JSON out, whatever the compiler's age.
"use strict";

const path = require("node:path");

/**
 * @typedef {object} Tree a node of the legacy AST
 * @property {string} name
 * @property {number} id
 * @property {string} [src]
 * @property {Record<string, any>} attributes
 * @property {Tree[]} [children]
 */

/**
 * @typedef {import("./solc_load").Soljson} Soljson
 * @typedef {{sources: Record<string, {content: string}>}} Input
 */

/**
 * Passes bytes through the heap: Emscripten's own wrappers use its stack, which large inputs overrun.
 * @param {Soljson} soljson
 * @param {import("./solc_load").Entry} entry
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

/** @param {object} value */
const encode = (value) => Buffer.from(JSON.stringify(value));

/**
 * @param {Tree} tree
 * @param {string} kind
 */
const childrenOf = (tree, kind) => (tree.children ?? []).filter(({ name }) => name === kind);

/**
 * Adds what the oldest ASTs lack for Slither to tell their files apart and to follow imports.
 * @param {Record<string, {id: number, ast: Tree}>} sources
 */
function link(sources) {
  for (const [name, { id, ast }] of Object.entries(sources)) {
    ast.src ??= `0:0:${id}`;
    for (const { attributes } of childrenOf(ast, "ImportDirective"))
      attributes.absolutePath = path.join(path.dirname(name), attributes.file);
  }
  for (const { ast } of Object.values(sources)) {
    const visible = new Set([ast]);
    for (const tree of visible)
      for (const { attributes } of childrenOf(tree, "ImportDirective"))
        visible.add(sources[attributes.absolutePath].ast);
    const contracts = [...visible].flatMap((tree) => childrenOf(tree, "ContractDefinition"));
    const symbols = contracts.map(({ attributes, id }) => [attributes.name, [id]]);
    ast.attributes = { exportedSymbols: Object.fromEntries(symbols) };
  }
}

/**
 * By way of the interface that came before standard JSON. 0.4.11 has both, but aborts in the newer
 * one on a syntax error.
 * @param {Soljson} soljson
 * @param {Input} input
 * @returns {Buffer}
 */
function compileOld(soljson, input) {
  const texts = Object.entries(input.sources).map(([name, { content }]) => [name, content]);
  const request = encode({ sources: Object.fromEntries(texts) });
  /** @type {{errors?: string[], sourceList?: string[], sources: Record<string, {AST: Tree}>}} */
  const old = JSON.parse(call(soljson, soljson._compileJSONMulti, request).toString());
  const errors = (old.errors ?? [])
    .filter((text) => !/^(.*: )?Warning: /.test(text))
    .map((text) => ({ severity: "error", formattedMessage: text }));
  const trees = (old.sourceList ?? []).map((name, id) => [name, { id, ast: old.sources[name].AST }]);
  const sources = Object.fromEntries(trees);
  link(sources);
  return encode({ errors, sources });
}

/**
 * 0.4 generates bytecode even when asked only for the AST, which doubles its time. A source that
 * sorts first, passes the type checker and fails in the generator stops it there.
 * @param {Soljson} soljson
 * @param {Input} input
 * @returns {Buffer}
 */
function compileWithoutBytecode(soljson, input) {
  input.sources["!"] = { content: "contract Stop { fixed a; fixed b = a; }" };
  /** @type {{errors?: {type: string}[], sources?: Record<string, {legacyAST?: object}>}} */
  const { errors = [], sources = {} } = JSON.parse(
    call(soljson, soljson._compileStandard, encode(input)).toString(),
  );
  delete sources["!"];
  for (const source of Object.values(sources)) delete source.legacyAST;
  const real = errors.filter(({ type }) => type !== "UnimplementedFeatureError");
  return encode({ errors: real, sources });
}

/**
 * @param {Soljson} soljson
 * @param {string} version
 * @param {Buffer} input
 * @returns {Buffer}
 */
function compile(soljson, version, input) {
  if (soljson._solidity_compile) return call(soljson, soljson._solidity_compile, input);
  const patch = Number(version.split(".")[2]);
  const request = JSON.parse(input.toString());
  if (patch <= 11) return compileOld(soljson, request);
  return JSON.stringify(request.settings?.outputSelection ?? {}).includes("evm.")
    ? call(soljson, soljson._compileStandard, input)
    : compileWithoutBytecode(soljson, request);
}

module.exports = { compile };
