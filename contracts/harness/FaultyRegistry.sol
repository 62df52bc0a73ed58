// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Registry} from "../Registry.sol";

/// @notice The reference registry, with ways to break each of its promises.
contract FaultyRegistry is Registry {
    /// @notice Registers a dataset with none of submitDataset's checks.
    function submitUnchecked(uint256 bountyId, bytes32 dataSha256, string calldata arweaveTxId, address contributor)
        external
    {
        register(bountyId, dataSha256, arweaveTxId, contributor);
    }

    /// @notice Announces a submission and stores nothing.
    function announceSubmission(
        uint256 datasetId,
        uint256 bountyId,
        bytes32 dataSha256,
        string calldata arweaveTxId,
        address contributor
    ) external {
        emit DatasetSubmitted(datasetId, bountyId, dataSha256, arweaveTxId, contributor);
    }

    /// @notice Changes a bounty's reward, with no event. The value sent pays for a rise.
    function setReward(uint256 bountyId, uint256 reward) external payable {
        bounties[bountyId].reward = reward;
    }

    /// @notice Does any subset of a payment's three effects, for any recipient and amount.
    function mispay(uint256 datasetId, address recipient, uint256 amount, bool markPaid, bool sendValue, bool announce)
        external
        payable
    {
        if (markPaid) close(datasetId, Status.Paid);
        if (sendValue) send(recipient, amount);
        if (announce) emit DatasetPaid(datasetId, recipient, amount);
    }
}
