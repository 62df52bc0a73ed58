// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {ERC1967Proxy} from "@openzeppelin/contracts/proxy/ERC1967/ERC1967Proxy.sol";
import {UUPSUpgradeable} from "@openzeppelin/contracts/proxy/utils/UUPSUpgradeable.sol";

/// @dev The storage and behaviour that every version shares. Anybody may do anything, upgrades included.
abstract contract VersionedRegistry is UUPSUpgradeable {
    enum Status { None, Pending, Paid, Rejected, Expired }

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

    uint256 public issuedBounties;
    uint256 public issuedDatasets;
    mapping(uint256 => Bounty) internal terms;
    mapping(uint256 => Dataset) internal records;

    event BountyCreated(uint256 indexed bountyId, address indexed sponsor, uint256 reward, uint256 targetCount);
    event DatasetRejected(uint256 indexed datasetId);

    /// @notice The proxy insists on a first call.
    function initialize() external {}

    function createBounty(uint256 reward, uint256 targetCount) external payable {
        uint256 id = firstId() + issuedBounties++;
        terms[id] = Bounty(msg.sender, reward, targetCount, 0, 0);
        emit BountyCreated(id, msg.sender, reward, targetCount);
    }

    function submitDataset(uint256 bountyId, bytes32 dataSha256, string calldata arweaveTxId, address contributor) external {
        uint256 id = firstId() + issuedDatasets++;
        terms[bountyId].pendingCount++;
        records[id] = Dataset(bountyId, dataSha256, arweaveTxId, contributor, Status.Pending);
        announceSubmission(id, records[id]);
    }

    function validateAndDisburse(uint256 datasetId) external {
        Dataset storage dataset = close(datasetId, Status.Paid);
        Bounty storage bounty = terms[dataset.bountyId];
        bounty.paidCount++;
        (bool accepted,) = dataset.contributor.call{value: bounty.reward}("");
        require(accepted);
        announcePayment(datasetId, dataset.contributor, bounty.reward);
    }

    function rejectDataset(uint256 datasetId) external {
        close(datasetId, Status.Rejected);
        emit DatasetRejected(datasetId);
    }

    function close(uint256 datasetId, Status outcome) internal returns (Dataset storage dataset) {
        dataset = records[datasetId];
        require(dataset.status == Status.Pending);
        dataset.status = outcome;
        terms[dataset.bountyId].pendingCount--;
    }

    function firstId() internal pure virtual returns (uint256) { return 1; }
    function announceSubmission(uint256 id, Dataset storage dataset) internal virtual;
    function announcePayment(uint256 id, address contributor, uint256 amount) internal virtual;
    function _authorizeUpgrade(address) internal override {}
}

// Each of the next five has one part of the first version, for the versions that leave that part as it is.

abstract contract FirstSubmission is VersionedRegistry {
    event DatasetSubmitted(
        uint256 indexed datasetId, uint256 indexed bountyId, bytes32 dataSha256, string arweaveTxId, address indexed contributor
    );

    function announceSubmission(uint256 id, Dataset storage d) internal override {
        emit DatasetSubmitted(id, d.bountyId, d.dataSha256, d.arweaveTxId, d.contributor);
    }
}

abstract contract FirstPayment is VersionedRegistry {
    event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount);

    function announcePayment(uint256 id, address contributor, uint256 amount) internal override {
        emit DatasetPaid(id, contributor, amount);
    }
}

abstract contract FirstDatasets is VersionedRegistry {
    function datasets(uint256 id) external view returns (Dataset memory) { return records[id]; }
}

abstract contract FirstBounties is VersionedRegistry {
    function bounties(uint256 id) external view returns (Bounty memory) { return terms[id]; }
}

abstract contract FirstCount is VersionedRegistry {
    /// @notice The last id that was given out.
    function datasetCount() external view returns (uint256) { return firstId() - 1 + issuedDatasets; }
}

contract ProxiedRegistry is FirstSubmission, FirstPayment, FirstDatasets, FirstBounties, FirstCount {}

/// @notice Adds a field to DatasetPaid, which changes its topic.
contract AddedFieldRegistry is FirstSubmission, FirstDatasets, FirstBounties, FirstCount {
    event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 amount, address validator);

    function announcePayment(uint256 id, address contributor, uint256 amount) internal override {
        emit DatasetPaid(id, contributor, amount, msg.sender);
    }
}

/// @notice Indexes the amount, which keeps the topic.
contract IndexedAmountRegistry is FirstSubmission, FirstDatasets, FirstBounties, FirstCount {
    event DatasetPaid(uint256 indexed datasetId, address indexed contributor, uint256 indexed amount);

    function announcePayment(uint256 id, address contributor, uint256 amount) internal override {
        emit DatasetPaid(id, contributor, amount);
    }
}

/// @notice Adds a field to a dataset's record, and narrows another.
contract GrownRecordRegistry is FirstSubmission, FirstPayment, FirstBounties, FirstCount {
    function datasets(uint256 id)
        external
        view
        returns (uint64 bountyId, bytes32 dataSha256, string memory arweaveTxId, address contributor, uint64 score, Status status)
    {
        Dataset storage d = records[id];
        return (uint64(d.bountyId), d.dataSha256, d.arweaveTxId, d.contributor, 0, d.status);
    }
}

/// @notice Renames the payment's event, its amount and the getter of datasets, and drops datasetCount.
contract RewrittenRegistry is FirstSubmission, FirstBounties {
    event Rewarded(uint256 indexed datasetId, address indexed contributor, uint128 net);

    function lookUp(uint256 id) external view returns (Dataset memory) { return records[id]; }

    function announcePayment(uint256 id, address contributor, uint256 amount) internal override {
        emit Rewarded(id, contributor, uint128(amount));
    }
}

/// @notice Swaps fields of one type, so that the bytes cannot tell it from the first version.
contract SwappedRegistry is FirstPayment, FirstDatasets, FirstCount {
    event DatasetSubmitted(
        uint256 indexed bountyId, uint256 indexed datasetId, bytes32 dataSha256, string arweaveTxId, address indexed contributor
    );

    function bounties(uint256 id)
        external
        view
        returns (address sponsor, uint256 targetCount, uint256 reward, uint256 paidCount, uint256 pendingCount)
    {
        Bounty storage b = terms[id];
        return (b.sponsor, b.targetCount, b.reward, b.paidCount, b.pendingCount);
    }

    function announceSubmission(uint256 id, Dataset storage d) internal override {
        emit DatasetSubmitted(d.bountyId, id, d.dataSha256, d.arweaveTxId, d.contributor);
    }
}

/// @notice Has a fifth status, with an event of its own, and an event that changes nothing.
contract ExpiringRegistry is ProxiedRegistry {
    event DatasetExpired(uint256 indexed datasetId);
    event DatasetReviewed(uint256 indexed datasetId);

    function expire(uint256 datasetId) external {
        close(datasetId, Status.Expired);
        emit DatasetExpired(datasetId);
    }

    function review(uint256 datasetId) external { emit DatasetReviewed(datasetId); }
}

/// @notice A second registry, whose ids go on from the first one's.
contract ContinuingRegistry is ProxiedRegistry {
    function firstId() internal pure override returns (uint256) { return 501; }
}
