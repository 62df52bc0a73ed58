// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

import {FaultyRegistry} from "./FaultyRegistry.sol";

address constant SYSTEM = 0xffffFFFfFFffffffffffffffFfFFFfffFFFfFFfE;

/// @notice Placed at Arc's system address, it logs a transfer as Arc itself would.
contract SystemLogger {
    event Transfer(address indexed from, address indexed to, uint256 amount);

    function log(address from, address to, uint256 amount) external {
        emit Transfer(from, to, amount);
    }
}

function logAsArc(address from, address to, uint256 amount) {
    if (SYSTEM.code.length > 0 && amount > 0) SystemLogger(SYSTEM).log(from, to, amount);
}

/// @notice A token with 6 decimals, that anyone may take from anyone. At the address of Arc's USDC it logs twice, as that does.
contract PlainToken is ERC20("", "") {
    function symbol() public pure override returns (string memory) {
        return "USDX";
    }

    function decimals() public pure override returns (uint8) {
        return 6;
    }

    function take(address from, uint256 amount) external {
        _mint(from, amount);
        _transfer(from, msg.sender, amount);
    }

    function _update(address from, address to, uint256 amount) internal override {
        if (address(this) == 0x3600000000000000000000000000000000000000) logAsArc(from, to, amount * 1e12);
        super._update(from, to, amount);
    }
}

/// @notice A token as some early ones are: its symbol is a bytes32, and it has no decimals.
contract EarlyToken {
    bytes32 public constant symbol = "OLD";
    mapping(address => uint256) public balanceOf;

    event Transfer(address indexed from, address indexed to, uint256 amount);

    function take(address from, uint256 amount) external {
        balanceOf[msg.sender] += amount;
        emit Transfer(from, msg.sender, amount);
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        emit Transfer(msg.sender, to, amount);
        return true;
    }
}

/// @notice The faulty registry, with the other ways of paying that real registries have.
contract PayoutRegistry is FaultyRegistry {
    struct Payout {
        /// @dev Zero for the chain's own coin.
        address token;
        address treasury;
        uint256 feeBasisPoints;
        /// @dev DatasetPaid gives the reward, and not what the contributor receives.
        bool gross;
        bool roundsUp;
        /// @dev Fees stay until collectFees.
        bool keepsFees;
        /// @dev Contributors are paid only when they withdraw.
        bool credits;
    }

    Payout private payout;
    uint256 private fees;
    mapping(address => uint256) private credit;

    function setPayout(Payout calldata chosen) external {
        payout = chosen;
    }

    function createBounty(uint256 reward, uint256 targetCount) external payable override {
        if (payout.token == address(0)) logAsArc(msg.sender, address(this), msg.value);
        else PlainToken(payout.token).take(msg.sender, reward * targetCount);
        bounties[++bountyCount] = Bounty(msg.sender, reward, targetCount, 0, 0);
        emit BountyCreated(bountyCount, msg.sender, reward, targetCount);
    }

    function collectFees() public {
        send(payout.treasury, fees);
        fees = 0;
    }

    function withdraw() external {
        send(msg.sender, credit[msg.sender]);
        credit[msg.sender] = 0;
    }

    function pay(uint256 datasetId) internal override {
        Dataset storage dataset = close(datasetId, Status.Paid);
        uint256 reward = bounties[dataset.bountyId].reward;
        uint256 fee = (reward * payout.feeBasisPoints + (payout.roundsUp ? 9999 : 0)) / 10000;
        fees += fee;
        if (fee > 0 && !payout.keepsFees) collectFees();
        if (payout.credits) credit[dataset.contributor] += reward - fee;
        else send(dataset.contributor, reward - fee);
        emit DatasetPaid(datasetId, dataset.contributor, payout.gross ? reward : reward - fee);
    }

    function send(address recipient, uint256 amount) internal override {
        if (payout.token != address(0)) {
            ERC20(payout.token).transfer(recipient, amount);
            return;
        }
        logAsArc(address(this), recipient, amount);
        super.send(recipient, amount);
    }
}
