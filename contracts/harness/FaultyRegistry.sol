// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Registry} from "../Registry.sol";

/// @notice The reference registry, with ways to break each of its promises.
contract FaultyRegistry is Registry {
    enum Act { Send, Pay, MarkPaid, AnnouncePayment, AnnounceCreation, AnnounceTopUp, AnnounceRefund, AnnounceSweep, SetSponsor }

    /// @dev id is a dataset's or a bounty's. count is used only as a creation's target.
    struct Action {
        Act act;
        uint256 id;
        address account;
        uint256 amount;
        uint256 count;
    }

    event Swept(address indexed to, uint256 amount);

    /// @notice Takes any actions, in order, in one transaction. What it sends is the registry's own.
    function perform(Action[] calldata actions) external payable {
        for (uint256 i = 0; i < actions.length; i++) {
            Action calldata a = actions[i];
            if (a.act == Act.Send) send(a.account, a.amount);
            if (a.act == Act.Pay) pay(a.id);
            if (a.act == Act.MarkPaid) close(a.id, Status.Paid);
            if (a.act == Act.AnnouncePayment) emit DatasetPaid(a.id, a.account, a.amount);
            if (a.act == Act.AnnounceCreation) emit BountyCreated(a.id, a.account, a.amount, a.count);
            if (a.act == Act.AnnounceTopUp) emit BountyToppedUp(a.id, a.account, a.amount);
            if (a.act == Act.AnnounceRefund) emit BountyRefunded(a.id, a.account, a.amount);
            if (a.act == Act.AnnounceSweep) emit Swept(a.account, a.amount);
            if (a.act == Act.SetSponsor) bounties[a.id].sponsor = a.account;
        }
    }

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
