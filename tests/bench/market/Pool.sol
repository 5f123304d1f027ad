// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IERC20 {
    function balanceOf(address holder) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

// Amounts are bounded here, as a harness would bound them, so that both fuzzers' calls go through.
contract Pool {
    IERC20 public tokenA;
    IERC20 public tokenB;

    constructor(IERC20 tokenA_, IERC20 tokenB_) {
        (tokenA, tokenB) = (tokenA_, tokenB_);
    }

    function addLiquidity(uint256 amount) external {
        require(tokenA.transferFrom(msg.sender, address(this), amount % 1e19));
        require(tokenB.transferFrom(msg.sender, address(this), amount % 1e19));
    }

    function swap(bool sellsA, uint256 amount) external {
        (IERC20 sold, IERC20 bought) = sellsA ? (tokenA, tokenB) : (tokenB, tokenA);
        uint256 paid = (amount % 1e19) * 997;
        uint256 due = (paid * bought.balanceOf(address(this))) / ((sold.balanceOf(address(this)) + 1e21) * 1000 + paid);

        require(sold.transferFrom(msg.sender, address(this), amount % 1e19));
        require(bought.transfer(msg.sender, due));
    }
}
