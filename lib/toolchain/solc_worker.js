// node solc_worker.js VERSION FOLDER SOCKET: a worker (see worker.h) that answers standard JSON with
// the npm build of solc in FOLDER. Without SOCKET, it readies a build that was just unpacked.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const net = require("node:net");
const { compile } = require("./solc_compile");
const { load, prepare } = require("./solc_load");

const [version, folder, socketPath] = process.argv.slice(2);
const IDLE_MILLISECONDS = 60_000;
const SMALL_FOOTPRINT = "--disable-wasm-trap-handler";
const isLimited = /^Max address space +\d/m.test(fs.readFileSync("/proc/self/limits", "utf8"));
const canShrink = isLimited && process.allowedNodeEnvironmentFlags.has(SMALL_FOOTPRINT);

// Code of the common kinds that every version accepts.
const EXERCISE = `contract Base {
  struct Entry { uint amount; address owner; }
  enum Phase { Open, Shut }
  mapping(address => Entry) internal entries;
  uint[] public amounts;
  event Paid(address indexed to, uint amount, string note);
  modifier owned(address who) { if (entries[who].owner == msg.sender) _; }
}
library Sums { function plus(uint a, uint b) internal returns (uint) { return a + b; } }
contract Heir is Base {
  using Sums for uint;
  function add(uint amount) public payable owned(msg.sender) returns (bool done) {
    for (uint i = 0; i < amounts.length && !done; i++) amounts[i] = amounts[i].plus(amount * 1 ether);
    entries[msg.sender] = Entry(uint(uint8(msg.value)), address(this));
    assembly { done := sload(0) }
  }
}`;

/** @param {import("./solc_load").Soljson} soljson */
function exercise(soljson) {
  const input = {
    language: "Solidity",
    sources: { "a.sol": { content: EXERCISE } },
    settings: { outputSelection: { "*": { "": ["ast"] } } },
  };
  if (!compile(soljson, version, Buffer.from(JSON.stringify(input))).includes('"ast":{'))
    throw new Error("the compiler does not work");
}

function serve() {
  const { soljson } = load(folder);
  let lastWork = Date.now();
  let connections = 0;

  const server = net.createServer({ allowHalfOpen: true }, (connection) => {
    /** @type {Buffer[]} */
    const chunks = [];
    connections++;
    connection.on("data", (/** @type {Buffer} */ chunk) => chunks.push(chunk));
    connection.on("error", () => connection.destroy());
    connection.on("close", () => {
      connections--;
      lastWork = Date.now();
    });
    connection.on("end", () => {
      if (chunks.length > 0) connection.write(compile(soljson, version, Buffer.concat(chunks)));
      connection.end("\n");
    });
  });
  server.listen({ fd: 0 });

  setInterval(() => {
    const idle = connections === 0 && Date.now() - lastWork > IDLE_MILLISECONDS;
    if (idle || !fs.existsSync(socketPath)) process.exit(0);
  }, 100);
}

// Node reserves 10 GB of address space for each WebAssembly memory unless it starts with that flag.
function restartSmall() {
  const options = [SMALL_FOOTPRINT, ...process.execArgv, ...process.argv.slice(1)];
  const { status, signal } = spawnSync(process.execPath, options, { stdio: "inherit" });
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

/**
 * Emscripten throws bare numbers and strings, and Node would print megabytes of source with them.
 * @param {unknown} error
 */
function die(error) {
  let words = String(error).split("\n")[0];
  if (isLimited && /WebAssembly.*(memory|allocate)/i.test(words)) {
    const cure = canShrink ? "raise it" : "lift it, or install Node.js 20.15, 22.2 or later";
    words = `the limit on address space (ulimit -v) is too low for this Node.js; ${cure}`;
  }
  fs.writeSync(2, `${words}\n`);
  process.exit(1);
}

try {
  if (canShrink && !process.execArgv.includes(SMALL_FOOTPRINT)) restartSmall();
  else if (socketPath) serve();
  else prepare(folder, exercise);
} catch (error) {
  die(error);
}
process.on("uncaughtException", die); // only now, since loading a compiler removes all handlers
