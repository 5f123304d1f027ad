// node solc_worker.js VERSION FOLDER SOCKET: a worker (see worker.h) that answers standard JSON with
// the npm build of solc in FOLDER. Without SOCKET, it readies a build that was just unpacked.
"use strict";

const fs = require("node:fs");
const net = require("node:net");
const { compile } = require("./solc_compile");
const { load, prepare } = require("./solc_load");

const [version, folder, socketPath] = process.argv.slice(2);
const IDLE_MILLISECONDS = 60_000;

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

  // Emscripten throws bare numbers and strings, and Node would print megabytes of source with them.
  process.on("uncaughtException", (error) => {
    fs.writeSync(2, `${String(error).split("\n")[0]}\n`);
    process.exit(1);
  });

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

if (socketPath) serve();
else prepare(folder, exercise);
