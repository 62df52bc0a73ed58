// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";

/// @title A reconstruction of ARCV's dataset registry
/// @notice Built from the behaviour that ARCV documents, to test the indexer against. It is not
/// ARCV's source and has had no audit: do not trust it with funds.
contract Registry is AccessControl {
    enum Status { None, Pending, Paid, Rejected }

    struct Bounty {
        address sponsor;
        uint256 reward;
        uint256 targetCount;
        uint256 pendingCount;
        uint256 paidCount;
    }

    struct Dataset {
        uint256 bountyId;
        bytes32 dataSha256;
        string arweaveTxId;
        address contributor;
        Status status;
    }

    bytes32 public constant BUNDLER_ROLE = keccak256("BUNDLER_ROLE");
    bytes32 public constant VALIDATOR_ROLE = keccak256("VALIDATOR_ROLE");

    /// @dev Bit n is set when byte n belongs to the base64url alphabet: - 0-9 A-Z _ a-z.
    uint256 private constant BASE64URL = 0x07fffffe87fffffe03ff200000000000;

    uint256 public bountyCount;
    uint256 public datasetCount;
    mapping(uint256 => Bounty) public bounties;
    mapping(uint256 => Dataset) public datasets;
    mapping(bytes32 => bool) public usedHashes;
    mapping(bytes32 => bool) public usedArweaveTxIds;
    /// @notice A bounty is closed to new datasets and top-ups by its first refund.
    mapping(uint256 => bool) public closed;
    /// @dev What top-ups left over, too little for one more reward.
    mapping(uint256 => uint256) private remainders;

    event BountyCreated(uint256 indexed bountyId, address indexed sponsor, uint256 reward, uint256 targetCount);
    event BountyToppedUp(uint256 indexed bountyId, address indexed funder, uint256 amount);
    event BountyRefunded(uint256 indexed bountyId, address indexed sponsor, uint256 amount);
    event DatasetSubmitted(
        uint256 indexed datasetId,
        uint256 indexed bountyId,
        bytes32 dataSha256,
        string arweaveTxId,
        address indexed contributor
    );
    event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount);
    event DatasetRejected(uint256 indexed datasetId);

    error InvalidBounty();
    error UnknownBounty();
    error BountyClosed();
    error NotSponsor();
    error InvalidAddress();
    error InvalidPayload();
    error DuplicateHash();
    error DuplicateArweaveTxId();
    error CapacityExhausted();
    error DatasetNotPending();
    error TransferFailed();

    constructor() {
        _grantRole(DEFAULT_ADMIN_ROLE, msg.sender);
        _grantRole(BUNDLER_ROLE, msg.sender);
        _grantRole(VALIDATOR_ROLE, msg.sender);
    }

    /// @notice Opens a bounty. The value sent must cover every reward exactly.
    function createBounty(uint256 reward, uint256 targetCount) external payable virtual {
        if (reward == 0 || targetCount == 0 || msg.value != reward * targetCount) revert InvalidBounty();
        bounties[++bountyCount] = Bounty(msg.sender, reward, targetCount, 0, 0);
        emit BountyCreated(bountyCount, msg.sender, reward, targetCount);
    }

    /// @notice Adds to a bounty's funds. Each whole reward that they cover raises its target by one.
    function topUp(uint256 bountyId) external payable {
        Bounty storage bounty = bounties[bountyId];
        if (bounty.sponsor == address(0)) revert UnknownBounty();
        if (closed[bountyId]) revert BountyClosed();
        if (msg.value == 0) revert InvalidBounty();
        uint256 funds = remainders[bountyId] + msg.value;
        bounty.targetCount += funds / bounty.reward;
        remainders[bountyId] = funds % bounty.reward;
        emit BountyToppedUp(bountyId, msg.sender, msg.value);
    }

    /// @notice Closes a bounty, and returns to its sponsor what its pending datasets do not need.
    /// After a rejection it may be called again, for the reward that was freed.
    function refund(uint256 bountyId) external {
        Bounty storage bounty = bounties[bountyId];
        if (bounty.sponsor == address(0)) revert UnknownBounty();
        if (bounty.sponsor != msg.sender) revert NotSponsor();
        uint256 taken = bounty.pendingCount + bounty.paidCount;
        uint256 amount = (bounty.targetCount - taken) * bounty.reward + remainders[bountyId];
        bounty.targetCount = taken;
        remainders[bountyId] = 0;
        closed[bountyId] = true;
        send(msg.sender, amount);
        emit BountyRefunded(bountyId, msg.sender, amount);
    }

    /// @notice Registers an artifact, and reserves its digest and storage id for good.
    function submitDataset(uint256 bountyId, bytes32 dataSha256, string calldata arweaveTxId, address contributor)
        external
        onlyRole(BUNDLER_ROLE)
    {
        Bounty storage bounty = bounties[bountyId];
        if (bounty.sponsor == address(0)) revert UnknownBounty();
        if (closed[bountyId]) revert BountyClosed();
        if (contributor == address(0) || contributor == address(this)) revert InvalidAddress();
        if (dataSha256 == 0 || !looksLikeArweaveId(bytes(arweaveTxId))) revert InvalidPayload();
        if (usedHashes[dataSha256]) revert DuplicateHash();
        if (usedArweaveTxIds[keccak256(bytes(arweaveTxId))]) revert DuplicateArweaveTxId();
        if (bounty.pendingCount + bounty.paidCount >= bounty.targetCount) revert CapacityExhausted();
        register(bountyId, dataSha256, arweaveTxId, contributor);
    }

    /// @notice Pays a pending dataset. If the contributor refuses the value, it stays pending.
    function validateAndDisburse(uint256 datasetId) external onlyRole(VALIDATOR_ROLE) {
        pay(datasetId);
    }

    /// @notice Rejects a pending dataset, which frees its place in the bounty.
    function rejectDataset(uint256 datasetId) external onlyRole(VALIDATOR_ROLE) {
        close(datasetId, Status.Rejected);
        emit DatasetRejected(datasetId);
    }

    function register(uint256 bountyId, bytes32 dataSha256, string calldata arweaveTxId, address contributor) internal {
        usedHashes[dataSha256] = true;
        usedArweaveTxIds[keccak256(bytes(arweaveTxId))] = true;
        bounties[bountyId].pendingCount++;
        datasets[++datasetCount] = Dataset(bountyId, dataSha256, arweaveTxId, contributor, Status.Pending);
        emit DatasetSubmitted(datasetCount, bountyId, dataSha256, arweaveTxId, contributor);
    }

    function pay(uint256 datasetId) internal virtual {
        Dataset storage dataset = close(datasetId, Status.Paid);
        uint256 reward = bounties[dataset.bountyId].reward;
        send(dataset.contributor, reward);
        emit DatasetPaid(datasetId, dataset.contributor, reward);
    }

    function close(uint256 datasetId, Status outcome) internal returns (Dataset storage dataset) {
        dataset = datasets[datasetId];
        if (dataset.status != Status.Pending) revert DatasetNotPending();
        dataset.status = outcome;
        Bounty storage bounty = bounties[dataset.bountyId];
        bounty.pendingCount--;
        if (outcome == Status.Paid) bounty.paidCount++;
    }

    function send(address recipient, uint256 amount) internal virtual {
        (bool accepted,) = recipient.call{value: amount}("");
        if (!accepted) revert TransferFailed();
    }

    function looksLikeArweaveId(bytes calldata id) private pure returns (bool) {
        if (id.length != 43) return false;
        for (uint256 i = 0; i < 43; i++) {
            if ((BASE64URL >> uint8(id[i])) & 1 == 0) return false;
        }
        return true;
    }
}
