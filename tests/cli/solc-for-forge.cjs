#!/usr/bin/env -S node --stack-size=7000
// Answers forge as a native solc would, from the npm build in SOLC_FOLDER.
"use strict";

const fs = require("node:fs");
const { compile } = require("../../lib/toolchain/solc_compile");
const { load } = require("../../lib/toolchain/solc_load");

const { SOLC_RELEASE = "", SOLC_FOLDER = "" } = process.env;

if (process.argv.includes("--version"))
  console.log(`solc\nVersion: ${SOLC_RELEASE}+commit.00000000.Linux.g++`);
else process.stdout.write(compile(load(SOLC_FOLDER).soljson, SOLC_RELEASE, fs.readFileSync(0)));
