// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IERC20, Pool} from "./Pool.sol";
import {Token} from "./Token.sol";

// So that the pool trades Token, as it does under forge, and not a mock.
contract SetUp {
    Token public a = new Token();
    Token public b = new Token();
    Pool public pool = new Pool(IERC20(address(a)), IERC20(address(b)));

    function fund(address user) external {
        a.transfer(user, 1e24);
        b.transfer(user, 1e24);
    }
}
