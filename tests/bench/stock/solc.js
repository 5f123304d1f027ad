// node solc.js SOLJSON ARGUMENT...: the command line of solc, as far as crytic-compile uses it.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const [soljsonPath, ...args] = process.argv.slice(2);
const [, minor, patch] = process.env.SOLC_VERSION.split(".").map(Number);
const soljson = require(soljsonPath);

function call(entry, text) {
  const input = Buffer.from(`${text}\0`);
  const pointer = (soljson._solidity_alloc ?? soljson._malloc)(input.length);
  soljson.HEAPU8.set(input, pointer);
  const start = entry(pointer, 0, 0);
  return Buffer.from(soljson.HEAPU8.subarray(start, soljson.HEAPU8.indexOf(0, start))).toString();
}

function standard(input) {
  if (process.env.SOLC_SKIP_BYTECODE)
    delete input.settings.outputSelection["*"]["*"];
  if (process.env.SOLC_OPTIMIZE) input.settings.optimizer = { enabled: true };
  return call(soljson._solidity_compile ?? soljson._compileStandard, JSON.stringify(input));
}

function gather(name, texts) {
  if (name in texts || !fs.existsSync(name)) return texts;
  texts[name] = fs.readFileSync(name, "utf8");
  for (const [, to] of texts[name].matchAll(/^\s*import\b[^"';]*["']([^"']+)["']/gm))
    gather(to.startsWith(".") ? path.join(path.dirname(name), to) : to, texts);
  return texts;
}

function refuse(errors) {
  if (errors.length === 0) return;
  fs.writeSync(2, errors.join("\n"));
  process.exit(1);
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value)]));

function combineOld(texts) {
  const output = JSON.parse(call(soljson._compileJSONMulti, JSON.stringify({ sources: texts })));
  refuse((output.errors ?? []).filter((text) => !text.includes("Warning: ")));
  output.contracts = mapValues(output.contracts, (contract) => ({
    abi: contract.interface,
    bin: contract.bytecode,
    "bin-runtime": contract.runtimeBytecode,
    srcmap: contract.srcmap ?? "",
    "srcmap-runtime": contract.srcmapRuntime ?? "",
  }));
  return output;
}

function combine(texts, legacy) {
  const tree = legacy ? "legacyAST" : "ast";
  const wanted = ["abi", "userdoc", "devdoc", "evm.methodIdentifiers"].concat(
    ["bytecode", "deployedBytecode"].flatMap((code) => [`evm.${code}.object`, `evm.${code}.sourceMap`]),
  );
  const input = {
    language: "Solidity",
    sources: mapValues(texts, (content) => ({ content })),
    settings: { outputSelection: { "*": { "": [tree], "*": wanted } } },
  };
  const output = JSON.parse(standard(input));
  refuse((output.errors ?? []).filter((e) => e.severity === "error").map((e) => e.formattedMessage));

  const field = (value) => (minor >= 8 ? value : JSON.stringify(value));
  const contracts = {};
  for (const [file, named] of Object.entries(process.env.SOLC_SKIP_BYTECODE ? {} : (output.contracts ?? {})))
    for (const [name, { abi, userdoc = {}, devdoc = {}, evm }] of Object.entries(named))
      contracts[`${file}:${name}`] = {
        abi: field(abi),
        userdoc: field(userdoc),
        devdoc: field(devdoc),
        hashes: evm.methodIdentifiers,
        bin: evm.bytecode.object,
        "bin-runtime": evm.deployedBytecode.object,
        srcmap: evm.bytecode.sourceMap ?? "",
        "srcmap-runtime": evm.deployedBytecode.sourceMap ?? "",
      };
  const sources = mapValues(output.sources, (source) => ({ AST: source[tree] }));
  return { contracts, sources, sourceList: Object.keys(sources) };
}

if (args.includes("--standard-json")) {
  process.stdout.write(standard(JSON.parse(fs.readFileSync(0, "utf8"))));
} else {
  const texts = gather(args.find((arg) => arg.endsWith(".sol")), {});
  const legacy = minor < 8 && !args.some((arg) => arg.includes("compact-format"));
  process.stdout.write(JSON.stringify(minor === 4 && patch < 12 ? combineOld(texts) : combine(texts, legacy)));
}
