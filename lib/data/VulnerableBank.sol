// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IERC20 {
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface IPair {
    function getReserves() external view returns (uint112, uint112, uint32);
}

interface IRouter {
    function swapExactTokensForETH(
        uint256 amountIn,
        uint256 amountOutMin,
        address[] calldata path,
        address to,
        uint256 deadline
    ) external returns (uint256[] memory amounts);
}

/// A bank with five bugs, for trying AuditAI. Never deploy it.
contract VulnerableBank {
    IERC20 public immutable token;
    IPair public immutable pair;
    IRouter public immutable router;
    address public immutable weth;
    address public owner;

    mapping(address => uint256) public balances;
    mapping(address => uint256) public collateral;
    mapping(address => uint256) public debt;

    constructor(IERC20 token_, IPair pair_, IRouter router_, address weth_) {
        token = token_;
        pair = pair_;
        router = router_;
        weth = weth_;
        owner = msg.sender;
    }

    function deposit() external payable {
        balances[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = balances[msg.sender];
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent, "not sent");
        balances[msg.sender] = 0;
    }

    function setOwner(address newOwner) external {
        owner = newOwner;
    }

    function move(address to, uint256 amount) external {
        unchecked {
            balances[msg.sender] -= amount;
            balances[to] += amount;
        }
    }

    function pledge(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount), "not paid");
        collateral[msg.sender] += amount;
    }

    function borrow(uint256 amount) external {
        (uint112 tokenReserve, uint112 etherReserve, ) = pair.getReserves();
        uint256 limit = (collateral[msg.sender] * etherReserve) / tokenReserve;
        require(debt[msg.sender] + amount <= limit, "too little collateral");
        debt[msg.sender] += amount;
        balances[msg.sender] += amount;
    }

    function sellCollateral(uint256 amount) external {
        require(msg.sender == owner, "not the owner");
        address[] memory path = new address[](2);
        path[0] = address(token);
        path[1] = weth;
        require(token.approve(address(router), amount), "not approved");
        router.swapExactTokensForETH(amount, 0, path, address(this), block.timestamp);
    }

    receive() external payable {}
}
