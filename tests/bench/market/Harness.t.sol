// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {IERC20, Pool} from "./Pool.sol";
import {Token} from "./Token.sol";

interface Vm {
    function prank(address sender) external;
}

// What forge needs, to do what run-fuzz does unaided.
abstract contract Harness {
    Token a = new Token();
    Token b = new Token();
    Pool pool = new Pool(IERC20(address(a)), IERC20(address(b)));
    address[] users = [address(0xa11ce), address(0xb0b), address(0xbad)];

    function setUp() public {
        for (uint256 i = 0; i < users.length; i++) {
            equip(users[i], a);
            equip(users[i], b);
        }
    }

    function equip(address user, Token token) private {
        token.transfer(user, 1e24);
        Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).prank(user);
        token.approve(address(pool), type(uint256).max);
    }

    function targetSenders() public view returns (address[] memory) {
        return users;
    }

    function invariant_supplyIsFixed() public view {
        require(a.totalSupply() == 1e27);
    }
}

contract TokenTest is Harness {
    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(a);
    }
}

contract PoolTest is Harness {
    function targetContracts() public view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(pool);
    }
}
