// SPDX-License-Identifier: MIT
// What stands in for the world outside the audited code, and the attacker's contracts.
pragma solidity >=0.4.22;

// Answers any call with zeros, or with the word that it was given for that function.
contract Answering {
    mapping(bytes4 => uint256) private answers;

    function answer(string memory signature, uint256 word) public {
        answers[bytes4(keccak256(bytes(signature)))] = word;
    }

    function answerAddress(string memory signature, address account) public {
        answer(signature, uint160(account));
    }

    function reply() internal view {
        if (msg.data.length == 0) return;
        uint256 word = answers[msg.sig];
        uint256[16] memory words;
        for (uint256 i = 0; word != 0 && i < words.length; i++) words[i] = word;
        assembly { return(words, 512) }
    }
}

contract Stub is Answering {
    fallback() external payable { reply(); }
}

contract MockERC20 is Answering {
    event Transfer(address indexed from, address indexed to, uint256 amount);

    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    bool private hasSixDecimals;
    bool private takesFee;
    bool private failsSilently;
    address private hook;

    function useSixDecimals() public { hasSixDecimals = true; }
    function takeFee() public { takesFee = true; }
    function returnFalseOnFailure() public { failsSilently = true; }
    function notify(address account) public { hook = account; }

    function name() public pure returns (string memory) { return "Token"; }
    function symbol() public pure returns (string memory) { return "TKN"; }
    function decimals() public view returns (uint8) { return hasSixDecimals ? 6 : 18; }

    function approve(address spender, uint256 amount) public returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }

    function transfer(address to, uint256 amount) public returns (bool) {
        return move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        uint256 allowed = allowance[from][msg.sender];
        if (amount > allowed) return refuse("allowance too low");
        if (allowed != ~uint256(0)) allowance[from][msg.sender] = allowed - amount;
        return move(from, to, amount);
    }

    function mint(address to, uint256 amount) public returns (bool) {
        require(amount < 2 ** 128, "too much");
        totalSupply += amount;
        balanceOf[to] += amount;
        emit Transfer(address(0), to, amount);
        return true;
    }

    function burnFrom(address from, uint256 amount) public {
        require(amount <= balanceOf[from], "balance too low");
        balanceOf[from] -= amount;
        totalSupply -= amount;
        emit Transfer(from, address(0), amount);
    }

    function burn(address from, uint256 amount) public { burnFrom(from, amount); }
    function burn(uint256 amount) public { burnFrom(msg.sender, amount); }

    function move(address from, address to, uint256 amount) private returns (bool) {
        if (hook != address(0)) callHook(from, "tokensToSend()");
        if (amount > balanceOf[from]) return refuse("balance too low");
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
        if (takesFee) burnFrom(to, amount / 100);
        if (hook != address(0)) callHook(to, "tokensReceived()");
        return true;
    }

    function callHook(address account, string memory signature) private {
        if (account != hook) return;
        (bool ok, ) = account.call(abi.encodeWithSignature(signature));
        require(ok, "the hook refused");
    }

    function refuse(string memory reason) private view returns (bool) {
        require(failsSilently, reason);
        return false;
    }
}

contract MockToken is MockERC20 {
    fallback() external { reply(); }
}

contract MockWeth is MockERC20 {
    function deposit() public payable { mint(msg.sender, msg.value); }

    function withdraw(uint256 amount) public {
        burnFrom(msg.sender, amount);
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok, "not sent");
    }

    fallback() external payable {
        if (msg.value > 0) deposit();
        reply();
    }
}

// An ERC-4626 vault whose share is always worth one unit of its asset.
contract MockVault is MockERC20 {
    MockERC20 public asset;

    function hold(MockERC20 token) public { asset = token; }
    function totalAssets() public view returns (uint256) { return totalSupply; }
    function maxDeposit(address) public pure returns (uint256) { return ~uint256(0); }
    function maxMint(address) public pure returns (uint256) { return ~uint256(0); }
    function maxWithdraw(address owner) public view returns (uint256) { return balanceOf[owner]; }
    function maxRedeem(address owner) public view returns (uint256) { return balanceOf[owner]; }
    function convertToShares(uint256 assets) public pure returns (uint256) { return assets; }
    function convertToAssets(uint256 shares) public pure returns (uint256) { return shares; }
    function previewDeposit(uint256 assets) public pure returns (uint256) { return assets; }
    function previewMint(uint256 shares) public pure returns (uint256) { return shares; }
    function previewWithdraw(uint256 assets) public pure returns (uint256) { return assets; }
    function previewRedeem(uint256 shares) public pure returns (uint256) { return shares; }

    function deposit(uint256 assets, address to) public returns (uint256) {
        require(asset.transferFrom(msg.sender, address(this), assets), "not paid");
        mint(to, assets);
        return assets;
    }

    function mint(uint256 shares, address to) public returns (uint256) { return deposit(shares, to); }

    function redeem(uint256 shares, address to, address owner) public returns (uint256) {
        require(owner == msg.sender || shares <= allowance[owner][msg.sender], "allowance too low");
        burnFrom(owner, shares);
        require(asset.transfer(to, shares), "not paid");
        return shares;
    }

    function withdraw(uint256 assets, address to, address owner) public returns (uint256) {
        return redeem(assets, to, owner);
    }

    fallback() external { reply(); }
}

contract MockNft is Answering {
    mapping(uint256 => address) public ownerOf;
    mapping(uint256 => address) public getApproved;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => bool)) public isApprovedForAll;

    function supportsInterface(bytes4 id) public pure returns (bool) { return id != 0xffffffff; }

    function mint(address to, uint256 id) public {
        require(ownerOf[id] == address(0), "minted already");
        ownerOf[id] = to;
        balanceOf[to]++;
    }

    function approve(address spender, uint256 id) public {
        require(ownerOf[id] == msg.sender, "not the owner");
        getApproved[id] = spender;
    }

    function setApprovalForAll(address operator, bool approved) public {
        isApprovedForAll[msg.sender][operator] = approved;
    }

    function transferFrom(address from, address to, uint256 id) public {
        require(ownerOf[id] == from && from != address(0), "not the owner");
        require(from == msg.sender || getApproved[id] == msg.sender || isApprovedForAll[from][msg.sender], "not approved");
        delete getApproved[id];
        ownerOf[id] = to;
        balanceOf[from]--;
        balanceOf[to]++;
    }

    function safeTransferFrom(address from, address to, uint256 id, bytes memory data) public {
        transferFrom(from, to, id);
        (bool ok, ) = to.call(abi.encodeWithSelector(0x150b7a02, msg.sender, from, id, data));
        require(ok, "the receiver refused");
    }

    function safeTransferFrom(address from, address to, uint256 id) public {
        safeTransferFrom(from, to, id, "");
    }

    fallback() external { reply(); }
}

// Every asset is worth one dollar, and the answer is always fresh.
contract MockFeed is Answering {
    function decimals() public pure returns (uint8) { return 8; }
    function latestAnswer() public pure returns (int256) { return 1e8; }

    function latestRoundData() public view returns (uint80, int256, uint256, uint256, uint80) {
        return (1, latestAnswer(), block.timestamp, block.timestamp, 1);
    }

    fallback() external { reply(); }
}

// A constant-product pool with a fee of 0.3%, whose reserves are its balances.
contract MockPool is MockERC20 {
    MockERC20 public token0;
    MockERC20 public token1;
    MockERC20 private pumped;
    uint256 private amountPumped;

    function list(MockERC20 token, MockERC20 weth) public { token0 = token; token1 = weth; }

    function getReserves() public view returns (uint112, uint112, uint32) {
        return (uint112(reserve(token0)), uint112(reserve(token1)), uint32(block.timestamp));
    }

    function slot0() public view returns (uint160, int24, uint16, uint16, uint16, uint8, bool) {
        uint256 price = (reserve(token1) << 96) / reserve(token0);
        uint256 root = price;
        for (uint256 next = price / 2 + 1; next < root; next = (price / next + next) / 2) root = next;
        return (uint160(root << 48), 0, 0, 1, 1, 0, true);
    }

    function quote(MockERC20 sold, uint256 amount) public view returns (uint256) {
        return amount * 997 * reserve(other(sold)) / (reserve(sold) * 1000 + amount * 997);
    }

    function sell(MockERC20 sold, uint256 amount) public returns (uint256) {
        require(sold == token0 || sold == token1, "not listed");
        uint256 bought = quote(sold, amount);
        require(sold.transferFrom(msg.sender, address(this), amount), "not paid");
        other(sold).transfer(msg.sender, bought);
        return bought;
    }

    // The two halves of a manipulation: a trade that moves the price, and the trade back.
    function pump(MockERC20 sold, uint256 amount) public { (pumped, amountPumped) = (other(sold), sell(sold, amount)); }
    function unwind() public { sell(pumped, amountPumped); amountPumped = 0; }

    function reserve(MockERC20 token) private view returns (uint256) { return token.balanceOf(address(this)); }
    function other(MockERC20 token) private view returns (MockERC20) { return token == token0 ? token1 : token0; }

    fallback() external { reply(); }
}

// The swaps of Uniswap's routers. Each token has one pool, against WETH.
contract MockRouter is Answering {
    MockWeth public WETH;
    mapping(address => MockPool) private pools;

    function list(MockPool pool) public {
        pools[address(pool.token0())] = pool;
        WETH = MockWeth(payable(address(pool.token1())));
    }

    function factory() public view returns (address) { return address(this); }
    function createPair(address a, address b) public view returns (address) { return getPair(a, b); }

    function getPair(address a, address b) public view returns (address) {
        address pool = address(pools[a == address(WETH) ? b : a]);
        return pool == address(0) ? address(0xdead) : pool;
    }

    function getAmountsOut(uint256 amount, address[] memory path) public view returns (uint256[] memory amounts) {
        amounts = new uint256[](path.length);
        amounts[0] = amount;
        address last = path[path.length - 1];
        if (path[0] != address(WETH)) amount = pools[path[0]].quote(MockERC20(path[0]), amount);
        if (last != address(WETH)) amount = pools[last].quote(WETH, amount);
        amounts[path.length - 1] = amount;
    }

    function swapExactTokensForTokens(uint256 amount, uint256 least, address[] memory path, address to, uint256)
        public returns (uint256[] memory amounts)
    {
        amounts = getAmountsOut(amount, path);
        exchange(path[0], path[path.length - 1], amount, least, to);
    }

    function swapExactTokensForETH(uint256 amount, uint256 least, address[] memory path, address to, uint256)
        public returns (uint256[] memory amounts)
    {
        amounts = getAmountsOut(amount, path);
        uint256 bought = exchange(path[0], address(WETH), amount, least, address(this));
        WETH.withdraw(bought);
        (bool ok, ) = to.call{value: bought}("");
        require(ok, "not sent");
    }

    function swapExactETHForTokens(uint256 least, address[] memory path, address to, uint256)
        public payable returns (uint256[] memory amounts)
    {
        amounts = getAmountsOut(msg.value, path);
        exchange(address(WETH), path[path.length - 1], msg.value, least, to);
    }

    function swapExactTokensForTokensSupportingFeeOnTransferTokens(uint256 amount, uint256 least, address[] memory path, address to, uint256) public {
        swapExactTokensForTokens(amount, least, path, to, 0);
    }

    function swapExactTokensForETHSupportingFeeOnTransferTokens(uint256 amount, uint256 least, address[] memory path, address to, uint256) public {
        swapExactTokensForETH(amount, least, path, to, 0);
    }

    function swapExactETHForTokensSupportingFeeOnTransferTokens(uint256 least, address[] memory path, address to, uint256) public payable {
        swapExactETHForTokens(least, path, to, 0);
    }

    function exchange(address sold, address bought, uint256 amount, uint256 least, address to) private returns (uint256) {
        if (msg.value > 0) WETH.deposit{value: msg.value}();
        else require(MockERC20(sold).transferFrom(msg.sender, address(this), amount), "not paid");
        if (sold != address(WETH)) amount = trade(pools[sold], MockERC20(sold), amount);
        if (bought != address(WETH)) amount = trade(pools[bought], WETH, amount);
        require(amount >= least, "too little received");
        MockERC20(bought).transfer(to, amount);
        return amount;
    }

    function trade(MockPool pool, MockERC20 sold, uint256 amount) private returns (uint256) {
        sold.approve(address(pool), amount);
        return pool.sell(sold, amount);
    }

    function field(uint256 index) private pure returns (uint256 word) {
        assembly { word := calldataload(add(4, mul(index, 32))) }
    }

    // exactInputSingle takes a struct, with or without a deadline, which old compilers cannot declare.
    fallback() external payable {
        if (msg.sig != 0x414bf389 && msg.sig != 0x04e45aaf) { reply(); return; }
        uint256 first = msg.sig == 0x414bf389 ? 5 : 4;
        uint256 bought = exchange(address(uint160(field(0))), address(uint160(field(1))), field(first), field(first + 1), address(uint160(field(3))));
        assembly { mstore(0, bought) return(0, 32) }
    }
}

// An ERC-1967 proxy.
contract MockProxy {
    constructor(address logic) {
        assembly { sstore(0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc, logic) }
    }

    fallback() external payable {
        assembly {
            let logic := sload(0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc)
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), logic, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }
}

// When it is paid or called, it can refuse, or make a call of its own.
contract Attacker {
    bool private refuses;
    uint256 private times;
    address private target;
    uint256 private amount;
    bytes private data;

    function refusePayments() public { refuses = true; }

    function reenter(address target_, uint256 amount_, bytes memory data_, uint256 times_) public {
        (target, amount, data, times) = (target_, amount_, data_, times_);
    }

    fallback() external payable {
        require(!refuses);
        if (gasleft() > 50000) strike();
    }

    function strike() private {
        if (times > 0) {
            times--;
            (bool ok, ) = target.call{value: amount}(data);
            if (!ok) times = 0;
        }
        // The hooks of ERC-721 and ERC-1155 want their selector back. Anything else hears "true".
        bool echoes = msg.sig == 0x150b7a02 || msg.sig == 0xf23a6e61 || msg.sig == 0xbc197c81;
        bytes32 word = echoes ? bytes32(msg.sig) : bytes32(uint256(1));
        assembly { mstore(0, word) return(0, 32) }
    }
}

// Destroys whoever runs it by delegatecall, and passes for the new logic of a UUPS proxy.
contract Destroyer {
    bytes32 public constant proxiableUUID = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;

    fallback() external payable { selfdestruct(payable(tx.origin)); }
}

// A payee that accepts no ether and no call.
contract Refuser {}
